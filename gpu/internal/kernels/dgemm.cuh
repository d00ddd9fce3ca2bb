// float64 on the tensor cores. The eight warps lie two down and four across the
// tile, and each keeps its 64×32 part in registers as 8×4 fragments of 8×8.
template <bool TRANS_A, bool TRANS_B>
struct TensorCore {
  using Element = double;
  // The sm_80 image also serves cards with only 99 KiB of shared memory.
  static constexpr int DEPTH = __CUDA_ARCH__ >= 900 ? 16 : 8, STAGES = 4, BLOCKS_AT_ONCE = 1;
  using A = Slab<double, DEPTH, !TRANS_A>;
  using B = Slab<double, DEPTH, TRANS_B>;

  double sums[8][8] = {};  // [i][2j] and [i][2j+1] are this lane's part of fragment (i, j)
  const int top = threadIdx.x / 128 * 64, left = threadIdx.x / 32 % 4 * 32;
  const int g = threadIdx.x % 32 / 4, t = threadIdx.x % 4;

  template <int FROM, int TO>
  DEVICE void multiply(const double* slabA, const double* slabB) {
    slabA += A::at(top + g, t), slabB += B::at(left + g, t);
#pragma unroll
    for (int k = FROM; k < TO; k += 4) {
      double a[8], b[4];
#pragma unroll
      for (int j = 0; j < 4; j++) b[j] = slabB[B::at(8 * j, k)];
#pragma unroll
      for (int i = 0; i < 8; i++) a[i] = slabA[A::at(8 * i, k)];
#pragma unroll
      for (int i = 0; i < 8; i += 2) {
#pragma unroll
        for (int j = 0; j < 4; j++) {
          double *upper = &sums[i][2 * j], *lower = &sums[i + 1][2 * j];
#if __CUDA_ARCH__ >= 900
          mma_16x8x4(upper[0], upper[1], lower[0], lower[1], a[i], a[i + 1], b[j]);
#else
          mma_8x8x4(upper[0], upper[1], a[i], b[j]);
          mma_8x8x4(lower[0], lower[1], a[i + 1], b[j]);
#endif
        }
      }
    }
  }

  DEVICE void write(const Output<double>& out) const {
#pragma unroll
    for (int i = 0; i < 8; i++) out.write(top + 8 * i + g, sums[i], [&](int j) { return left + j / 2 * 8 + 2 * t + j % 2; });
  }
};
