// A test-only libcuda.so.1. Queued work runs only when something waits for it,
// so a program that forgets to order two streams, or to wait, gets a wrong answer.

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <mutex>
#include <vector>

#include "standin.h"

struct CUstream_st {
  std::deque<std::function<void()>> queue;
  size_t done = 0;

  size_t queued() const { return done + queue.size(); }
  void run_until(size_t count) {
    for (; done < count; done++) {
      queue.front()();
      queue.pop_front();
    }
  }
};

struct CUevent_st {
  CUstream stream = nullptr;
  size_t position = 0;

  void reach() const {
    if (stream) stream->run_until(position);
  }
};

struct CUctx_st {
  size_t used = 0;
  std::map<uintptr_t, size_t> allocations;
  std::vector<CUstream> streams;

  // The newest first: a consumer tends to be newer than its producer.
  void drain() {
    for (size_t i = streams.size(); i-- > 0;) streams[i]->run_until(streams[i]->queued());
  }
};

struct CUmod_st {
  std::string ptx;
  int architecture;
};

struct CUfunc_st {
  Kernel kernel;
  size_t shared_limit = 48 << 10;
};

namespace {

long setting(const char* name) {
  const char* text = getenv(name);
  if (!text) fault("start the program with the environment from gpukit.StandIn");
  return atol(text);
}

const long devices = setting("STANDIN_DEVICES"), capability = setting("STANDIN_CAPABILITY");
const size_t memory = setting("STANDIN_MEMORY");
const bool eager_kernels = !strcmp(getenv("STANDIN_EAGER") ?: "", "true");
const int shared_limit = (capability == 90 ? 227 : capability == 80 ? 163 : capability == 75 ? 64 : capability == 70 ? 96 : 99) << 10;
const bool hidden = !strcmp(getenv("STANDIN_HIDDEN") ?: "", "true");
const int log_file = open(getenv("STANDIN_LOG") ?: "", O_WRONLY | O_APPEND | O_CREAT, 0644);

// Notes a call, by the letter that gpukit.Count knows it by.
void note(char call) {
  if (log_file >= 0 && write(log_file, &call, 1) != 1) fault("the log cannot be written");
}

std::mutex mutex;
std::map<int, CUctx_st> contexts;
std::map<uintptr_t, size_t> pinned;
thread_local CUcontext context;
thread_local std::vector<CUcontext> pushed;

bool within(const std::map<uintptr_t, size_t>& allocations, uintptr_t start, size_t bytes) {
  auto after = allocations.upper_bound(start);
  return after != allocations.begin() && start + bytes <= std::prev(after)->first + std::prev(after)->second;
}

bool on_device(CUdeviceptr start, size_t bytes) { return within(context->allocations, start, bytes); }

size_t round_up(size_t n, size_t unit) { return (n + unit - 1) / unit * unit; }

// Inside is held during a call. If device memory is hidden, the host can touch it only then.
struct Inside {
  std::lock_guard<std::mutex> lock{mutex};

  Inside() { protect(PROT_READ | PROT_WRITE); }
  ~Inside() { protect(PROT_NONE); }
  static void protect(int access) {
    if (!hidden) return;
    for (auto& [_, c] : contexts)
      for (auto [start, bytes] : c.allocations) mprotect((void*)(start - start % getpagesize()), bytes + start % getpagesize(), access);
  }
};

// What a CUipcMemHandle holds: a file of the exporter's, with a copy of the allocation.
struct Exported {
  int process, file;
  size_t bytes;
};

CUresult push(CUstream stream, std::function<void()> work) {
  stream->queue.push_back(std::move(work));
  return CUDA_SUCCESS;
}

CUresult release(std::map<uintptr_t, size_t>& allocations, uintptr_t start) {
  if (!allocations.count(start)) return CUDA_ERROR_INVALID_VALUE;
  unmap_guarded((char*)start, allocations.extract(start).mapped());
  return CUDA_SUCCESS;
}

CUresult copy_rows(bool up, char* host, size_t host_pitch, CUdeviceptr device, size_t device_pitch, size_t width, size_t rows, CUstream stream) {
  if (host_pitch < width || device_pitch < width || !on_device(device, (rows - 1) * device_pitch + width)) return CUDA_ERROR_INVALID_VALUE;
  if (!within(pinned, (uintptr_t)host, (rows - 1) * host_pitch + width)) fault("an asynchronous copy uses memory that is not pinned");
  note(up ? 'U' : 'D');
  return push(stream, [=] {
    for (size_t row = 0; row < rows; row++) {
      char *h = host + row * host_pitch, *d = (char*)device + row * device_pitch;
      up ? memcpy(d, h, width) : memcpy(h, d, width);
    }
  });
}

}  // namespace

