.PHONY: libmpi bench-libmpi

LIBDIR ?= lib
SHIM := $(wildcard libmpi/shim/*.c)

# Needs a C compiler, but not MPICH.
libmpi: $(LIBDIR)/libmpich.so.12 $(LIBDIR)/libmpi.so.12 $(LIBDIR)/gompi.h
	CGO_ENABLED=1 $(GO) build -buildmode=c-shared -o $(LIBDIR)/libgompi.so ./libmpi
	@rm -f $(LIBDIR)/libgompi.h

$(LIBDIR)/%.so.12: $(SHIM) libmpi/shim/shim.h libmpi/core.h
	@mkdir -p $(@D)
	$(CC) -O2 -Wall -shared -fPIC -Wl,-soname,$(@F) -o $@ $(SHIM) -pthread -ldl

$(LIBDIR)/gompi.h: libmpi/include/gompi.h
	@mkdir -p $(@D)
	cp $< $@

# One binary of test/bench/peer.c, on this library and on MPICH. Takes BENCH_FLAGS as bench does.
bench-libmpi: build libmpi bin/peer-mpich
	CGO_ENABLED=0 $(GO) build -o bin/ ./test/bench/compare
	bin/compare -peers $(PEERS) -parts libmpi $(BENCH_FLAGS)
