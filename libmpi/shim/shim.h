// The shim is all that a program loads until its first MPI call, so it can be
// preloaded under shells and interpreters without starting Go's runtime there.
#include "../core.h"

#pragma GCC visibility push(hidden)
extern const uint32_t gompi_checksum;
extern const struct gompi_known *gompi_known;
int gompi_call(int function, struct gompi_frame *frame);
int gompi_ask_MPI_Comm_rank(int comm, void *rank);
int gompi_ask_MPI_Comm_size(int comm, void *size);
#pragma GCC visibility pop

#define CALL(function, ...) gompi_call(function, &(struct gompi_frame){.args = {__VA_ARGS__}})
#define UNSUPPORTED(name) CALL(0, (intptr_t) #name)

// MPI_X is a weak alias of PMPI_X, so that a profiler can stand between the two.
#define ALIAS(name) extern __typeof__(P##name) name __attribute__((weak, alias("P" #name)));
