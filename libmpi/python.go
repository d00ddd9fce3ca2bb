//go:build linux

package main

// #include <stdint.h>
import "C"

import "github.com/gompirun/gompi/libmpi/internal/python"

// gompiPython answers a request of the Python package. The caller frees the reply.
//
//export gompiPython
func gompiPython(version C.int, name, request *C.char) *C.char {
	return C.CString(string(python.Call(int(version), C.GoString(name), []byte(C.GoString(request)))))
}

// gompiPythonReady has a door of its own, since it is called for every tensor in every step.
//
//export gompiPythonReady
func gompiPythonReady(trainer, index C.int, gradient C.uintptr_t) {
	python.Ready(int(trainer), int(index), uintptr(gradient))
}
