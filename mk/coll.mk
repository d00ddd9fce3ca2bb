.PHONY: bench-kernels

# Reduction kernels, packing, and what a small Allreduce costs apart from its messages.
bench-kernels:
	$(GO) test -p 1 -run '^$$' -bench . -benchtime 200ms ./internal/reduce ./internal/datatype ./collectives
