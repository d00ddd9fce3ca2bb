// Leaves signals to the program, and keeps its handlers safe on Go's stacks.
#include "shim.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

// Go takes these over as it starts. With the program's own handlers back, a wild
// buffer is the program's own fault. GOTRACEBACK keeps Go's, to debug the library.
static const int taken[] = {SIGSEGV, SIGBUS, SIGFPE, SIGURG};
static struct sigaction programs[sizeof taken / sizeof *taken];
static sigset_t programs_mask;
static _Atomic int go_runs;

// Go's threads inherit a mask that blocks everything, so the program's signals go to its own threads.
void gompi_shelter_signals(void) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &programs_mask);
  for (unsigned i = 0; i < sizeof taken / sizeof *taken; i++) sigaction(taken[i], NULL, &programs[i]);
}

void gompi_restore_signals(void) {
  go_runs = 1;
  for (unsigned i = 0; i < sizeof taken / sizeof *taken && !getenv("GOTRACEBACK"); i++) {
    programs[i].sa_flags |= SA_ONSTACK;
    sigaction(taken[i], &programs[i], NULL);
  }
  pthread_sigmask(SIG_SETMASK, &programs_mask, NULL);
}

// A signal handler must not run on a goroutine's small stack. Go adds SA_ONSTACK
// to those that it finds when it is loaded, and the following add it to later ones.

int sigaction(int number, const struct sigaction *action, struct sigaction *old) {
  NEXT(sigaction);
  if (!action || !go_runs) return next(number, action, old);
  struct sigaction on_stack = *action;
  on_stack.sa_flags |= SA_ONSTACK;
  return next(number, &on_stack, old);
}

static sighandler_t move_to_signal_stack(int number, sighandler_t old) {
  struct sigaction action;
  if (old != SIG_ERR && go_runs && sigaction(number, NULL, &action) == 0) sigaction(number, &action, NULL);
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
