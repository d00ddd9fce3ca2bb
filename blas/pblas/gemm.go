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
// transposes. It is collective. The matrices must be on one grid, and C must be
// neither A nor B. If alpha is zero, A and B are not read. If beta is zero, C is not.
//
// Sums are taken in the order of k, never in that of arrival, so a run can be repeated bit for bit.
func Gemm[T Float](tA, tB blas.Transpose, alpha T, a, b *Matrix[T], beta T, c *Matrix[T]) error {
	g := c.grid
	call := fmt.Sprintf("Gemm(%c, %c, %g, %s, %s, %g, %s)", tA, tB, alpha, a.describe(), b.describe(), beta, c.describe())
	if err := agree(g.comm, call, checkProduct(tA, tB, a, b, c)); err != nil {
		return err
	}
	if _, k := a.opDims(tA); alpha == 0 || k == 0 {
		c.scale(beta)
		return nil
	}
	defer g.comm.World().Span("Gemm", call).End()

	sum, err := newAccumulator(g.gpu, tA, tB, alpha, beta, c.local)
	if err == nil {
		defer sum.Close()
		err = newPipeline(tA, tB, a, b, c).run(sum)
	}
	if err != nil {
		g.comm.Revoke() // the others would wait for this rank's panels
		return fmt.Errorf("pblas: Gemm: %w", err)
	}
	return nil
}

func checkProduct[T Float](tA, tB blas.Transpose, a, b, c *Matrix[T]) error {
	m, k := a.opDims(tA)
	kB, n := b.opDims(tB)
	switch {
	case a.grid != c.grid || b.grid != c.grid:
		return errors.New("the matrices are on different grids")
	case c == a || c == b:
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

func (m *Matrix[T]) scale(beta T) {
	if beta == 0 {
		clear(m.local.data)
		return
	}
	for i := range m.local.data {
		m.local.data[i] *= beta
	}
}