// Opens every call that needs a current context.
#define ENTER    \
  Inside inside; \
  if (!context) return CUDA_ERROR_INVALID_CONTEXT

void fault(const char* what) {
  fprintf(stderr, "stand-in driver: %s\n", what);
  _exit(70);
}

char* map_guarded(size_t bytes) {
  size_t page = getpagesize(), usable = round_up(bytes, page);
  char* base = (char*)mmap(nullptr, usable + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (base == MAP_FAILED || mprotect(base + page, usable, PROT_READ | PROT_WRITE)) fault("the host is out of memory");
  memset(base + page, 0xff, usable);
  return base + page + usable - round_up(bytes, 16);
}

void unmap_guarded(char* start, size_t bytes) {
  size_t page = getpagesize();
  munmap(start - (uintptr_t)start % page - page, round_up(bytes, page) + 2 * page);
}

CUresult enqueue(CUstream stream, std::function<void()> work) {
  ENTER;
  return push(stream, std::move(work));
}

// Devices and contexts.

CUresult cuInit(unsigned) { return devices ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE; }
CUresult cuDriverGetVersion(int* version) { return *version = 12000, CUDA_SUCCESS; }
CUresult cuDeviceGetCount(int* count) { return *count = devices, CUDA_SUCCESS; }
CUresult cuDeviceGet(CUdevice* device, int index) { return *device = index, index < devices ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE; }
CUresult cuDeviceGetName(char* name, int size, CUdevice) { return snprintf(name, size, "stand-in"), CUDA_SUCCESS; }
CUresult cuDeviceTotalMem(size_t* bytes, CUdevice) { return *bytes = memory, CUDA_SUCCESS; }
CUresult cuDevicePrimaryCtxRelease(CUdevice) { return CUDA_SUCCESS; }
CUresult cuCtxSetCurrent(CUcontext c) { return context = c, CUDA_SUCCESS; }

CUresult cuCtxPushCurrent(CUcontext c) { return pushed.push_back(context), context = c, CUDA_SUCCESS; }
CUresult cuCtxPopCurrent(CUcontext* c) { return *c = context, context = pushed.back(), pushed.pop_back(), CUDA_SUCCESS; }

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice) {
  switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: return *value = capability / 10, CUDA_SUCCESS;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: return *value = capability % 10, CUDA_SUCCESS;
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: return *value = 1, CUDA_SUCCESS;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN: return *value = shared_limit, CUDA_SUCCESS;
    default: return CUDA_ERROR_INVALID_VALUE;
  }
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* c, CUdevice device) {
  std::lock_guard lock(mutex);
  return *c = &contexts[device], CUDA_SUCCESS;
}

CUresult cuCtxSynchronize() {
  ENTER;
  return note('W'), context->drain(), CUDA_SUCCESS;
}

// Memory.

CUresult cuMemGetInfo(size_t* free, size_t* total) {
  ENTER;
  return *free = memory - context->used, *total = memory, CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr* start, size_t bytes) {
  ENTER;
  if (bytes == 0) return CUDA_ERROR_INVALID_VALUE;
  if (bytes > memory - context->used) return CUDA_ERROR_OUT_OF_MEMORY;
  note('A');
  *start = (CUdeviceptr)map_guarded(bytes);
  context->used += context->allocations[*start] = bytes;
  return CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr start) {
  ENTER;
  if (context->allocations.count(start)) context->used -= context->allocations[start];
  return release(context->allocations, start);
}

