//go:build cuda

package driver

/*
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>

typedef int (*gemm_function)(void *, int, int, int, int, int, const void *, uint64_t, int, uint64_t, int, const void *, uint64_t, int);

typedef struct {
	void *handle;
	int (*destroy)(void *);
	int (*set_stream)(void *, void *);
	gemm_function dgemm, sgemm;
} cublas;

// Returns -1 if there is no such library, or else the status of cublasCreate.
static int cublas_open(cublas *c, const char *name) {
	void *library = dlopen(name, RTLD_NOW);
	if (!library) return -1;
	int (*create)(void **) = dlsym(library, "cublasCreate_v2");
	c->destroy = dlsym(library, "cublasDestroy_v2");
	c->set_stream = dlsym(library, "cublasSetStream_v2");
	c->dgemm = dlsym(library, "cublasDgemm_v2");
	c->sgemm = dlsym(library, "cublasSgemm_v2");
	return create && c->destroy && c->set_stream && c->dgemm && c->sgemm ? create(&c->handle) : -1;
}

static int cublas_close(cublas c) { return c.destroy(c.handle); }

// cuBLAS is column-major, so it is asked for the transpose: C' = op(B)' * op(A)'.
static int cublas_gemm(cublas c, void *stream, _Bool isDouble, _Bool tA, _Bool tB, int m, int n, int k,
		double alpha, uint64_t a, int lda, uint64_t b, int ldb, double beta, uint64_t out, int ldc) {
	int status = c.set_stream(c.handle, stream);
	if (status) return status;
	if (isDouble) return c.dgemm(c.handle, tB, tA, n, m, k, &alpha, b, ldb, a, lda, &beta, out, ldc);
	float alpha32 = alpha, beta32 = beta;
	return c.sgemm(c.handle, tB, tA, n, m, k, &alpha32, b, ldb, a, lda, &beta32, out, ldc);
}
*/
import "C"

import (
	"fmt"
	"sync"
	"unsafe"
)

func cublasError(status C.int) error {
	if status == 0 {
		return nil
	}
	return fmt.Errorf("%w with status %d", ErrCuBLAS, status)
}

func openCuBLAS(library *C.cublas) error {
	err := ErrNoCuBLAS
	for _, folder := range []string{"", "/usr/local/cuda/lib64/"} {
		for _, file := range []string{"libcublas.so.13", "libcublas.so.12"} {
			name := C.CString(folder + file)
			status := C.cublas_open(library, name)
			C.free(unsafe.Pointer(name))
			if status == 0 {
				return nil
			}
			if status > 0 {
				err = fmt.Errorf("starting %s: %w", folder+file, cublasError(status))
			}
		}
	}
	return err
}

func (c *context) CuBLAS() (func(Stream, Gemm) error, error) {
	var library C.cublas
	if _, err := c.own(
		func() error { return openCuBLAS(&library) },
		func() error { return cublasError(C.cublas_close(library)) },
	); err != nil {
		return nil, err
	}
	var mu sync.Mutex // the handle has one current stream
	return func(on Stream, g Gemm) error {
		mu.Lock()
		defer mu.Unlock()
		s := on.(*stream)
		return s.do(func() error {
			return cublasError(C.cublas_gemm(library, unsafe.Pointer(s.handle.C()), C._Bool(g.Double), C._Bool(g.TransA), C._Bool(g.TransB),
				C.int(g.M), C.int(g.N), C.int(g.K), C.double(g.Alpha), C.uint64_t(g.A), C.int(g.LDA), C.uint64_t(g.B), C.int(g.LDB),
				C.double(g.Beta), C.uint64_t(g.C), C.int(g.LDC)))
		})
	}, nil
}
