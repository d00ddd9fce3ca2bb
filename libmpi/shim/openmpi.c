// What only libmpi.so.40 has, besides the objects that the build makes from the table of constants.
#include "shim.h"

const enum gompi_family gompi_own_family = GOMPI_OPEN_MPI;

#define COPY_PARAMS (void *object, int keyval, void *extra, void *value, void **copy, int *flag)
#define ATTRIBUTE_CALLBACKS(prefix)                                           \
  int prefix##_DUP_FN COPY_PARAMS { return *copy = value, *flag = 1, 0; } \
  int prefix##_NULL_COPY_FN COPY_PARAMS { return *flag = 0; }             \
  int prefix##_NULL_DELETE_FN(void *object, int keyval, void *value, void *extra) { return 0; }

ATTRIBUTE_CALLBACKS(OMPI_C_MPI)
ATTRIBUTE_CALLBACKS(OMPI_C_MPI_COMM)
ATTRIBUTE_CALLBACKS(OMPI_C_MPI_TYPE)
ATTRIBUTE_CALLBACKS(OMPI_C_MPI_WIN)

// Datatypes that mpi.h names and the core lacks, so that a call refuses them.
_Alignas(16) char ompi_mpi_2cplex[512], ompi_mpi_2dblcplex[512], ompi_mpi_c_short_float_complex[512], ompi_mpi_cxx_sfltcplex[512];

// Open MPI's C++ library refers to these, in functions that the core refuses.
_Alignas(16) char ompi_errcodes_intern[128], ompi_registered_datareps[64];
int ompi_errcode_intern_lastused;
