// What the parts of the stand-in driver share.
#pragma once

#include <cuda.h>

#include <cstdint>
#include <functional>
#include <map>
#include <string>

// Reports a bug in the program under test, and ends it.
[[noreturn]] void fault(const char* what);

// Maps memory full of NaNs that ends, but for alignment, at an inaccessible page.
char* map_guarded(size_t bytes);
void unmap_guarded(char* start, size_t bytes);

// Queues work on a stream.
CUresult enqueue(CUstream stream, std::function<void()> work);

// A kernel takes its eight-byte parameters from an array.
struct Kernel {
  size_t parameters;
  std::function<void(const uint64_t*)> thread;
};

// The kernels by architecture (70, 80 or 90) and name.
std::map<std::string, Kernel>& image(int architecture);

// A kernel that is not gompi's.
Kernel user_kernel(const std::string& ptx, const std::string& name);

struct Index {
  unsigned x, y, z;

  unsigned count() const { return x * y * z; }
  Index at(unsigned i) const { return {i % x, i / x % y, i / x / y}; }
};

// Runs a grid, block after block.
void run_grid(const Kernel& kernel, const uint64_t* arguments, Index blocks, Index threads, size_t shared_bytes);

// What a running thread sees.
extern Index threadIdx, blockIdx, blockDim, gridDim;
void __syncthreads();
void sync_warp();
void* shared_memory();
void copy_async(void* to, const void* from, size_t bytes);  // zeros, if from is null
void commit_copies();
void await_copies(size_t pending);
