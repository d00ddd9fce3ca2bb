// What the shim and the core agree on. Package abi has the same layouts and numbers.
#ifndef GOMPI_CORE_H
#define GOMPI_CORE_H

#include <stdint.h>

// Any argument: each takes a register or a stack slot of this size. The core drops the upper half of an int.
typedef long word;

// The binary interfaces.
enum gompi_family { GOMPI_MPICH, GOMPI_OPEN_MPI, GOMPI_STANDARD };

// Marks the number of a function that Fortran has called.
enum { GOMPI_FORTRAN = 1 << 15 };

// A program's error handler, in one of three styles, for the shim to call: it may throw or longjmp, which cannot cross Go.
struct gompi_raised {
  void (*handler)(word *object, int *code, ...);
  void (*cxx_proxy)(int kind, word *object, int *code, void (*handler)(word *, int *, ...));
  void (*with_state)(word object, int code, void *state);
  void *state;
  word object;
  int kind, code;
};

// Answers that the core keeps ready for the shim.
enum { GOMPI_KNOWN_COMMS = 1024 };
struct gompi_known {
  word handle_mask; // the bits of a word that a handle fills
  int initialized, finalized;
  struct gompi_known_comm {
    word handle;
    int rank, size;
  } comms[GOMPI_KNOWN_COMMS]; // at (handle ^ handle >> 9) % GOMPI_KNOWN_COMMS
};

#endif
