// float64 on the ordinary cores, for cards whose tensor cores lack it. The threads
// lie 16×16 over the tile, and each keeps 8×8 sums in registers.
template <bool TRANS_A, bool TRANS_B>
struct ScalarCore {
  using Element = double;
  // Copies are synchronous on these cards, so a third stage would hide nothing.
  static constexpr int DEPTH = 8, STAGES = 2, BLOCKS_AT_ONCE = 1;
  using A = Slab<double, DEPTH, !TRANS_A>;
  using B = Slab<double, DEPTH, TRANS_B>;

  double sums[8][8] = {};  // of rows y + 16i and columns x + 16j
  // A warp is eight threads down and four across.
  const int y = threadIdx.x / 128 * 8 + threadIdx.x % 32 / 4, x = threadIdx.x / 32 % 4 * 4 + threadIdx.x % 4;

  template <int FROM, int TO>
  DEVICE void multiply(const double* slabA, const double* slabB) {
    slabA += A::at(y, 0), slabB += B::at(x, 0);
#pragma unroll
    for (int k = FROM; k < TO; k++) {
      double a[8], b[8];
#pragma unroll
      for (int i = 0; i < 8; i++) a[i] = slabA[A::at(16 * i, k)], b[i] = slabB[B::at(16 * i, k)];
#pragma unroll
      for (int i = 0; i < 8; i++)
#pragma unroll
        for (int j = 0; j < 8; j++) sums[i][j] += a[i] * b[j];
    }
  }

  DEVICE void write(const Output<double>& out) const {
#pragma unroll
    for (int i = 0; i < 8; i++) out.write(y + 16 * i, sums[i], [&](int j) { return x + 16 * j; });
  }
};
