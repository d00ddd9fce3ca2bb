//go:build cgo

#define _GNU_SOURCE
#include "cudaptr.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define DRIVER "libcuda.so.1"

// From cuda.h.
enum { SUCCESS = 0, INVALID_VALUE = 1, MEMORY_DEVICE = 2, LAZY_PEER_ACCESS = 1 };
enum { CONTEXT = 1, MEMORY_TYPE = 2, DEVICE_ORDINAL = 9, RANGE_START = 11, RANGE_SIZE = 12 };

#define FUNCTIONS(F)                                                    \
	F(cuPointerGetAttributes, unsigned, const int *, void **, uint64_t) \
	F(cuCtxPushCurrent_v2, uintptr_t)                                   \
	F(cuCtxPopCurrent_v2, uintptr_t *)                                  \
	F(cuDevicePrimaryCtxRetain, uintptr_t *, int)                       \
	F(cuDevicePrimaryCtxRelease_v2, int)                                \
	F(cuStreamSynchronize, void *)                                      \
	F(cuMemcpyDtoH_v2, void *, uint64_t, size_t)                        \
	F(cuMemcpyHtoD_v2, uint64_t, const void *, size_t)                  \
	F(cuMemcpyDtoD_v2, uint64_t, uint64_t, size_t)                      \
	F(cuMemGetAddressRange_v2, uint64_t *, size_t *, uint64_t)          \
	F(cuIpcGetMemHandle, struct cudaptr_handle *, uint64_t)             \
	F(cuIpcOpenMemHandle_v2, uint64_t *, struct cudaptr_handle, unsigned) \
	F(cuIpcCloseMemHandle, uint64_t)

#define DECLARE(name, ...) int (*name)(__VA_ARGS__);
static struct { FUNCTIONS(DECLARE) } cu;
static atomic_bool bound;

static const uintptr_t always = 1;
const uintptr_t *cudaptr_suspicion = &always;

struct tail {
	struct link_map *library;
	char *name;
};

// This is a callback only so that the loader's list stands still.
static int find_tail(struct dl_phdr_info *info, size_t size, void *data) {
	struct tail *tail = data;
	while (tail->library->l_next) tail->library = tail->library->l_next;
	tail->name = strdup(tail->library->l_name);
	return 1;
}

// A library that is loaded later is linked behind the one that is last now. Opening that one keeps it from being unloaded.
static void watch_the_loader(void) {
	struct tail tail;
	void *program = dlopen(NULL, RTLD_LAZY);
	if (!program || dlinfo(program, RTLD_DI_LINKMAP, &tail.library)) return;
	dl_iterate_phdr(find_tail, &tail);
	if (tail.name && dlopen(tail.name, RTLD_LAZY | RTLD_NOLOAD) == tail.library && !dlopen(DRIVER, RTLD_LAZY | RTLD_NOLOAD))
		__atomic_store_n(&cudaptr_suspicion, (const uintptr_t *)&tail.library->l_next, __ATOMIC_RELEASE);
	free(tail.name);
}

static int count_loads(struct dl_phdr_info *info, size_t size, void *loads) {
	*(unsigned long long *)loads = info->dlpi_adds;
	return 1;
}

// Reports whether the program has loaded the driver. It looks only if some library has been loaded since it last did.
static int bind_driver(void) {
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	static atomic_ullong searched;
	unsigned long long loads = 0;
	if (bound) return 1;
	dl_iterate_phdr(count_loads, &loads);
	if (loads == searched) return bound;

	void *library = dlopen(DRIVER, RTLD_LAZY | RTLD_NOLOAD);
	if (!library) watch_the_loader();
	pthread_mutex_lock(&lock);
#define BIND(name, ...) &&(cu.name = dlsym(library, #name))
	if (!bound && library FUNCTIONS(BIND)) bound = 1;
	searched = loads;
	pthread_mutex_unlock(&lock);
	return bound;
}

int cudaptr_installed(void) { return dlopen(DRIVER, RTLD_LAZY) && bind_driver(); }

cudaptr_range cudaptr_find(uint64_t address) {
	static const int names[] = {CONTEXT, MEMORY_TYPE, DEVICE_ORDINAL, RANGE_START, RANGE_SIZE};
	cudaptr_range r = {0};
	unsigned type = 0;
	void *values[] = {&r.home.context, &type, &r.home.device, &r.start, &r.size};
	// The query fails until the program has started CUDA, and so before it can have device memory.
	if (!bind_driver() || cu.cuPointerGetAttributes(5, names, values, address) || type != MEMORY_DEVICE) r.size = 0;
	return r;
}

// enter and leave bracket a call. Any thread may make it, and keeps the context that it had.
static int enter(cudaptr_home home) {
	if (home.context) return cu.cuCtxPushCurrent_v2(home.context);
	int status = cu.cuDevicePrimaryCtxRetain(&home.context, home.device);
	if (!status && (status = cu.cuCtxPushCurrent_v2(home.context))) cu.cuDevicePrimaryCtxRelease_v2(home.device);
	return status;
}

static int leave(cudaptr_home home, int status) {
	uintptr_t popped;
	cu.cuCtxPopCurrent_v2(&popped);
	if (!home.context) cu.cuDevicePrimaryCtxRelease_v2(home.device);
	return status;
}

int cudaptr_download(cudaptr_home home, void *to, uint64_t from, size_t bytes) {
	return enter(home) ?: leave(home, cu.cuMemcpyDtoH_v2(to, from, bytes));
}

// Copies to a device may return before the data has arrived, so these wait for the default stream.
int cudaptr_upload(cudaptr_home home, uint64_t to, const void *from, size_t bytes) {
	return enter(home) ?: leave(home, cu.cuMemcpyHtoD_v2(to, from, bytes) ?: cu.cuStreamSynchronize(NULL));
}

static int make_ticket(uint64_t address, size_t bytes, cudaptr_ticket *ticket) {
	uint64_t start = 0;
	size_t size = 0;
	int status = cu.cuStreamSynchronize(NULL) ?: cu.cuMemGetAddressRange_v2(&start, &size, address);
	if (status) return status;
	ticket->offset = address - start;
	return bytes > size - ticket->offset ? INVALID_VALUE : cu.cuIpcGetMemHandle(&ticket->handle, start);
}

int cudaptr_export(cudaptr_home home, uint64_t address, size_t bytes, cudaptr_ticket *ticket) {
	return enter(home) ?: leave(home, make_ticket(address, bytes, ticket));
}

// The mapping is not kept, since its owner may free the memory as soon as the copy is done.
static int copy_by_ticket(uint64_t to, const cudaptr_ticket *ticket, size_t bytes) {
	uint64_t start;
	int status = cu.cuIpcOpenMemHandle_v2(&start, ticket->handle, LAZY_PEER_ACCESS);
	if (status) return status;
	status = cu.cuMemcpyDtoD_v2(to, start + ticket->offset, bytes) ?: cu.cuStreamSynchronize(NULL);
	cu.cuIpcCloseMemHandle(start);
	return status;
}

int cudaptr_import(cudaptr_home home, uint64_t to, const cudaptr_ticket *ticket, size_t bytes) {
	return enter(home) ?: leave(home, copy_by_ticket(to, ticket, bytes));
}
