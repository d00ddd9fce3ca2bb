package pblas

import (
	"gonum.org/v1/gonum/blas"

	local "github.com/gompirun/gompi/blas"
	"github.com/gompirun/gompi/blas/pblas/internal/layout"
	"github.com/gompirun/gompi/gpu"
	"github.com/gompirun/gompi/internal/threads"
)

// An accumulator adds products of panels to one rank's part of C.
type accumulator[T Float] interface {
	// Add returns once the panels may be reused. If it takes long, it calls pause now and then.
	Add(a, b dense[T], depth int, pause func() error) error
	// Finish leaves the sum in C.
	Finish() error
	Close()
}

func newAccumulator[T Float](device *gpu.Device, tA, tB blas.Transpose, alpha, beta T, c dense[T]) (accumulator[T], error) {
	if device == nil || c.Len() == 0 {
		return &onCPU[T]{tA, tB, alpha, beta, c}, nil
	}
	product, err := gpu.NewProduct(device, c.Rows.Len(), c.Cols.Len(), beta, c.data, c.stride)
	return &onGPU[T]{tA, tB, alpha, product}, err
}

type onCPU[T Float] struct {
	tA, tB      blas.Transpose
	alpha, beta T
	c           dense[T]
}

// Add works through C in slabs of columns, which costs nothing unless A has to be packed for each.
func (s *onCPU[T]) Add(a, b dense[T], depth int, pause func() error) error {
	width := 512 * threads.Count()
	if s.tA != blas.NoTrans {
		width *= 4
	}
	for _, slab := range layout.Cut(s.c.Cols.Len(), width) {
		start := slab.Start
		if s.tB != blas.NoTrans {
			start *= b.stride
		}
		gemm(s.tA, s.tB, s.c.Rows.Len(), slab.Len(), depth, s.alpha, a.data, a.stride, b.data[start:], b.stride, s.beta, s.c.data[slab.Start:], s.c.stride)
		if err := pause(); err != nil {
			return err
		}
	}
	s.beta = 1
	return nil
}

func (*onCPU[T]) Finish() error { return nil }

func (*onCPU[T]) Close() {}

type gemmRoutine[T Float] = func(tA, tB blas.Transpose, m, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int)

func gemm[T Float](tA, tB blas.Transpose, m, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int) {
	var routine any = local.Implementation{}.Dgemm
	if sizeOf[T]() == 4 {
		routine = local.Implementation{}.Sgemm
	}
	routine.(gemmRoutine[T])(tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
}

// onGPU keeps C on the device until Finish.
type onGPU[T Float] struct {
	tA, tB  blas.Transpose
	alpha   T
	product *gpu.Product[T]
}

func (s *onGPU[T]) Add(a, b dense[T], depth int, _ func() error) error {
	return s.product.Add(s.tA, s.tB, depth, s.alpha, a.data, a.stride, b.data, b.stride)
}

func (s *onGPU[T]) Finish() error { return s.product.Finish() }

func (s *onGPU[T]) Close() { _ = s.product.Close() }