CUresult cuMemHostAlloc(void** start, size_t bytes, unsigned) {
  ENTER;
  note('A');
  *start = map_guarded(bytes);
  return pinned[(uintptr_t)*start] = bytes, CUDA_SUCCESS;
}

CUresult cuMemFreeHost(void* start) {
  ENTER;
  return release(pinned, (uintptr_t)start);
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, size_t bytes) {
  ENTER;
  if (!on_device(to, bytes)) return CUDA_ERROR_INVALID_VALUE;
  return note('U'), context->drain(), memcpy((void*)to, from, bytes), CUDA_SUCCESS;
}

CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, size_t bytes) {
  ENTER;
  if (!on_device(from, bytes)) return CUDA_ERROR_INVALID_VALUE;
  return note('D'), context->drain(), memcpy(to, (void*)from, bytes), CUDA_SUCCESS;
}

CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  ENTER;
  if (!on_device(to, bytes) || !on_device(from, bytes)) return CUDA_ERROR_INVALID_VALUE;
  return context->drain(), memcpy((void*)to, (void*)from, bytes), CUDA_SUCCESS;
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, size_t bytes, CUstream stream) {
  ENTER;
  return copy_rows(true, (char*)from, bytes, to, bytes, bytes, 1, stream);
}

CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, size_t bytes, CUstream stream) {
  ENTER;
  return copy_rows(false, (char*)to, bytes, from, bytes, bytes, 1, stream);
}

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D* c, CUstream stream) {
  ENTER;
  if (c->srcMemoryType == CU_MEMORYTYPE_HOST)
    return copy_rows(true, (char*)c->srcHost, c->srcPitch, c->dstDevice, c->dstPitch, c->WidthInBytes, c->Height, stream);
  return copy_rows(false, (char*)c->dstHost, c->dstPitch, c->srcDevice, c->srcPitch, c->WidthInBytes, c->Height, stream);
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  ENTER;
  if (!on_device(to, bytes) || !on_device(from, bytes)) return CUDA_ERROR_INVALID_VALUE;
  return push(stream, [=] { memcpy((void*)to, (void*)from, bytes); });
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t bytes, CUstream stream) {
  ENTER;
  if (!on_device(to, bytes)) return CUDA_ERROR_INVALID_VALUE;
  return push(stream, [=] { memset((void*)to, value, bytes); });
}

// Pointers, and their sharing between processes.

CUresult cuMemGetAddressRange(CUdeviceptr* start, size_t* bytes, CUdeviceptr address) {
  ENTER;
  if (!on_device(address, 1)) return CUDA_ERROR_NOT_FOUND;
  return std::tie(*start, *bytes) = *std::prev(context->allocations.upper_bound(address)), CUDA_SUCCESS;
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute* names, void** values, CUdeviceptr address) {
  std::lock_guard lock(mutex);
  for (auto& [device, c] : contexts) {
    if (!within(c.allocations, address, 1)) continue;
    auto [start, bytes] = *std::prev(c.allocations.upper_bound(address));
    for (unsigned i = 0; i < count; i++) switch (names[i]) {
        case CU_POINTER_ATTRIBUTE_CONTEXT: *(CUcontext*)values[i] = &c; break;
        case CU_POINTER_ATTRIBUTE_MEMORY_TYPE: *(unsigned*)values[i] = CU_MEMORYTYPE_DEVICE; break;
        case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL: *(int*)values[i] = device; break;
        case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR: *(CUdeviceptr*)values[i] = start; break;
        case CU_POINTER_ATTRIBUTE_RANGE_SIZE: *(size_t*)values[i] = bytes; break;
        default: return CUDA_ERROR_INVALID_VALUE;
      }
  }
  return CUDA_SUCCESS;
}

CUresult cuIpcGetMemHandle(CUipcMemHandle* handle, CUdeviceptr start) {
  ENTER;
  if (!context->allocations.count(start)) return CUDA_ERROR_INVALID_VALUE;
  Exported e{getpid(), memfd_create("exported", MFD_CLOEXEC), context->allocations[start]};
  if (write(e.file, (void*)start, e.bytes) != (ssize_t)e.bytes) return CUDA_ERROR_OUT_OF_MEMORY;
  return memcpy(handle, &e, sizeof e), CUDA_SUCCESS;
}

