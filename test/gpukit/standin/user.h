// Put before a test's own .cu file, this lets it compile for the CPU.
#include "standin.h"

#define __global__
#define __device__
#define __shared__ static
