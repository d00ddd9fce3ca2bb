//go:build cuda

package driver

/*
#include <cuda.h>
#include <stdlib.h>

static CUresult load(CUmodule *module, const char *ptx, char *log, size_t room) {
	CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
	void *values[] = {log, (void *)room};
	return cuModuleLoadDataEx(module, ptx, 2, options, values);
}

static CUresult launch(CUfunction f, const unsigned *g, void *stream, cuuint64_t *words, int count) {
	void *parameters[count + 1];
	for (int i = 0; i < count; i++) parameters[i] = &words[i];
	return cuLaunchKernel(f, g[0], g[1], g[2], g[3], g[4], g[5], g[6], stream, parameters, NULL);
}
*/
import "C"

import (
	"fmt"
	"strings"
	"sync"
	"unsafe"
)

type module struct {
	handle C.CUmodule

	mu      sync.Mutex
	kernels map[string]*function
}

type function struct {
	handle      C.CUfunction
	sharedBytes int // that it has been allowed
}

func (c *context) Load(ptx string) (Module, error) {
	var handle C.CUmodule
	var log [2048]C.char
	text := C.CString(ptx)
	defer C.free(unsafe.Pointer(text))
	_, err := c.own(
		func() error { return check(C.load(&handle, text, &log[0], C.size_t(len(log)-1))) },
		func() error { return check(C.cuModuleUnload(handle)) })
	if complaint := strings.TrimSpace(C.GoString(&log[0])); err != nil && complaint != "" {
		err = fmt.Errorf("%w: %s", err, complaint)
	}
	return &module{handle: handle, kernels: map[string]*function{}}, err
}

func (m *module) Launch(on Stream, l Launch, args ...uint64) error {
	geometry := [7]C.uint{6: C.uint(l.SharedBytes)}
	for axis := range 3 {
		geometry[axis], geometry[3+axis] = C.uint(l.Blocks[axis]), C.uint(l.Threads[axis])
	}
	s := on.(*stream)
	return s.do(func() error {
		handle, err := m.function(l.Kernel, l.SharedBytes)
		if err != nil {
			return err
		}
		words := (*C.cuuint64_t)(unsafe.Pointer(unsafe.SliceData(args)))
		return check(C.launch(handle, &geometry[0], unsafe.Pointer(s.handle.C()), words, C.int(len(args))))
	})
}

func (m *module) function(name string, sharedBytes int) (C.CUfunction, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	f := m.kernels[name]
	if f == nil {
		f = &function{}
		text := C.CString(name)
		defer C.free(unsafe.Pointer(text))
		if err := check(C.cuModuleGetFunction(&f.handle, m.handle, text)); err != nil {
			return nil, err
		}
		m.kernels[name] = f
	}
	if sharedBytes > f.sharedBytes {
		if err := check(C.cuFuncSetAttribute(f.handle, C.CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, C.int(sharedBytes))); err != nil {
			return nil, fmt.Errorf("allowing %d bytes of shared memory: %w", sharedBytes, explain(err))
		}
		f.sharedBytes = sharedBytes
	}
	return f.handle, nil
}
