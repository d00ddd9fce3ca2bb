/* Facets for C and C++ programs that run under gompirun. docs/c-programs.md describes them.
 *
 * The functions are looked up at run time, so a program links against MPICH as usual.
 * On MPICH itself they raise MPI_ERR_UNSUPPORTED_OPERATION. */
#ifndef GOMPI_H
#define GOMPI_H

#include <dlfcn.h>
#include <mpi.h>
#include <string.h>

/* For MPI_Comm_split_type: a communicator for each facet. */
#define GOMPI_COMM_TYPE_FACET 1000

#define GOMPI_FUNCTION_(name, params, args)                                    \
  static inline int name params {                                              \
    void *symbol = dlsym(dlopen(NULL, RTLD_LAZY), #name);                      \
    int(*function) params;                                                     \
    if (!symbol) {                                                             \
      MPI_Comm_call_errhandler(MPI_COMM_WORLD, MPI_ERR_UNSUPPORTED_OPERATION); \
      return MPI_ERR_UNSUPPORTED_OPERATION;                                    \
    }                                                                          \
    memcpy(&function, &symbol, sizeof function);                               \
    return function args;                                                      \
  }

/* Gets a port that the job file names, or "all": a communicator over every rank
 * of its facets, facet by facet. It involves no other rank. */
GOMPI_FUNCTION_(GOMPI_Port, (const char *name, MPI_Comm *port), (name, port))

/* Gets the port's number for the caller's facet, from 0. */
GOMPI_FUNCTION_(GOMPI_Facet, (MPI_Comm port, int *facet), (port, facet))

/* Gets the number of facets on the port. */
GOMPI_FUNCTION_(GOMPI_Facet_count, (MPI_Comm port, int *count), (port, count))

/* Gets the number of ranks in one of them. */
GOMPI_FUNCTION_(GOMPI_Facet_size, (MPI_Comm port, int facet, int *size), (port, facet, size))

/* Gets the port's number for a rank of a facet. */
GOMPI_FUNCTION_(GOMPI_Port_rank, (MPI_Comm port, int facet, int rank, int *port_rank), (port, facet, rank, port_rank))

/* Makes an intercommunicator to another facet. All ranks of the two call it, each naming the other facet. */
GOMPI_FUNCTION_(GOMPI_Intercomm, (MPI_Comm port, int facet, MPI_Comm *intercomm), (port, facet, intercomm))

/* Waits until an optional facet joins, and gets an intercommunicator between it and port "all".
 * On the optional facet it gets the other end, at once. */
GOMPI_FUNCTION_(GOMPI_Next_facet, (MPI_Comm *intercomm), (intercomm))

#undef GOMPI_FUNCTION_

#endif
