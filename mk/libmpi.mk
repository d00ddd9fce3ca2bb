.PHONY: libmpi bench-libmpi

LIBDIR ?= lib

# Needs a C compiler, but no other MPI.
libmpi:
	CC="$(CC)" $(GO) run ./libmpi/install $(LIBDIR)

# One binary of test/bench/peer.c, on this library and on MPICH. Takes BENCH_FLAGS as bench does.
bench-libmpi: build libmpi bin/peer-mpich
	CGO_ENABLED=0 $(GO) build -o bin/ ./test/bench/compare
	bin/compare -peers $(PEERS) -parts libmpi $(BENCH_FLAGS)
