// The shim is all that a program loads until its first MPI call, so it can be
// preloaded under shells and interpreters without starting Go's runtime there.
//
// Each interface's library is a copy of it, with that interface's data. Where several are
// loaded, the loader binds them all to the first one's gompi_call, gompi_known and gompi_family.
#define _GNU_SOURCE
#include "../core.h"

extern const struct gompi_known *gompi_known;
int gompi_call(int function, word *args);
// Returns the interface that the process uses. *certain is false while nothing shows it.
enum gompi_family gompi_family(int *certain);

#pragma GCC visibility push(hidden)
extern const uint32_t gompi_checksum;
extern const enum gompi_family gompi_own_family;

// Returns the path of a file in the shim's directory, in memory from malloc.
char *gompi_beside(const char *name);
_Noreturn void gompi_die(const char *what, const char *why);

// These two surround the start of Go's runtime.
void gompi_shelter_signals(void);
void gompi_restore_signals(void);
#pragma GCC visibility pop

#define CALL(function, ...) gompi_call(function, (word[]){__VA_ARGS__})

// MPI_X is a weak alias of PMPI_X, so that a profiler can stand between the two.
#define ALIAS(target, name) extern __typeof__(target) name __attribute__((weak, alias(#target)));
#define PROFILED(name) ALIAS(P##name, name)
// A Fortran procedure is defined as pmpi_x_ alone. The build gives it its other names.

// Declares next, the function that the enclosing one stands in front of.
#define NEXT(name)                       \
  static __typeof__(name) *_Atomic next; \
  if (!next) next = dlsym(RTLD_NEXT, #name)
