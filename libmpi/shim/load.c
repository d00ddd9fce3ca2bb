// Loads the core, and keeps Go's runtime safe from what C programs do: fork and handle signals.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "shim.h"

static const struct gompi_known before_loading;
const struct gompi_known *gompi_known = &before_loading;

typedef int core_call(int function, struct gompi_frame *frame);
static core_call load_then_call;
static core_call *_Atomic enter = load_then_call;

static _Noreturn void die(const char *what, const char *why) {
  fprintf(stderr, "gompi: %s: %s\n", what, why);
  _exit(1);
}

static int refuse(int function, struct gompi_frame *frame) {
  (void)function, (void)frame;
  die("a forked child of a rank has called MPI", "only the rank's own process may");
}

// A child has none of Go's threads. It sees MPI as finalized, so that its exit handlers leave MPI alone.
static void forked(void) {
  static const struct gompi_known ended = {.initialized = 1, .finalized = 1};
  if (gompi_known->initialized) gompi_known = &ended;
  enter = refuse;
}

// The shim's directory is noted at once, since the program may later change its own.
static char core_path[PATH_MAX + sizeof "libgompi.so"];

__attribute__((constructor)) static void find_core(void) {
  Dl_info shim;
  if (*core_path) return;
  char *name = dladdr(core_path, &shim) && realpath(shim.dli_fname, core_path) ? strrchr(core_path, '/') + 1 : core_path;
  strcpy(name, "libgompi.so");
}

// gompirun sees only what a program links directly, not what a script or another library brings in.
static void refuse_other_abis(void) {
  if (dlopen("libmpi.so.40", RTLD_LAZY | RTLD_NOLOAD))
    die("the program needs Open MPI (libmpi.so.40), but gompi stands in for MPICH", "build it and its libraries with MPICH");
  if (dlopen("libmpi_abi.so.1", RTLD_LAZY | RTLD_NOLOAD))
    die("the program needs the standard ABI (libmpi_abi.so.1), but gompi has MPICH's", "build it with MPICH's plain mpicc");
}

static void load(void) {
  refuse_other_abis();
  find_core();
  void *core = dlopen(core_path, RTLD_NOW);
  if (!core) die("libgompi.so must lie beside libmpich.so.12 and libmpi.so.12", dlerror());
  const struct gompi_known *(*open)(uint32_t) = dlsym(core, "gompiOpen");
  const struct gompi_known *known = open ? open(gompi_checksum) : NULL;
  if (!known) die(core_path, "it is from another build than the files beside it: run make libmpi");
  gompi_known = known;
  // Standard output is a pipe to gompirun. What was printed must not be lost if the job is ended.
  fflush(stdout);
  setlinebuf(stdout);
  pthread_atfork(NULL, NULL, forked);
  enter = dlsym(core, "gompiCall");
}

static int load_then_call(int function, struct gompi_frame *frame) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, load);
  return enter(function, frame);
}

int gompi_call(int function, struct gompi_frame *frame) {
  int result = enter(function, frame);
  if (frame->with_state) frame->with_state(frame->object, frame->code, frame->state);
  else if (frame->cxx_proxy) frame->cxx_proxy(frame->kind, &frame->object, &frame->code, frame->handler);
  else if (frame->handler) frame->handler(&frame->object, &frame->code);
  return result;
}

// A signal handler must not run on a goroutine's small stack. Go adds SA_ONSTACK
// to those that it finds when it is loaded, and the following add it to later ones.

#define NEXT(name)                            \
  static __typeof__(name) *_Atomic next;      \
  if (!next) next = dlsym(RTLD_NEXT, #name)

int sigaction(int number, const struct sigaction *action, struct sigaction *old) {
  NEXT(sigaction);
  if (!action || gompi_known == &before_loading) return next(number, action, old);
  struct sigaction on_stack = *action;
  on_stack.sa_flags |= SA_ONSTACK;
  return next(number, &on_stack, old);
}

static sighandler_t move_to_signal_stack(int number, sighandler_t old) {
  struct sigaction action;
  if (old != SIG_ERR && gompi_known != &before_loading && sigaction(number, NULL, &action) == 0) sigaction(number, &action, NULL);
  return old;
}

sighandler_t signal(int number, sighandler_t handler) {
  NEXT(signal);
  return move_to_signal_stack(number, next(number, handler));
}

// This is signal in a program compiled as strict ISO C.
sighandler_t __sysv_signal(int number, sighandler_t handler) {
  NEXT(__sysv_signal);
  return move_to_signal_stack(number, next(number, handler));
}
