//go:build linux

package main

/*
#cgo LDFLAGS: -Wl,--wrap=pthread_create -Wl,--wrap=free -Wl,--wrap=pthread_attr_init
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include "core.h"

extern char **environ;
void gompi_reduce_wide(int kind, int op, const void *in, void *inout, long count);

static struct gompi_known *known(void) {
  static struct gompi_known answers;
  return &answers;
}

// Every function that the library calls takes only integers and pointers, so one signature serves for all.
static uintptr_t call(uintptr_t function, uintptr_t *a) {
  return ((uintptr_t (*)(uintptr_t, ...))function)(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]);
}

static char ***environment(void) { return &environ; }
static FILE *standard_output(void) { return stdout; }
static uintptr_t calloc_address(void) { return (uintptr_t)calloc; }
static uintptr_t memalign_address(void) { return (uintptr_t)posix_memalign; }

void __real_free(void *);
static uintptr_t free_address(void) { return (uintptr_t)__real_free; }
*/
import "C"

import (
	"time"
	"unsafe"

	"github.com/gompirun/gompi/libmpi/internal/abi"
)

// Each of these fails to compile unless the two languages agree on a size.
var (
	_ [C.sizeof_struct_gompi_raised]byte   = [unsafe.Sizeof(abi.Raised{})]byte{}
	_ [C.sizeof_struct_gompi_recorded]byte = [unsafe.Sizeof(abi.Recorded{})]byte{}
	_ [C.sizeof_struct_gompi_known]byte    = [unsafe.Sizeof(abi.Known{})]byte{}
)

func init() {
	abi.Attach(abi.Host{
		Call: func(function uintptr, args [8]uintptr) uintptr {
			return uintptr(C.call(C.uintptr_t(function), (*C.uintptr_t)(unsafe.Pointer(&args))))
		},
		Flush:      flush,
		Calloc:     uintptr(C.calloc_address()),
		Memalign:   uintptr(C.memalign_address()),
		Free:       uintptr(C.free_address()),
		ThreadID:   uintptr(C.pthread_self),
		ReduceWide: uintptr(C.gompi_reduce_wide),
		Environ:    unsafe.Pointer(C.environment()),
		Known:      (*abi.Known)(unsafe.Pointer(C.known())),
	})
}

// flush waits only so long for streams other than stdout: a thread that is blocked in a read holds its stream's lock.
func flush() {
	C.fflush(C.standard_output())
	flushed := make(chan struct{})
	go func() { C.fflush(nil); close(flushed) }()
	select {
	case <-flushed:
	case <-time.After(2 * time.Second):
	}
}

// gompiOpen returns nil to a shim from another build. The shim may call it again until MPI has started.
//
//export gompiOpen
func gompiOpen(checksum C.uint32_t, family C.int, findSymbol C.uintptr_t) *C.struct_gompi_known {
	if checksum != abi.Checksum {
		return nil
	}
	abi.Choose(abi.Family(family), uintptr(findSymbol))
	return C.known()
}

//export gompiCall
func gompiCall(function C.int, args *C.word, raised *C.struct_gompi_raised) C.int {
	return C.int(abi.Call(int(function), (*abi.Args)(unsafe.Pointer(args)), (*abi.Raised)(unsafe.Pointer(raised))))
}

var atExit = abi.Exit

//export gompiExit
func gompiExit() { atExit() }
