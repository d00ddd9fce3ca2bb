package pblas

import (
	"cmp"
	"errors"
	"fmt"

	"gonum.org/v1/gonum/blas"
)

// Gemm computes
//
//	C = alpha·op(A)·op(B) + beta·C
//
// where op(A) is m×k, op(B) is k×n, C is m×n, and tA and tB say whether each op
// transposes. It is collective. The matrices must be on one grid, and C must overlap
// neither A nor B. If alpha is zero, A and B are not read. If beta is zero, C is not.
//
// Sums are never taken in the order of arrival, so a run can be repeated bit for bit. Unless the
// grid has [Options].SplitK, they follow k, and the bits are the same on any ranks.
func Gemm[T Float](tA, tB blas.Transpose, alpha T, a, b *Matrix[T], beta T, c *Matrix[T]) error {
	return product[T]{tA, tB, alpha, beta, a, b, c, c.grid.splitK, c.grid.gpu}.run("Gemm", checkProduct(tA, tB, a, b, c))
}

func checkProduct[T Float](tA, tB blas.Transpose, a, b, c *Matrix[T]) error {
	m, k := a.opDims(tA)
	kB, n := b.opDims(tB)
	switch {
	case a.grid != c.grid || b.grid != c.grid:
		return errDifferentGrids
	case c.overlaps(a) || c.overlaps(b):
		return errors.New("the product cannot overwrite one of its factors")
	case k != kB:
		return fmt.Errorf("cannot multiply %d×%d by %d×%d: the inner sizes, %d and %d, differ", m, k, kB, n, k, kB)
	case c.rows != m || c.cols != n:
		return fmt.Errorf("the product of %d×%d and %d×%d is %d×%d, but C is %d×%d", m, k, k, n, m, n, c.rows, c.cols)
	}
	return cmp.Or(checkTranspose(tA), checkTranspose(tB))
}

func checkTranspose(t blas.Transpose) error {
	if t != blas.NoTrans && t != blas.Trans && t != blas.ConjTrans {
		return fmt.Errorf("%d is not blas.NoTrans or blas.Trans", t)
	}
	return nil
}

// opDims returns the shape of op(m).
func (m *Matrix[T]) opDims(t blas.Transpose) (rows, cols int) {
	if t == blas.NoTrans {
		return m.rows, m.cols
	}
	return m.cols, m.rows
}
