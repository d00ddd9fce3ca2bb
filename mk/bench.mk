.PHONY: bench

# The peers' own compiler wrappers want conda's compiler.
PEER_CC = mkdir -p bin && $(CC) -O2 -o $@ $< -I$(PEERS)/$*/include -L$(PEERS)/$*/lib -Wl,-rpath,$(PEERS)/$*/lib -lmpi

bin/peer-%: test/bench/peer.c
	$(PEER_CC)

bin/startup-%: test/bench/startup.c
	$(PEER_CC)

# Takes flags too: make bench BENCH_FLAGS='-parts shm -rounds 3 -plot ratios.png'
bench: build bin/peer-openmpi bin/peer-mpich bin/startup-openmpi bin/startup-mpich
	CGO_ENABLED=0 $(GO) build -o bin/ ./test/bench/compare
	bin/compare -peers $(PEERS) $(BENCH_FLAGS)
