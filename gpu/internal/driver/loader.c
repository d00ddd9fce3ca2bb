//go:build cuda

// Defines every driver function that gorgonia.org/cu and this package refer to,
// as a forwarder into a libcuda that is loaded at first use. So the program does
// not link libcuda, and starts on machines without it.

#include <dlfcn.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>

enum { SUCCESS = 0, NOT_INITIALIZED = 3, NOT_FOUND = 500 };

static void *library;
static int status = NOT_INITIALIZED;
static char problem[512];

static void load(void) {
	library = dlopen("libcuda.so.1", RTLD_NOW);
	int (*init)(unsigned) = library ? dlsym(library, "cuInit") : NULL;
	if (!init) {
		snprintf(problem, sizeof problem, "%s", dlerror());
		return;
	}
	status = init(0);
}

// Returns the result of cuInit, and sets why to a reason if there is no driver at all.
int gompi_load_driver(const char **why) {
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	pthread_once(&once, load);
	*why = problem;
	return status;
}

// Hidden, so that cuBLAS binds to the driver and not to these.
#pragma GCC visibility push(hidden)

// Package cu calls this as it starts, and ends the process if it fails.
int cuInit(unsigned flags) { return SUCCESS; }

// On amd64 and arm64 a caller may pass more arguments than the callee takes, and
// floats travel apart from words, so one signature forwards every function.
typedef uintptr_t word;
#define PARAMETERS word a, word b, word c, word d, word e, word f, word g, word h, word i, word j, word k, double x, double y
typedef int (*function)(PARAMETERS);

static int resolve(const char *name, _Atomic(function) *target) {
	const char *why;
	int result = gompi_load_driver(&why);
	if (result != SUCCESS) return result;
	return (*target = dlsym(library, name)) ? SUCCESS : NOT_FOUND;
}

#define FORWARD(name)                                                              \
	int name(PARAMETERS) {                                                         \
		static _Atomic(function) target;                                           \
		int result = target ? SUCCESS : resolve(#name, &target);                   \
		return result ? result : target(a, b, c, d, e, f, g, h, i, j, k, x, y);    \
	}

#include "functions.h"
