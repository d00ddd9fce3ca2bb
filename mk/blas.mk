.PHONY: bench-blas

# Either of these variables keeps OpenBLAS from picking its best kernel.
OPENBLAS_ENV := env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE

bin/openblas-timer: test/bench/blas/openblas/timer.c
	mkdir -p bin
	$(CC) -O2 -o $@ $< -I$(PEERS)/openblas/include -L$(PEERS)/openblas/lib -Wl,-rpath,$(PEERS)/openblas/lib -lopenblas

# Takes flags too: make bench-blas BLAS_FLAGS='-types float32 -shapes 64x256x784 -ops NN,NT,TN'
bench-blas: bin/openblas-timer
	CGO_ENABLED=0 $(GO) build -o bin/bench-blas ./test/bench/blas
	$(OPENBLAS_ENV) bin/bench-blas $(BLAS_FLAGS)
