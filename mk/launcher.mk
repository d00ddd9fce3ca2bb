.PHONY: bench-launch

bench-launch:
	$(GO) test -run '^$$' -bench . -benchtime 10x ./test/launch
