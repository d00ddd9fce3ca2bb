// Many small products in one launch. A block computes one tile of one product,
// and each of its threads four elements of that tile.

constexpr int SMALL_TILE = 32;  // kernels.go agrees

// BatchTile agrees with batchTile in batch.go. Offsets and steps count elements.
struct BatchTile {
  long long a, aLineStep, aDepthStep;  // the tile's first row of op(A)
  long long b, bLineStep, bDepthStep;  // its first column of op(B)
  long long c, ldc;
  long long rows, cols, k;
};

template <class T>
DEVICE void gemm_batch(const BatchTile* tiles, const T* in, T* out) {
  constexpr int PITCH = SMALL_TILE + 1, DOWN = THREADS / SMALL_TILE;
  const BatchTile t = tiles[blockIdx.x];
  T *a = (T*)shared_memory(), *b = a + SMALL_TILE * PITCH;  // both by line, then depth
  const int y = threadIdx.x / SMALL_TILE, x = threadIdx.x % SMALL_TILE;
  T sums[SMALL_TILE / DOWN] = {};
  for (long long first = 0; first < t.k; first += SMALL_TILE) {
    const int depth = t.k - first < SMALL_TILE ? t.k - first : SMALL_TILE;
    if (first > 0) __syncthreads();
    for (int i = y; i < SMALL_TILE; i += DOWN) {
      a[i * PITCH + x] = i < t.rows && x < depth ? in[t.a + i * t.aLineStep + (first + x) * t.aDepthStep] : 0;
      b[x * PITCH + i] = x < t.cols && i < depth ? in[t.b + x * t.bLineStep + (first + i) * t.bDepthStep] : 0;
    }
    __syncthreads();
    for (int l = 0; l < depth; l++)
#pragma unroll
      for (int i = 0; i < SMALL_TILE / DOWN; i++) sums[i] += a[(y + i * DOWN) * PITCH + l] * b[x * PITCH + l];
  }
#pragma unroll
  for (int i = 0; i < SMALL_TILE / DOWN; i++)
    if (y + i * DOWN < t.rows && x < t.cols) out[t.c + (y + i * DOWN) * t.ldc + x] = sums[i];
}
