// float32 on the ordinary cores, at full precision (TF32 tensor cores would round
// the inputs to 10 bits). The threads lie 16×16 over the tile; each keeps 8×8
// sums in registers and reads shared memory only 16 bytes at a time.
template <bool TRANS_A, bool TRANS_B>
struct FloatCore {
  using Element = float;
  // Cards before sm_80 have shared memory for only one block.
  static constexpr int DEPTH = 16, STAGES = 3, BLOCKS_AT_ONCE = __CUDA_ARCH__ >= 800 ? 2 : 1;
  using A = Slab<float, DEPTH, !TRANS_A>;
  using B = Slab<float, DEPTH, TRANS_B>;

  float sums[8][8] = {};
  // A warp is four threads down and eight across.
  const int y = threadIdx.x / 64 * 4 + threadIdx.x % 32 / 8, x = threadIdx.x / 32 % 2 * 8 + threadIdx.x % 8;

  // The i'th of the eight rows or columns that belong to the thread at place.
  template <class S>
  static DEVICE int line(int place, int i) {
    return S::ALONG_K ? place + 16 * i : 4 * place + i / 4 * 64 + i % 4;
  }

  // Reads the thread's eight lines at depths k to k+3.
  template <class S>
  static DEVICE void read(float (&to)[4][8], const float* slab, int place, int k) {
    slab += S::at(line<S>(place, 0), k);
#pragma unroll
    for (int i = 0; i < 8; i++) {
      if (S::ALONG_K) {
        float4 v = *(const float4*)(slab + S::at(line<S>(0, i), 0));
        to[0][i] = v.x, to[1][i] = v.y, to[2][i] = v.z, to[3][i] = v.w;
      } else {
        int depth = i / 2, first = i % 2 * 4;
        float4 v = *(const float4*)(slab + S::at(line<S>(0, first), depth));
        to[depth][first] = v.x, to[depth][first + 1] = v.y, to[depth][first + 2] = v.z, to[depth][first + 3] = v.w;
      }
    }
  }

  template <int FROM, int TO>
  DEVICE void multiply(const float* slabA, const float* slabB) {
#pragma unroll
    for (int k = FROM; k < TO; k += 4) {
      float a[4][8], b[4][8];
      read<A>(a, slabA, y, k);
      read<B>(b, slabB, x, k);
#pragma unroll
      for (int depth = 0; depth < 4; depth++)
#pragma unroll
        for (int i = 0; i < 8; i++)
#pragma unroll
          for (int j = 0; j < 8; j++) sums[i][j] += a[depth][i] * b[depth][j];
    }
  }

  DEVICE void write(const Output<float>& out) const {
#pragma unroll
    for (int i = 0; i < 8; i++) out.write(line<A>(y, i), sums[i], [&](int j) { return line<B>(x, j); });
  }
};
