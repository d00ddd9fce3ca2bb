.PHONY: bench

# The peers' own compiler wrappers want conda's compiler.
PEER_CC = mkdir -p bin && $(CC) -O2 -o $@ $< -I$(PEERS)/$*/include -L$(PEERS)/$*/lib -Wl,-rpath,$(PEERS)/$*/lib -lmpi

bin/peer-%: test/bench/peer.c
	$(PEER_CC)

bin/startup-%: test/bench/startup.c
	$(PEER_CC)

bin/breadth-%: test/bench/breadth.c
	$(PEER_CC)

bin/files-%: test/bench/files.c
	$(PEER_CC)

bin/noise-%: test/bench/noise.c
	$(PEER_CC)

# Takes flags too: make bench BENCH_FLAGS='-parts shm -rounds 3 -plot ratios.png'
bench: build libmpi $(foreach peer,openmpi mpich,bin/peer-$(peer) bin/startup-$(peer) bin/breadth-$(peer))
	CGO_ENABLED=0 $(GO) build -o bin/ ./test/bench/compare ./test/bench/breadth
	bin/compare -peers $(PEERS) $(BENCH_FLAGS)
