//go:build cgo

// Makes Go's threads modest guests in a C process. The linker sends Go's own calls of these three functions here.
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

int __real_pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
void __real_free(void *);
int __real_pthread_attr_init(pthread_attr_t *);

// Go's runtime creates a thread to start on, and from that its monitor.
enum { MONITOR = 1 };

static atomic_int created;
static _Thread_local int starting __attribute__((tls_model("initial-exec")));
static void *(*_Atomic enter_go)(void *);

static void *start(void *argument) {
  starting = 1;
  return enter_go(argument);
}

// A new thread's first act is to free the few bytes that describe it, for which malloc would reserve it an arena of 64 MiB.
void __wrap_free(void *memory) {
  if (starting) starting = 0;
  else __real_free(memory);
}

int __wrap_pthread_create(pthread_t *thread, pthread_attr_t *attributes, void *(*run)(void *), void *argument) {
  int number = created++;
  if (number == 0) return __real_pthread_create(thread, attributes, run, argument);
  enter_go = run;
  int error = __real_pthread_create(thread, attributes, start, argument);
  // The monitor wakes whenever a call enters Go. A batch thread waits for a core, and does not take the program's.
  if (!error && number == MONITOR) pthread_setschedparam(*thread, SCHED_BATCH, &(struct sched_param){0});
  return error;
}

// A thread's stack would be as large as ulimit -s, which Fortran programs set to gigabytes. Goroutines have their own.
int __wrap_pthread_attr_init(pthread_attr_t *attributes) {
  int error = __real_pthread_attr_init(attributes);
  return error ? error : pthread_attr_setstacksize(attributes, 2 << 20);
}
