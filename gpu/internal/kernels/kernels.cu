// gompi's kernels. `make ptx` compiles this file into sm_70.ptx, sm_80.ptx and sm_90.ptx.
// Every kernel parameter is eight bytes wide, as the stand-in driver requires.

#ifdef __CUDACC__
#include "hardware.cuh"  // the tests' stand-in driver brings its own
#endif

constexpr int THREADS = 256;  // in every block; kernels.go agrees

#include "gemm.cuh"

#include "batch.cuh"
#include "reduce.cuh"
#include "sgemm.cuh"

#if __CUDA_ARCH__ >= 800
#include "dgemm.cuh"
template <bool TRANS_A, bool TRANS_B>
using DoubleCore = TensorCore<TRANS_A, TRANS_B>;
#else
#include "scalar.cuh"
template <bool TRANS_A, bool TRANS_B>
using DoubleCore = ScalarCore<TRANS_A, TRANS_B>;
#endif

#define GEMM(name, Core, TRANS_A, TRANS_B)                                                       \
  KERNEL(name, Core<TRANS_A, TRANS_B>::BLOCKS_AT_ONCE)                                           \
  (long long m, long long n, long long k, double alpha, const void* a, long long lda,            \
   const void* b, long long ldb, double beta, void* c, long long ldc) {                          \
    gemm<Core<TRANS_A, TRANS_B>>(m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);                  \
  }                                                                                              \
  EXPORT(name)

GEMM(dgemm_nn, DoubleCore, false, false)
GEMM(dgemm_nt, DoubleCore, false, true)
GEMM(dgemm_tn, DoubleCore, true, false)
GEMM(dgemm_tt, DoubleCore, true, true)
GEMM(sgemm_nn, FloatCore, false, false)
GEMM(sgemm_nt, FloatCore, false, true)
GEMM(sgemm_tn, FloatCore, true, false)
GEMM(sgemm_tt, FloatCore, true, true)

KERNEL(dgemm_batch, 2)(const BatchTile* tiles, const double* in, double* out) { gemm_batch(tiles, in, out); }
EXPORT(dgemm_batch)
KERNEL(sgemm_batch, 2)(const BatchTile* tiles, const float* in, float* out) { gemm_batch(tiles, in, out); }
EXPORT(sgemm_batch)

#define REDUCE(name, T)                                               \
  KERNEL(name, 4)(long long op, long long n, const T* in, T* inout) { \
    reduce(op, n, in, inout);                                         \
  }                                                                   \
  EXPORT(name)

REDUCE(reduce_int32, int)
REDUCE(reduce_int64, long long)
REDUCE(reduce_uint32, unsigned)
REDUCE(reduce_uint64, unsigned long long)
REDUCE(reduce_float32, float)
REDUCE(reduce_float64, double)
