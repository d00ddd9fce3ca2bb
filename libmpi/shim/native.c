// The functions that need no trip into Go, and the ABI's data symbols.
#include <stddef.h>
#include <time.h>

#include "shim.h"

#define DEFINE(type, name, params, result) \
  type P##name params { return result; }   \
  ALIAS(name)

static const struct gompi_known_comm *known(int comm) {
  const struct gompi_known_comm *entry = &gompi_known->comms[(unsigned)comm % GOMPI_KNOWN_COMMS];
  return comm && entry->handle == comm ? entry : NULL;
}

DEFINE(int, MPI_Comm_rank, (int comm, int *rank), known(comm) && rank ? (*rank = known(comm)->rank, 0) : gompi_ask_MPI_Comm_rank(comm, rank))
DEFINE(int, MPI_Comm_size, (int comm, int *size), known(comm) && size ? (*size = known(comm)->size, 0) : gompi_ask_MPI_Comm_size(comm, size))
DEFINE(int, MPI_Initialized, (int *flag), (*flag = gompi_known->initialized, 0))
DEFINE(int, MPI_Finalized, (int *flag), (*flag = gompi_known->finalized, 0))

static double seconds(int (*read)(clockid_t, struct timespec *)) {
  struct timespec t;
  read(CLOCK_MONOTONIC, &t);
  return t.tv_sec + t.tv_nsec * 1e-9;
}

DEFINE(double, MPI_Wtime, (void), seconds(clock_gettime))
DEFINE(double, MPI_Wtick, (void), seconds(clock_getres))
DEFINE(int, MPI_Pcontrol, (int level, ...), 0) // the standard leaves it to profilers

DEFINE(int, MPI_Get_address, (const void *location, long *address), (*address = (long)location, 0))
DEFINE(int, MPI_Address, (const void *location, long *address), (*address = (long)location, 0))
DEFINE(long, MPI_Aint_add, (long base, long offset), base + offset)
DEFINE(long, MPI_Aint_diff, (long a, long b), a - b)

DEFINE(int, MPIX_Query_cuda_support, (void), 0)
DEFINE(int, MPIX_Query_hip_support, (void), 0)
DEFINE(int, MPIX_Query_ze_support, (void), 0)

int MPIR_Dup_fn(int object, int keyval, void *extra, void *value, void **copy, int *flag) {
  *copy = value;
  *flag = 1;
  return 0;
}

// A handle is the same number in every language.
#define CONVERSIONS(kind, type)                            \
  DEFINE(int, MPI_##kind##_c2f, (type handle), handle)     \
  DEFINE(type, MPI_##kind##_f2c, (int handle), handle)     \
  DEFINE(int, MPI_##kind##_toint, (type handle), handle)   \
  DEFINE(type, MPI_##kind##_fromint, (int handle), handle)

CONVERSIONS(Comm, int)
CONVERSIONS(Errhandler, int)
CONVERSIONS(File, intptr_t)
CONVERSIONS(Group, int)
CONVERSIONS(Info, int)
CONVERSIONS(Message, int)
CONVERSIONS(Op, int)
CONVERSIONS(Request, int)
CONVERSIONS(Session, int)
CONVERSIONS(Type, int)
CONVERSIONS(Win, int)

// MPICH's Fortran library recognises these by their addresses, and fills some of them in.
int MPIR_F08_MPI_BOTTOM, MPIR_F08_MPI_IN_PLACE;
int MPIR_F08_MPI_STATUS_IGNORE_OBJ[5], MPIR_F08_MPI_STATUSES_IGNORE_OBJ[5];
int *MPI_F08_STATUS_IGNORE = MPIR_F08_MPI_STATUS_IGNORE_OBJ, *MPI_F08_STATUSES_IGNORE = MPIR_F08_MPI_STATUSES_IGNORE_OBJ;
int *MPI_F_STATUS_IGNORE, *MPI_F_STATUSES_IGNORE, *MPIR_C_MPI_UNWEIGHTED, *MPIR_C_MPI_WEIGHTS_EMPTY;
int MPIR_fortran_true = 1, MPIR_fortran_false;

static int sentinels[3];
int *const MPI_UNWEIGHTED = &sentinels[0], *const MPI_WEIGHTS_EMPTY = &sentinels[1], *const MPI_T_PVAR_ALL_HANDLES = &sentinels[2];

// mpichversion prints these.
const char MPII_Version_string[] = "gompi", MPII_Version_device[] = "gompi", MPII_Version_ABI[] = "12", MPII_Version_date[] = "",
           MPII_Version_configure[] = "", MPII_Version_custom[] = "", MPII_Version_CC[] = "", MPII_Version_CXX[] = "",
           MPII_Version_F77[] = "", MPII_Version_FC[] = "";
