// The elementwise reductions, inout[i] = op(in[i], inout[i]). They are bound by
// memory, so each thread has several loads in flight.

enum { SUM = 1, PROD, MAX, MIN };  // reduce.go agrees
constexpr int PER_THREAD = 4;      // and here

// The results have the bits that the host's kernels give: there is one NaN, and -0 is below 0.
template <class T>
DEVICE T canonical(T x) { return x; }
DEVICE float canonical(float x) { return x != x ? __builtin_nanf("") : x; }
DEVICE double canonical(double x) { return x != x ? __builtin_nan("") : x; }

template <class T>
DEVICE T combine(int op, T a, T b) {
  if (op == SUM) return a + b;
  if (op == PROD) return a * b;
  if (a != a) return a;
  if (a == 0 && b == 0) return op == MAX ? a + b : -(-a - b);
  return (op == MAX ? a > b : a < b) ? a : b;
}

template <class T>
DEVICE void reduce(int op, long long n, const T* in, T* inout) {
  long long first = (long long)blockIdx.x * PER_THREAD * THREADS + threadIdx.x;
  T a[PER_THREAD] = {}, b[PER_THREAD] = {};
#pragma unroll
  for (int j = 0; j < PER_THREAD; j++)
    if (long long i = first + j * THREADS; i < n) a[j] = in[i], b[j] = inout[i];
#pragma unroll
  for (int j = 0; j < PER_THREAD; j++)
    if (long long i = first + j * THREADS; i < n) inout[i] = canonical(combine(op, a[j], b[j]));
}