CUresult cuIpcOpenMemHandle(CUdeviceptr* start, CUipcMemHandle handle, unsigned) {
  ENTER;
  Exported e;
  memcpy(&e, &handle, sizeof e);
  if (e.process == getpid()) return CUDA_ERROR_INVALID_CONTEXT;
  int file = open(("/proc/" + std::to_string(e.process) + "/fd/" + std::to_string(e.file)).c_str(), O_RDONLY);
  if (file < 0) return CUDA_ERROR_INVALID_HANDLE;
  *start = (CUdeviceptr)map_guarded(e.bytes);
  if (read(file, (void*)*start, e.bytes) != (ssize_t)e.bytes || close(file)) fault("exported memory cannot be read");
  return note('I'), context->allocations[*start] = e.bytes, CUDA_SUCCESS;
}

CUresult cuIpcCloseMemHandle(CUdeviceptr start) {
  ENTER;
  return release(context->allocations, start);
}

// Streams and events. A destroyed stream lives on, since events may refer to it.

CUresult cuStreamCreate(CUstream* stream, unsigned) {
  ENTER;
  return *stream = context->streams.emplace_back(new CUstream_st), CUDA_SUCCESS;
}

CUresult cuStreamDestroy(CUstream) { return CUDA_SUCCESS; }

CUresult cuStreamSynchronize(CUstream stream) {
  ENTER;
  note('W');
  return stream ? stream->run_until(stream->queued()) : context->drain(), CUDA_SUCCESS;
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned) {
  ENTER;
  return push(stream, [recorded = *event] { recorded.reach(); });
}

CUresult cuEventCreate(CUevent* event, unsigned) { return *event = new CUevent_st, CUDA_SUCCESS; }
CUresult cuEventDestroy(CUevent event) { return delete event, CUDA_SUCCESS; }

CUresult cuEventRecord(CUevent event, CUstream stream) {
  ENTER;
  return *event = {stream, stream->queued()}, CUDA_SUCCESS;
}

CUresult cuEventSynchronize(CUevent event) {
  ENTER;
  return note('W'), event->reach(), CUDA_SUCCESS;
}

// Kernels.

CUresult cuModuleLoadDataEx(CUmodule* module, const void* ptx, unsigned, CUjit_option*, void**) {
  ENTER;
  const char* target = strstr((const char*)ptx, ".target sm_");
  if (!target) return CUDA_ERROR_INVALID_PTX;
  int architecture = atoi(target + strlen(".target sm_"));
  if (architecture > capability) return CUDA_ERROR_NO_BINARY_FOR_GPU;
  return *module = new CUmod_st{(const char*)ptx, architecture}, CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule module) { return delete module, CUDA_SUCCESS; }

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  ENTER;
  if (module->ptx.find(".entry " + std::string(name) + "(") == std::string::npos) return CUDA_ERROR_NOT_FOUND;
  auto& ours = image(module->architecture);
  return *function = new CUfunc_st{ours.count(name) ? ours[name] : user_kernel(module->ptx, name)}, CUDA_SUCCESS;
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
  if (attribute != CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES || value > shared_limit) return CUDA_ERROR_INVALID_VALUE;
  return function->shared_limit = value, CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX, unsigned blockY,
                        unsigned blockZ, unsigned shared_bytes, CUstream stream, void** parameters, void**) {
  ENTER;
  Index blocks{gridX, gridY, gridZ}, threads{blockX, blockY, blockZ};
  if (!blocks.count() || !threads.count() || threads.count() > 1024 || shared_bytes > function->shared_limit) return CUDA_ERROR_INVALID_VALUE;
  note('L');
  std::vector<uint64_t> arguments;
  for (size_t i = 0; i < function->kernel.parameters; i++) arguments.push_back(*(uint64_t*)parameters[i]);
  push(stream, [=] { run_grid(function->kernel, arguments.data(), blocks, threads, shared_bytes); });
  if (eager_kernels) stream->run_until(stream->queued());
  return CUDA_SUCCESS;
}
