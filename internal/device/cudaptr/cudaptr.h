#include <stddef.h>
#include <stdint.h>

// Where a device pointer belongs. The context is zero for memory that has none, such as a pool's.
typedef struct {
	uintptr_t context;
	int device;
} cudaptr_home;

// What the driver knows of a pointer. The size is zero unless it is device memory.
typedef struct {
	cudaptr_home home;
	uint64_t start, size;
} cudaptr_range;

// How another process of the host finds device memory.
typedef struct {
	struct cudaptr_handle { char bytes[64]; } handle;
	uint64_t offset;
} cudaptr_ticket;

// The word that this points to is zero for as long as the driver cannot have been loaded.
extern const uintptr_t *cudaptr_suspicion;

int cudaptr_installed(void);
cudaptr_range cudaptr_find(uint64_t address);

// These return a CUresult.
int cudaptr_download(cudaptr_home, void *to, uint64_t from, size_t bytes);
int cudaptr_upload(cudaptr_home, uint64_t to, const void *from, size_t bytes);
int cudaptr_export(cudaptr_home, uint64_t address, size_t bytes, cudaptr_ticket *);
int cudaptr_import(cudaptr_home, uint64_t to, const cudaptr_ticket *, size_t bytes);
