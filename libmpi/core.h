// What the shim and the core agree on. Package abi has the same layouts.
#ifndef GOMPI_CORE_H
#define GOMPI_CORE_H

#include <stdint.h>

struct gompi_frame {
  long args[13];
  // A program's error handler, in one of three styles, for the shim to call: it may throw or longjmp, which cannot cross Go.
  void (*handler)(int *object, int *code, ...);
  void (*cxx_proxy)(int kind, int *object, int *code, void (*handler)(int *, int *, ...));
  void (*with_state)(int object, int code, void *state);
  void *state;
  int kind, object, code;
};

// Answers that the core keeps ready for the shim. A communicator is at the low bits of its handle.
enum { GOMPI_KNOWN_COMMS = 1024 };
struct gompi_known {
  int initialized, finalized;
  struct gompi_known_comm {
    int handle, rank, size;
  } comms[GOMPI_KNOWN_COMMS];
};

#endif
