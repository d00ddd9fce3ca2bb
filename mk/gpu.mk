# Building with CUDA needs a C compiler and the toolkit's cuda.h and stub libcuda.so; it needs no GPU.
CUDA_HOME ?= $(firstword $(wildcard $(PEERS)/cuda /usr/local/cuda /opt/cuda) /usr)
CUDA_TARGET = $(firstword $(wildcard $(CUDA_HOME)/targets/*-linux) $(CUDA_HOME))
CUDA_GO = CGO_ENABLED=1 CGO_CFLAGS="-O2 -I$(CURDIR)/gpu/internal/driver/include -I$(CUDA_TARGET)/include" \
	CGO_LDFLAGS="-Wl,--as-needed -L$(CUDA_TARGET)/lib/stubs" $(GO)
KERNELS := gpu/internal/kernels

.PHONY: cuda cuda-toolkit ptx gpu-kit bench-gpu

cuda-toolkit:
	@test -f "$(CUDA_TARGET)/include/cuda.h" || { \
		echo "No cuda.h under $(CUDA_HOME): set CUDA_HOME to a CUDA toolkit (docs/gpu.md shows how to get a small one)."; exit 1; }

cuda: cuda-toolkit
	$(CUDA_GO) build -tags cuda -o bin/ $(PROGRAMS)

# Run this after editing a kernel.
ptx:
	for arch in 70 80 90; do \
		$(PEERS)/cuda-ptx/bin/nvcc -std=c++17 -ptx -arch=compute_$$arch -o $(KERNELS)/sm_$$arch.ptx $(KERNELS)/kernels.cu || exit; \
	done
	$(PEERS)/cuda-ptx/bin/nvcc -ptx -arch=compute_70 -o gpu/testdata/scale.ptx gpu/testdata/scale.cu

# Prebuilt tests and benchmarks: copy dist/gpu-kit to a machine with a GPU and start its `run`.
gpu-kit: cuda-toolkit
	mkdir -p dist/gpu-kit
	$(CUDA_GO) test -c -tags cuda -ldflags='-s -w' -o dist/gpu-kit/gpu.test ./gpu
	$(CUDA_GO) build -tags cuda -ldflags='-s -w' -o dist/gpu-kit/ $(filter ./cmd/gompirun ./examples/gemm,$(PROGRAMS))
	cp test/gpukit/run dist/gpu-kit/

bench-gpu: gpu-kit
	dist/gpu-kit/run
