// Compiles the real kernels for the CPU, once for each architecture, over an
// emulation of their hardware.cuh.

#include <cstring>
#include <utility>

#include "standin.h"

std::map<std::string, Kernel>& image(int architecture) {
  static std::map<int, std::map<std::string, Kernel>> images;
  return images[architecture];
}

template <class T>
T parameter(const uint64_t& word) {
  static_assert(sizeof(T) == 8, "only eight-byte parameters are passed");
  T value;
  memcpy(&value, &word, 8);
  return value;
}

template <class... P, size_t... I>
Kernel wrap(void (*kernel)(P...), std::index_sequence<I...>) {
  return {sizeof...(P), [=](const uint64_t* words) { kernel(parameter<P>(words[I])...); }};
}

template <class... P>
bool define(int architecture, const char* name, void (*kernel)(P...)) {
  return image(architecture).emplace(name, wrap(kernel, std::index_sequence_for<P...>())).second;
}

#define KERNEL(name, ...) void name
#define EXPORT(name) const bool name##_is_defined = define(__CUDA_ARCH__ / 10, #name, name);
#define DEVICE inline

struct alignas(16) float4 {
  float x, y, z, w;
};

void copy_wide_async(void* to, const void* from) { copy_async(to, from, 16); }

template <class T>
void copy_or_zero_async(T* to, const T* from, bool valid) {
  copy_async(to, valid ? from : nullptr, sizeof(T));
}

template <int PENDING>
void await_copies() {
  await_copies(PENDING);
}

void mma_16x8x4(double& c0, double& c1, double& c2, double& c3, double a0, double a1, double b) {
  // Two sets take turns, since a lane may start the next product while others still read this one.
  static struct {
    double a[16][4], b[4][8];
  } sets[2];
  static unsigned char turns[1024];
  unsigned g = threadIdx.x % 32 / 4, t = threadIdx.x % 4;
  auto& set = sets[turns[threadIdx.x] ^= 1];
  set.a[g][t] = a0, set.a[g + 8][t] = a1, set.b[t][g] = b;
  sync_warp();
  for (int k = 0; k < 4; k++) {
    c0 += set.a[g][k] * set.b[k][2 * t], c1 += set.a[g][k] * set.b[k][2 * t + 1];
    c2 += set.a[g + 8][k] * set.b[k][2 * t], c3 += set.a[g + 8][k] * set.b[k][2 * t + 1];
  }
}

void mma_8x8x4(double& c0, double& c1, double a, double b) {
  double c2 = 0, c3 = 0;
  mma_16x8x4(c0, c1, c2, c3, a, 0, b);
}

namespace sm_70 {
#define __CUDA_ARCH__ 700
#include "kernels.cu"
#undef __CUDA_ARCH__
}  // namespace sm_70

namespace sm_80 {
#define __CUDA_ARCH__ 800
#include "kernels.cu"
#undef __CUDA_ARCH__
}  // namespace sm_80

namespace sm_90 {
#define __CUDA_ARCH__ 900
#include "kernels.cu"
}  // namespace sm_90
