.PHONY: train bench-train bench-train-lab

# Takes flags too: make train TRAIN_FLAGS='-local-steps 100 -compress int8 -plot curves.png'
train: build
	bin/gompirun -facets 2 -n 2 bin/train $(TRAIN_FLAGS)

# Fusion over TCP, overlap on a slow link, then Fashion-MNIST on one rank and on two facets of two.
bench-train: build
	CGO_ENABLED=0 $(GO) build -o bin/ ./test/bench/fusion
	GOMPI_TRANSPORT=tcp bin/gompirun -n 2 bin/fusion
	GOMPI_TRANSPORT=tcp bin/gompirun -n 4 bin/fusion
	bin/gompirun -facets 2 -n 1 -max-rate 200Mbit/s bin/fusion -overlap -rounds 5
	bin/gompirun -n 1 bin/train -json
	bin/gompirun -facets 2 -n 2 bin/train -json
	bin/gompirun -facets 2 -n 2 bin/train -json -local-steps 100 -compress int8

# The same between two sites of the network lab, at 100 Mbit/s and 50 ms. It needs root.
bench-train-lab:
	$(GO) test -run '^$$' -bench Lab/local -benchtime 3x -timeout 30m ./examples/train
	$(GO) test -run '^$$' -bench Lab/synchronous -benchtime 1x -timeout 30m ./examples/train
