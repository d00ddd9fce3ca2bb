// The common blocks of mpif.h, for Open MPI and the standard interface. Only their addresses
// matter, and the loader complains if one is larger than in the Open MPI that a program was linked with.
#define COMMON(name, bytes) _Alignas(32) char mpi_fortran_##name##_[bytes];

COMMON(bottom, 4)
COMMON(in_place, 4)
COMMON(buffer_automatic, 4)
COMMON(argv_null, 1)
COMMON(argvs_null, 1)
COMMON(errcodes_ignore, 4)
COMMON(status_ignore, 8)
COMMON(statuses_ignore, 8)
COMMON(unweighted, 4)
COMMON(weights_empty, 4)
