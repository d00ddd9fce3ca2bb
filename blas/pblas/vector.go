package pblas

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/blas"

	"github.com/gompirun/gompi/mpi"
)

// Gemv computes
//
//	y = alpha·op(A)·x + beta·y
//
// for vectors x and y, which are matrices of one column. It is collective. On any grid it moves
// the least that it can, as [Options].SplitK lets [Gemm] do. It computes on the cores, since
// reading A costs less than copying it to a GPU.
func Gemv[T Float](t blas.Transpose, alpha T, a, x *Matrix[T], beta T, y *Matrix[T]) error {
	problem := checkProduct(t, blas.NoTrans, a, x, y)
	if x.cols != 1 || y.cols != 1 {
		problem = fmt.Errorf("x is %d×%d and y is %d×%d, but vectors have one column", x.rows, x.cols, y.rows, y.cols)
	}
	return product[T]{t, blas.NoTrans, alpha, beta, a, x, y, true, nil}.run("Gemv", problem)
}

// Dot returns, on every rank, the sum of the products of like elements of x and y, which are
// vectors or matrices of one shape. It is collective, and adds in float64.
func Dot[T Float](x, y *Matrix[T]) (_ T, err error) {
	g := y.grid
	defer g.watch()(&err)
	if err := agree(g.comm, fmt.Sprintf("Dot(%s, %s)", x.describe(), y.describe()), checkAlike(x, y)); err != nil {
		return 0, err
	}
	beside, err := x.beside(y)
	if err != nil {
		return 0, err
	}
	var sum float64
	eachStretch(y.local, beside, y.local.Region, func(y, x []T) {
		for i := range x {
			sum += float64(x[i]) * float64(y[i])
		}
	})
	sum, err = mpi.AllreduceValue(g.comm, sum, mpi.Sum)
	return T(sum), err
}

// Norm returns, on every rank, the Euclidean norm of a vector or the Frobenius norm of a
// matrix. It is collective. The squares neither overflow nor underflow.
func Norm[T Float](x *Matrix[T]) (_ T, err error) {
	g := x.grid
	defer g.watch()(&err)
	if err := agree(g.comm, fmt.Sprintf("Norm(%s)", x.describe()), nil); err != nil {
		return 0, err
	}
	var norm, squares float64
	for stretch := range x.local.stretches() {
		for _, element := range stretch {
			norm = max(norm, math.Abs(float64(element)))
		}
	}
	if norm > 0 && !math.IsInf(norm, 1) {
		for stretch := range x.local.stretches() {
			for _, element := range stretch {
				scaled := float64(element) / norm
				squares += scaled * scaled
			}
		}
		norm *= math.Sqrt(squares)
	}
	norm, err = mpi.AllreduceValue(g.comm, norm, hypot)
	return T(norm), err
}

// Axpy computes y = alpha·x + y for vectors or matrices of one shape. It is collective, but
// sends nothing unless x and y are slices that lie on different ranks. If alpha is zero, x is not read.
func Axpy[T Float](alpha T, x, y *Matrix[T]) (err error) {
	g := y.grid
	defer g.watch()(&err)
	if problem := checkAlike(x, y); problem != nil {
		return fmt.Errorf("pblas: %w", problem)
	}
	if !x.linesUpWith(y) {
		if err := agree(g.comm, fmt.Sprintf("Axpy(%g, %s, %s)", alpha, x.describe(), y.describe()), nil); err != nil {
			return err
		}
	}
	if alpha == 0 {
		return nil
	}
	beside, err := x.beside(y)
	if err != nil {
		return err
	}
	eachStretch(y.local, beside, y.local.Region, func(y, x []T) {
		for i := range x {
			y[i] += alpha * x[i]
		}
	})
	return nil
}

// Scale multiplies this rank's elements of x by alpha. If alpha is zero, they are not read.
func Scale[T Float](alpha T, x *Matrix[T]) {
	for stretch := range x.local.stretches() {
		switch alpha {
		case 0:
			clear(stretch)
		case 1:
		default:
			for i := range stretch {
				stretch[i] *= alpha
			}
		}
	}
}

func checkAlike[T Float](x, y *Matrix[T]) error {
	switch {
	case x.grid != y.grid:
		return errDifferentGrids
	case x.rows != y.rows || x.cols != y.cols:
		return fmt.Errorf("x is %d×%d and y is %d×%d, but their shapes must be the same", x.rows, x.cols, y.rows, y.cols)
	}
	return nil
}

var errDifferentGrids = errors.New("the matrices are on different grids")

// linesUpWith reports whether each element of m is with the like element of other, and is not some other element of it.
func (m *Matrix[T]) linesUpWith(other *Matrix[T]) bool {
	return m.table.Equal(other.table) && (!m.overlaps(other) || m.corner == other.corner)
}

// beside returns the elements of m that stand where this rank's elements of other do.
func (m *Matrix[T]) beside(other *Matrix[T]) (dense[T], error) {
	if m.linesUpWith(other) {
		return m.local, nil
	}
	comm := m.grid.comm
	room := arena[T](scratch[T](m.grid, m.local.Len()+2*other.local.Len()))
	var requests []mpi.Request
	var parts []dense[T]
	for rank := range m.table {
		if part := other.local.Intersect(m.table[rank]); part.Len() > 0 {
			in := room.dense(part)
			parts, requests = append(parts, in), append(requests, comm.Irecv(mpi.Slice(in.data), rank, bandTag))
		}
		if part := m.local.Intersect(other.table[rank]); part.Len() > 0 {
			requests = append(requests, comm.Isend(mpi.Slice(m.local.extract(part, &room).data), rank, bandTag))
		}
	}
	err := mpi.WaitAll(requests...)
	if err != nil {
		comm.Revoke()
	}
	whole := room.dense(other.local.Region)
	for _, part := range parts {
		copyRegion(whole, part, part.Region)
	}
	return whole, err
}
