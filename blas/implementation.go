package blas

import (
	"math/bits"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/gompirun/gompi/blas/internal/kernel"
)

// Implementation is gonum's BLAS with faster real level-3 routines and complex GEMM.
// Its zero value is ready to use, from any number of goroutines at once.
type Implementation struct {
	gonum.Implementation
}

var (
	_ blas.Float64    = Implementation{}
	_ blas.Float32    = Implementation{}
	_ blas.Complex128 = Implementation{}
	_ blas.Complex64  = Implementation{}
)

var (
	multiplier64 = &multiplier[float64]{Kernel: kernel.Float64[0]}
	multiplier32 = &multiplier[float32]{Kernel: kernel.Float32[0]}
)

// Kernel names the instruction set that the faster routines use on this processor:
// "avx512", "avx2", "neon" or "portable".
func Kernel() string { return multiplier64.Name }

// Dgemm computes
//
//	C = alpha·op(A)·op(B) + beta·C
//
// where op(A) is m×k, op(B) is k×n, C is m×n, and tA and tB say whether each op
// transposes. Matrices are row-major, with rows lda, ldb and ldc elements
// apart, and C must not overlap A or B.
//
// If alpha or k is zero, A and B are not read. If beta is zero, C is not read,
// so it may hold NaNs. The result does not depend on the number of threads.
// Invalid arguments panic with gonum's messages, before C is changed.
func (Implementation) Dgemm(tA, tB blas.Transpose, m, n, k int, alpha float64, a []float64, lda int, b []float64, ldb int, beta float64, c []float64, ldc int) {
	multiplier64.gemm(tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
}

// Sgemm is [Implementation.Dgemm] for float32.
func (Implementation) Sgemm(tA, tB blas.Transpose, m, n, k int, alpha float32, a []float32, lda int, b []float32, ldb int, beta float32, c []float32, ldc int) {
	multiplier32.gemm(tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
}

func (mu *multiplier[T]) gemm(tA, tB blas.Transpose, m, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int) {
	var p product[T] // filled in place: a literal is built aside and copied, which a small product notices
	p.m, p.n, p.k, p.alpha, p.beta = m, n, k, alpha, beta
	p.a.data, p.a.stride, p.a.transposed = a, lda, transposes(tA)
	p.b.data, p.b.stride, p.b.transposed = b, ldb, transposes(tB)
	p.c.data, p.c.stride = c, ldc
	p.validate()
	switch {
	case m == 0 || n == 0:
	case alpha == 0 || k == 0:
		p.scaleC()
	default:
		mu.multiply(&p)
	}
}

func transposes(t blas.Transpose) bool {
	if !isTranspose(t) {
		panic("blas: illegal transpose")
	}
	return t != blas.NoTrans
}

// validate is all that stands between the caller and assembly that checks nothing.
func (p *product[T]) validate() {
	switch {
	case p.m < 0:
		panic("blas: m < 0")
	case p.n < 0:
		panic("blas: n < 0")
	case p.k < 0:
		panic("blas: k < 0")
	case !p.a.strideFits(p.m, p.k):
		panic("blas: bad leading dimension of A")
	case !p.b.strideFits(p.k, p.n):
		panic("blas: bad leading dimension of B")
	case !p.c.strideFits(p.m, p.n):
		panic("blas: bad leading dimension of C")
	case p.m == 0 || p.n == 0:
	case !p.a.holds(p.m, p.k):
		panic("blas: insufficient length of a")
	case !p.b.holds(p.k, p.n):
		panic("blas: insufficient length of b")
	case !p.c.holds(p.m, p.n):
		panic("blas: insufficient length of c")
	}
}

// is reports whether x is a valid rows×cols matrix that is not empty.
func (x *matrix[T]) is(rows, cols int) bool {
	return rows > 0 && cols > 0 && x.strideFits(rows, cols) && x.holds(rows, cols)
}

func (x *matrix[T]) strideFits(rows, cols int) bool {
	if x.transposed {
		cols = rows
	}
	return x.stride >= max(1, cols)
}

func (x *matrix[T]) holds(rows, cols int) bool {
	if rows == 0 || cols == 0 {
		return true
	}
	if x.transposed {
		rows, cols = cols, rows
	}
	overflow, lastRow := bits.Mul(uint(rows-1), uint(x.stride))
	return cols <= len(x.data) && overflow == 0 && lastRow <= uint(len(x.data)-cols)
}

func (p *product[T]) scaleC() {
	if p.beta == 1 {
		return
	}
	for i := range p.m {
		row := p.c.from(i, 0).data[:p.n]
		if p.beta == 0 {
			clear(row)
			continue
		}
		for j := range row {
			row[j] *= p.beta
		}
	}
}
