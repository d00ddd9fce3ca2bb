// The functions that never need a trip into Go, in C and in Fortran.
#include "shim.h"

#include <stddef.h>
#include <time.h>

#define DEFINE(type, name, params, result) \
  type P##name params { return result; }   \
  PROFILED(name)

DEFINE(int, MPI_Initialized, (int *flag), (*flag = gompi_known->initialized, 0))
DEFINE(int, MPI_Finalized, (int *flag), (*flag = gompi_known->finalized, 0))

static int abi_version(int *major, int *minor) {
  int certain, standard = gompi_family(&certain) == GOMPI_STANDARD;
  *major = standard ? 1 : -1, *minor = standard ? 0 : -1;
  return 0;
}

DEFINE(int, MPI_Abi_get_version, (int *major, int *minor), abi_version(major, minor))

static double seconds(int (*read)(clockid_t, struct timespec *)) {
  struct timespec t;
  read(CLOCK_MONOTONIC, &t);
  return t.tv_sec + t.tv_nsec * 1e-9;
}

DEFINE(double, MPI_Wtime, (void), seconds(clock_gettime))
DEFINE(double, MPI_Wtick, (void), seconds(clock_getres))
DEFINE(int, MPI_Pcontrol, (int level, ...), 0) // the standard leaves it to profilers

DEFINE(int, MPI_Get_address, (word location, word *address), (*address = location, 0))
DEFINE(int, MPI_Address, (word location, word *address), (*address = location, 0))
DEFINE(word, MPI_Aint_add, (word base, word offset), base + offset)
DEFINE(word, MPI_Aint_diff, (word a, word b), a - b)

#define FUNCTION(type, name, params, result) type p##name##_ params { return result; }
#define SUBROUTINE(name, params, effect) void p##name##_ params { effect; }

// Fortran's MPI_BOTTOM is a variable, in one of these common blocks.
extern int mpipriv1_ __attribute__((weak)), mpi_fortran_bottom_ __attribute__((weak));
static word address_of(int *location) { return location == &mpipriv1_ || location == &mpi_fortran_bottom_ ? 0 : (word)location; }

SUBROUTINE(mpi_initialized, (int *flag, int *error), *error = PMPI_Initialized(flag))
SUBROUTINE(mpi_finalized, (int *flag, int *error), *error = PMPI_Finalized(flag))
SUBROUTINE(mpi_abi_get_version, (int *major, int *minor, int *error), *error = abi_version(major, minor))
SUBROUTINE(mpi_get_address, (int *location, word *address, int *error), (*address = address_of(location), *error = 0))
SUBROUTINE(mpi_address, (int *location, int *address, int *error), (*address = address_of(location), *error = 0))
SUBROUTINE(mpi_pcontrol, (int *level), )
SUBROUTINE(mpi_f_sync_reg, (void *buffer), ) // the call itself keeps the compiler from caching the buffer
FUNCTION(double, mpi_wtime, (void), seconds(clock_gettime))
FUNCTION(double, mpi_wtick, (void), seconds(clock_getres))
FUNCTION(word, mpi_aint_add, (word *base, word *offset), *base + *offset)
FUNCTION(word, mpi_aint_diff, (word *a, word *b), *a - *b)

// Open MPI's older modules call the functions in this form.
SUBROUTINE(mpi_wtime_f90, (double *time), *time = seconds(clock_gettime))
SUBROUTINE(mpi_wtick_f90, (double *tick), *tick = seconds(clock_getres))
SUBROUTINE(mpi_aint_add_f90, (word *base, word *offset, word *sum), *sum = *base + *offset)
SUBROUTINE(mpi_aint_diff_f90, (word *a, word *b, word *difference), *difference = *a - *b)

// Fortran's predefined callbacks for attributes.
#define COPY_PARAMS(type) (int *object, int *keyval, type *extra, type *value, type *copy, int *flag, int *error)
#define ATTRIBUTE_CALLBACKS(prefix, type)                                                   \
  SUBROUTINE(prefix##_dup_fn, COPY_PARAMS(type), (*copy = *value, *flag = 1, *error = 0)) \
  SUBROUTINE(prefix##_null_copy_fn, COPY_PARAMS(type), (*flag = 0, *error = 0))           \
  SUBROUTINE(prefix##_null_delete_fn, (int *object, int *keyval, type *value, type *extra, int *error), *error = 0)

ATTRIBUTE_CALLBACKS(mpi, int)
ATTRIBUTE_CALLBACKS(mpi_comm, word)
ATTRIBUTE_CALLBACKS(mpi_type, word)
ATTRIBUTE_CALLBACKS(mpi_win, word)

// The core knows this one by its address, and never calls it.
SUBROUTINE(mpi_conversion_fn_null, (void), )

// MPI_SIZEOF is a procedure for each type and rank of its first argument, under Open MPI's names.
#define SIZEOF_RANK(type, rank) ALIAS(pmpi_sizeof_##type##_scalar_, pmpi_sizeof_##type##_r##rank##_)
#define SIZEOF_RANKS(type, a, b, c, d, e) SIZEOF_RANK(type, a) SIZEOF_RANK(type, b) SIZEOF_RANK(type, c) SIZEOF_RANK(type, d) SIZEOF_RANK(type, e)
#define SIZEOF(type, bytes)                                                                           \
  SUBROUTINE(mpi_sizeof_##type##_scalar, (void *x, int *size, int *error), (*size = bytes, *error = 0)) \
  SIZEOF_RANKS(type, 1, 2, 3, 4, 5) SIZEOF_RANKS(type, 6, 7, 8, 9, 10) SIZEOF_RANKS(type, 11, 12, 13, 14, 15)

SIZEOF(character, 1) SIZEOF(logical, 4)
SIZEOF(int8, 1) SIZEOF(int16, 2) SIZEOF(int32, 4) SIZEOF(int64, 8)
SIZEOF(real32, 4) SIZEOF(real64, 8) SIZEOF(real128, 16)
SIZEOF(complex32, 8) SIZEOF(complex64, 16) SIZEOF(complex128, 32)

// The core points these at the statuses of the interface in use.
int *MPI_F_STATUS_IGNORE, *MPI_F_STATUSES_IGNORE, *MPI_F08_STATUS_IGNORE, *MPI_F08_STATUSES_IGNORE;
