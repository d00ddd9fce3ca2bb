package pblas

import (
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"
)

// Scatter returns the root's src as a matrix on the grid, converted to T.
// It is collective, and the other ranks' src is ignored.
func Scatter[T Float](g *Grid, src *mat.Dense, root int) (_ *Matrix[T], err error) {
	defer g.watch()(&err)
	problem := g.checkRoot(root)
	var shape Header
	if g.comm.Rank() == root {
		if src == nil {
			problem = errors.New("the root's matrix is nil")
		} else {
			shape.Rows, shape.Cols = src.Dims()
		}
	}
	shape, err = shareHeader(g.comm, fmt.Sprintf("Scatter[%T] from rank %d", T(0), root), shape, root, problem)
	if err != nil {
		return nil, err
	}
	var rest []float64 // of the current row
	row := 0
	return receiveMatrix(g, shape, root, func(next []T) error {
		for i := range next {
			if len(rest) == 0 {
				rest = src.RawRowView(row)
				row++
			}
			next[i], rest = T(rest[0]), rest[1:]
		}
		return nil
	})
}

// receiveMatrix returns a new matrix, with the elements that read gives on the root.
func receiveMatrix[T Float](g *Grid, h Header, root int, read func(next []T) error) (*Matrix[T], error) {
	m, problem := newMatrix[T](g, h.Rows, h.Cols)
	if err := agree(g.comm, "", problem); err != nil {
		return nil, err
	}
	if err := m.scatter(root, h.Fortran, read); err != nil {
		return nil, err
	}
	return m, nil
}

// Gather returns the whole matrix to the root, and nil to the other ranks. It is collective.
func (m *Matrix[T]) Gather(root int) (_ *mat.Dense, err error) {
	defer m.grid.watch()(&err)
	if err := agree(m.grid.comm, fmt.Sprintf("Gather of %s to rank %d", m.describe(), root), m.grid.checkRoot(root)); err != nil {
		return nil, err
	}
	isRoot := m.grid.comm.Rank() == root
	var data []float64
	if isRoot {
		data = make([]float64, 0, m.rows*m.cols)
	}
	err = m.gather(root, func(next []T) error {
		for _, x := range next {
			data = append(data, float64(x))
		}
		return nil
	})
	switch {
	case err != nil || !isRoot:
		return nil, err
	case len(data) == 0:
		return &mat.Dense{}, nil // gonum has no other matrix with a side of zero
	}
	return mat.NewDense(m.rows, m.cols, data), nil
}

func (g *Grid) checkRoot(root int) error {
	if root < 0 || root >= g.comm.Size() {
		return fmt.Errorf("the root is %d, and the ranks are 0 to %d", root, g.comm.Size()-1)
	}
	return nil
}
