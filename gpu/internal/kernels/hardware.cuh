// All that the kernels ask of the hardware beyond plain C++. The stand-in
// driver in test/gpukit emulates exactly this file.

#define KERNEL(name, ...) extern "C" __global__ void __launch_bounds__(THREADS, (__VA_ARGS__)) name
#define EXPORT(name)
#define DEVICE __device__ __forceinline__

DEVICE void* shared_memory() {
  extern __shared__ __align__(128) unsigned char memory[];
  return memory;
}

#if __CUDA_ARCH__ < 800
// Older cards copy through registers, and have finished when the call returns.
DEVICE void copy_wide_async(void* to, const void* from) { *(float4*)to = __ldg((const float4*)from); }

template <class T>
DEVICE void copy_or_zero_async(T* to, const T* from, bool valid) {
  *to = valid ? __ldg(from) : 0;
}

DEVICE void commit_copies() {}

template <int PENDING>
DEVICE void await_copies() {}
#else
// Starts copying 16 aligned bytes from global to shared memory.
DEVICE void copy_wide_async(void* to, const void* from) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"((unsigned)__cvta_generic_to_shared(to)), "l"(from));
}

// Starts copying one element, or writes zero and reads nothing if !valid.
template <class T>
DEVICE void copy_or_zero_async(T* to, const T* from, bool valid) {
  asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"r"((unsigned)__cvta_generic_to_shared(to)),
               "l"(from), "n"(sizeof(T)), "r"(valid ? (int)sizeof(T) : 0));
}

// Closes a group of this thread's copies.
DEVICE void commit_copies() { asm volatile("cp.async.commit_group;" ::: "memory"); }

// Waits until at most PENDING of this thread's groups are incomplete.
template <int PENDING>
DEVICE void await_copies() {
  asm volatile("cp.async.wait_group %0;" ::"n"(PENDING) : "memory");
}

// The tensor-core products, c += a*b, which a warp does together. With g = lane/4
// and t = lane%4, a lane holds A[g][t], B[t][g], and C[g][2t] and C[g][2t+1].
DEVICE void mma_8x8x4(double& c0, double& c1, double a, double b) {
  asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
      : "+d"(c0), "+d"(c1)
      : "d"(a), "d"(b));
}
#endif

#if __CUDA_ARCH__ >= 900
// a1, c2 and c3 are the same places eight rows further down.
DEVICE void mma_16x8x4(double& c0, double& c1, double& c2, double& c3, double a0, double a1, double b) {
  asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
      : "+d"(c0), "+d"(c1), "+d"(c2), "+d"(c3)
      : "d"(a0), "d"(a1), "d"(b));
}
#endif
