.PHONY: test-huge bench-api

# A 5 GiB message, and a gather of more than 2^31 bytes. They need 6 GiB of memory.
test-huge:
	GOMPI_TEST_HUGE=1 $(GO) test -count=1 -run Huge -v ./test/conformance

# What package mpi costs when nothing travels.
bench-api:
	$(GO) test -run '^$$' -bench . -benchmem ./mpi
