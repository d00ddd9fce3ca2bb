// The part of GEMM that both precisions share. A block computes one TILE×TILE
// tile of row-major C. Slabs of A and B, DEPTH deep along k, stream through a
// ring of STAGES buffers in shared memory while a Core multiplies the oldest.

constexpr int TILE = 128;  // kernels.go agrees

// Slab copies successive TILE×DEPTH pieces of one operand to shared memory, in
// the orientation that they have in global memory. Rows there are padded by four
// elements, which frees both Cores' reads of bank conflicts.
template <class T, int DEPTH, bool ROWS_ALONG_K>
struct Slab {
  static constexpr bool ALONG_K = ROWS_ALONG_K;
  static constexpr int ROWS = ALONG_K ? TILE : DEPTH, COLS = ALONG_K ? DEPTH : TILE;
  static constexpr int PITCH = COLS + 4, SIZE = ROWS * PITCH;
  static constexpr int WIDE = 16 / sizeof(T);

  // The index in shared memory of a row of op(A), or column of op(B), at depth k.
  static DEVICE int at(int line, int k) { return ALONG_K ? line * PITCH + k : k * PITCH + line; }

  const T* next;
  long long stride;
  int lines;  // that remain in the matrix, from this tile on
  bool wide;  // every line exists, and starts on a 16-byte boundary

  DEVICE Slab(const T* matrix, long long stride, int first, int count)
      : next(matrix + (ALONG_K ? first * stride : first)),
        stride(stride),
        lines(count - first),
        wide(lines >= TILE && stride % WIDE == 0 && (unsigned long long)matrix % 16 == 0) {}

  // Starts copying the next slab, of which depth remains. Past an edge it writes zeros.
  DEVICE void fetch(T* to, int depth) {
    if (wide && depth >= DEPTH) {
      constexpr int ACROSS = COLS / WIDE, DOWN = THREADS / ACROSS;
      int row = threadIdx.x / ACROSS, col = threadIdx.x % ACROSS * WIDE;
      const T* from = next + row * stride + col;
#pragma unroll
      for (int i = 0; i < ROWS; i += DOWN) copy_wide_async(to + (row + i) * PITCH + col, from + i * stride);
    } else {
      int rows = ALONG_K ? lines : depth, cols = ALONG_K ? depth : lines, col = threadIdx.x % COLS;
#pragma unroll 1
      for (int row = threadIdx.x / COLS; row < ROWS; row += THREADS / COLS) {
        bool valid = row < rows && col < cols;
        copy_or_zero_async(to + row * PITCH + col, valid ? next + row * stride + col : next, valid);
      }
    }
    next += ALONG_K ? DEPTH : DEPTH * stride;
  }
};

// Output writes a tile of C.
template <class T>
struct Output {
  T* tile;
  long long stride;
  int rows, cols;  // that remain in the matrix, from this tile on
  T alpha, beta;

  // Writes COUNT sums of one row, the j'th to column col(j). All the reads come
  // before the writes, so that they are in flight together.
  template <int COUNT, class Column>
  DEVICE void write(int row, const T (&sums)[COUNT], Column col) const {
    if (row >= rows) return;
    T* to = tile + row * stride;
    T old[COUNT];
#pragma unroll
    for (int j = 0; j < COUNT; j++) old[j] = beta != 0 && col(j) < cols ? to[col(j)] : 0;
#pragma unroll
    for (int j = 0; j < COUNT; j++)
      if (col(j) < cols) to[col(j)] = alpha * sums[j] + beta * old[j];
  }
};

template <class Core>
DEVICE void gemm(int m, int n, int k, double alpha, const void* a, long long lda, const void* b, long long ldb,
                 double beta, void* c, long long ldc) {
  using T = typename Core::Element;
  using A = typename Core::A;
  using B = typename Core::B;
  constexpr int DEPTH = Core::DEPTH, STAGES = Core::STAGES, STAGE = A::SIZE + B::SIZE;

  // Blocks walk down bands of tiles, so that those running together share A and B in the L2 cache.
  constexpr int BAND = 8;
  int down = (m - 1) / TILE + 1, across = (n - 1) / TILE + 1;
  int band = blockIdx.x / (BAND * across), place = blockIdx.x % (BAND * across);
  int height = down - band * BAND < BAND ? down - band * BAND : BAND;
  int row = (band * BAND + place % height) * TILE, col = place / height * TILE;

  A slabA((const T*)a, lda, row, m);
  B slabB((const T*)b, ldb, col, n);
  T* ring = (T*)shared_memory();
  int unfetched = k;
  auto fetch = [&](int stage) {
    if (unfetched > 0) {
      slabA.fetch(ring + stage * STAGE, unfetched);
      slabB.fetch(ring + stage * STAGE + A::SIZE, unfetched);
      unfetched -= DEPTH;
    }
    commit_copies();
  };

#pragma unroll 1
  for (int stage = 0; stage < STAGES - 1; stage++) fetch(stage);
  Core core;
  int stage = 0, vacant = STAGES - 1;
#pragma unroll 1
  for (int left = k; left > 0; left -= DEPTH) {
    await_copies<STAGES - 2>();
    __syncthreads();  // the oldest slabs have arrived, and nobody still reads the vacant stage
    const T* slabs = ring + stage * STAGE;
    core.template multiply<0, 4>(slabs, slabs + A::SIZE);
    fetch(vacant);  // behind some arithmetic, so that the multipliers do not idle
    core.template multiply<4, DEPTH>(slabs, slabs + A::SIZE);
    vacant = stage;
    stage = stage + 1 == STAGES ? 0 : stage + 1;
  }
  core.write(Output<T>{(T*)c + row * ldc + col, ldc, m - row, n - col, (T)alpha, (T)beta});
}
