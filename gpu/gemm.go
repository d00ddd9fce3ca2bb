package gpu

import (
	"cmp"
	"fmt"
	"math"

	"gonum.org/v1/gonum/blas"

	"github.com/gompirun/gompi/gpu/internal/driver"
	"github.com/gompirun/gompi/gpu/internal/kernels"
)

// Float is a type that matrices can hold.
type Float interface{ ~float32 | ~float64 }

// Gemm queues
//
//	C = alpha*op(A)*op(B) + beta*C
//
// where op(A) is m×k, op(B) is k×n and C is m×n, all row-major. As in BLAS, C
// is not read if beta is 0, nor A and B if alpha is 0. C must not overlap A or B.
func Gemm[T Float](s *Stream, tA, tB blas.Transpose, m, n, k int, alpha T, a Array[T], lda int, b Array[T], ldb int, beta T, c Array[T], ldc int) error {
	d := s.device
	if err := cmp.Or(
		checkMatrix("A", tA, m, k, lda, a.length), checkMatrix("B", tB, k, n, ldb, b.length),
		checkMatrix("C", blas.NoTrans, m, n, ldc, c.length),
		a.check(d, "A", 0), b.check(d, "B", 0), c.check(d, "C", 0),
	); err != nil {
		return d.failed("Gemm", err)
	}
	return d.failed("Gemm", d.multiply(s.queue, driver.Gemm{
		Double: isDouble[T](), TransA: tA != blas.NoTrans, TransB: tB != blas.NoTrans,
		M: m, N: n, K: k, Alpha: float64(alpha), Beta: float64(beta),
		A: a.address, LDA: lda, B: b.address, LDB: ldb, C: c.address, LDC: ldc,
	}))
}

func isDouble[T Float]() bool { return sizeOf[T]() == 8 }

// checkMatrix reports why length elements with rows stride apart cannot hold a
// matrix X for which op(X) is rows×cols.
func checkMatrix(name string, t blas.Transpose, rows, cols, stride, length int) error {
	switch t {
	case blas.NoTrans:
	case blas.Trans, blas.ConjTrans:
		rows, cols = cols, rows
	default:
		return fmt.Errorf("the transpose of %s is %d, not blas.NoTrans or blas.Trans", name, t)
	}
	switch {
	case min(rows, cols) < 0 || max(rows, cols, stride) > math.MaxInt32:
		return fmt.Errorf("%s is %d×%d with stride %d: each must be from 0 to %d", name, rows, cols, stride, math.MaxInt32)
	case stride < cols:
		return fmt.Errorf("%s has stride %d, less than its %d columns", name, stride, cols)
	case rows > 0 && cols > 0 && length < (rows-1)*stride+cols:
		return fmt.Errorf("%s has %d elements, and %d×%d with stride %d needs %d", name, length, rows, cols, stride, (rows-1)*stride+cols)
	}
	return nil
}

// multiply queues a checked GEMM with the implementation chosen for its precision.
func (d *Device) multiply(s driver.Stream, g driver.Gemm) error {
	if g.M == 0 || g.N == 0 {
		return nil
	}
	if g.Alpha == 0 || g.K == 0 {
		g.Alpha, g.K = 0, 0
		return d.ownGemm(s, g)
	}
	gemm, err := d.chosenGemm(g.Double)
	if err != nil {
		return err
	}
	return gemm(s, g)
}

func (d *Device) ownGemm(s driver.Stream, g driver.Gemm) error {
	name, shared := []byte("sgemm_nn"), d.image.SgemmShared
	if g.Double {
		name[0], shared = 'd', d.image.DgemmShared
	}
	if g.TransA {
		name[6] = 't'
	}
	if g.TransB {
		name[7] = 't'
	}
	blocks := ceilDiv(g.M, kernels.Tile) * ceilDiv(g.N, kernels.Tile)
	return d.launch(s, string(name), blocks, shared,
		uint64(g.M), uint64(g.N), uint64(g.K), math.Float64bits(g.Alpha),
		uint64(g.A), uint64(g.LDA), uint64(g.B), uint64(g.LDB),
		math.Float64bits(g.Beta), uint64(g.C), uint64(g.LDC))
}

// launch queues one of gompi's kernels.
func (d *Device) launch(s driver.Stream, kernel string, blocks, sharedBytes int, args ...uint64) error {
	return d.module.Launch(s, driver.Launch{
		Kernel: kernel, Blocks: [3]int{blocks, 1, 1}, Threads: [3]int{kernels.Threads, 1, 1}, SharedBytes: sharedBytes,
	}, args...)
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

func roundUp(a, unit int) int { return ceilDiv(a, unit) * unit }
