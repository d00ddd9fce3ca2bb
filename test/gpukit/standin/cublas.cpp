// A test-only libcublas: column-major GEMM by its definition.

#include "standin.h"

constexpr int INVALID_VALUE = 7, EXECUTION_FAILED = 13;

template <class T>
int gemm(CUstream* handle, int tA, int tB, int m, int n, int k, T alpha, const T* a, long lda, const T* b, long ldb, T beta, T* c, long ldc) {
  if (getenv("STANDIN_CUBLAS_FAILS")) return EXECUTION_FAILED;
  if (lda < (tA ? k : m) || ldb < (tB ? n : k) || ldc < m) return INVALID_VALUE;
  return enqueue(*handle, [=] {
    for (int j = 0; j < n; j++)
      for (int i = 0; i < m; i++) {
        T sum = 0;
        for (int l = 0; l < k; l++) sum += a[tA ? l + i * lda : i + l * lda] * b[tB ? j + l * ldb : l + j * ldb];
        c[i + j * ldc] = alpha * sum + (beta == 0 ? 0 : beta * c[i + j * ldc]);
      }
  });
}

#define GEMM(name, T)                                                                                              \
  int name(CUstream* handle, int tA, int tB, int m, int n, int k, const T* alpha, const T* a, int lda, const T* b, \
           int ldb, const T* beta, T* c, int ldc) {                                                                \
    return gemm(handle, tA, tB, m, n, k, *alpha, a, lda, b, ldb, *beta, c, ldc);                                   \
  }

extern "C" {
int cublasCreate_v2(CUstream** handle) { return *handle = new CUstream(), 0; }
int cublasDestroy_v2(CUstream* handle) { return delete handle, 0; }
int cublasSetStream_v2(CUstream* handle, CUstream stream) { return *handle = stream, 0; }
GEMM(cublasDgemm_v2, double)
GEMM(cublasSgemm_v2, float)
}
