// The suite checks each function against the standard, so it must pass on any MPI.
// Arguments choose tests by name. It needs two to MAX_RANKS ranks. With -DLARGE it calls the large-count forms.
// With ONE_THREAD in its environment it does not ask for threads, which lets a library take other paths.
// It is built for each interface. Open MPI's mpi.h has MPI_VERSION 3, and lacks most of what came later.
#define OMPI_OMIT_MPI1_COMPAT_DECLS 0
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if defined(OPEN_MPI) && OMPI_MAJOR_VERSION < 5
#define OPEN_MPI_4
#include "openmpi4.h"
#endif

#ifdef LARGE
#define F(name) MPI_##name##_c
typedef MPI_Count Count;
typedef MPI_Aint Displ;
typedef MPI_Count Bytes;
#else
#define F(name) MPI_##name
typedef int Count;
typedef int Displ;
typedef MPI_Aint Bytes;
#endif

enum { MAX_RANKS = 8 };
#define WORLD MPI_COMM_WORLD

extern int rank, size, left, right, is_gompi, has_threads;
extern char *program;

// Does the part of a rank that a test has spawned, and returns whether this is one.
int serve_parent(char **argv);

#define CHECK(condition) ((condition) ? (void)0 : failed(__FILE__, __LINE__, #condition))
void failed(const char *file, int line, const char *condition);

// FAILS needs a handler that returns.
#define FAILS(class, call) CHECK(class_of(call) == (class))
int class_of(int code);

// Defines a test, which main runs on every rank.
#define TEST(name)                                                                     \
  static void name(void);                                                              \
  __attribute__((constructor)) static void add_##name(void) { add_test(#name, name); } \
  static void name(void)
void add_test(const char *name, void (*run)(void));
