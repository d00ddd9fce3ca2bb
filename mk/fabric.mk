.PHONY: ofi bench-ofi test-roce

# The programs, with the libfabric transport. Needs a C compiler, but nothing of libfabric's.
ofi:
	CGO_ENABLED=1 $(GO) build -tags ofi -o bin/ $(PROGRAMS)

# Takes BENCH_FLAGS as bench does.
bench-ofi: build bin/peer-mpich
	CGO_ENABLED=1 $(GO) build -tags ofi -o bin/mpibench-ofi ./cmd/mpibench
	CGO_ENABLED=0 $(GO) build -o bin/ ./test/bench/compare
	bin/compare -peers $(PEERS) -parts ofi-tcp,ofi-shm $(BENCH_FLAGS)

# Needs what `GOMPI_TEST=full .ci/install` installs. Each program is a number of ranks and the start of rules' names; '3 ' is all.
ROCE_PROGRAMS ?= '2 p2p/' '3 collective/' '4 death in an allreduce'
test-roce: build
	CGO_ENABLED=1 $(GO) test -c -o bin/conformance ./test/conformance
	test/roce/run.sh $(PEERS)/guest-kernel bin/gompirun bin/conformance $(ROCE_PROGRAMS)
