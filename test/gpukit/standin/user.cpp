// A test's own kernels. The stand-in cannot execute PTX, so gpukit compiles their
// source for the CPU, and the PTX only tells their parameters.

#include <dlfcn.h>

#include <cstring>
#include <vector>

#include "standin.h"

// On amd64 and arm64, words and floats are passed apart, so one signature calls any kernel.
using W = uint64_t;
using AnyKernel = void (*)(W, W, W, W, W, W, W, W, double, double, double, double, double, double, double, double);

Kernel user_kernel(const std::string& ptx, const std::string& name) {
  const char* library = getenv("STANDIN_KERNELS");
  auto kernel = (AnyKernel)dlsym(dlopen(library, RTLD_NOW), name.c_str());
  if (!library || !*library || !kernel) fault("give the source of the program's own kernels in gpukit.StandIn.Kernels");

  std::vector<bool> floats;
  size_t start = ptx.find(".entry " + name + "("), end = ptx.find(')', start);
  for (size_t at = start; (at = ptx.find(".param .", at)) < end; at++) floats.push_back(ptx[at + strlen(".param .")] == 'f');
  if (floats.size() > 8) fault("a test's kernel has more than eight parameters");

  return {floats.size(), [=](const W* arguments) {
            W w[8] = {}, *word = w;
            double f[8] = {}, *real = f;
            for (bool is_float : floats) memcpy(is_float ? (void*)real++ : word++, arguments++, 8);
            kernel(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7]);
          }};
}
