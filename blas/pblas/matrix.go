package pblas

import (
	"fmt"

	"github.com/gompirun/gompi/blas/pblas/internal/layout"
)

// Float is an element of a matrix.
type Float interface{ float32 | float64 }

// A Matrix is one rank's handle on a matrix that is spread over a grid.
type Matrix[T Float] struct {
	grid       *Grid
	rows, cols int
	table      layout.Table
	local      dense[T]
	whole      *Matrix[T] // that this is a slice of, or else itself
	corner     corner
}

// maxSide bounds a matrix's side, as a BLAS with 32-bit integers does.
const maxSide = 1<<31 - 1

// NewMatrix returns a rows×cols matrix of zeros. Every rank of the grid calls it, but it waits for none.
func NewMatrix[T Float](g *Grid, rows, cols int) (*Matrix[T], error) {
	m, err := newMatrix[T](g, rows, cols)
	if err != nil {
		return nil, fmt.Errorf("pblas: %w", err)
	}
	return m, nil
}

func newMatrix[T Float](g *Grid, rows, cols int) (*Matrix[T], error) {
	if min(rows, cols) < 0 || max(rows, cols) > maxSide {
		return nil, fmt.Errorf("a matrix cannot be %d×%d: each side must be from 0 to %d", rows, cols, maxSide)
	}
	// The table of an absurd matrix would itself take long to fill, so go by the weight.
	rank := g.comm.Rank()
	if need, have := g.hostShare*float64(rows*cols)*float64(sizeOf[T]()), hostMemory(); need > have {
		return nil, fmt.Errorf("the host of rank %d needs %.1f GiB for its share of a %d×%d matrix, and has %.1f GiB; use more hosts",
			rank, need/(1<<30), rows, cols, have/(1<<30))
	}
	table := g.table(rows, cols)
	mine := table[rank]
	data := allocate[T](mine.Len())
	clear(data) // takes the page faults now, while no other rank waits for this one
	m := &Matrix[T]{grid: g, rows: rows, cols: cols, table: table, local: packed(mine, data)}
	m.whole = m
	return m, nil
}

// Dims returns the shape of the whole matrix.
func (m *Matrix[T]) Dims() (rows, cols int) { return m.rows, m.cols }

// Local returns the part that this rank owns, which may be empty. data is the matrix's own
// storage: data[i*len(cols)+j] is the element in row rows[i] and column cols[j]. Both lists ascend.
// For a [Matrix.Slice], it is data[i*m.Stride()+j].
func (m *Matrix[T]) Local() (data []T, rows, cols []int) {
	return m.local.data, indexes(m.local.Rows), indexes(m.local.Cols)
}

// Stride returns the distance between rows in the data of [Matrix.Local].
func (m *Matrix[T]) Stride() int { return m.local.stride }

func indexes(s layout.Set) []int {
	list := make([]int, s.Len())
	for position, index := range s.All() {
		list[position] = index
	}
	return list
}

// Fill sets each element that this rank owns to at(i, j), for row i and column j of the whole matrix.
func (m *Matrix[T]) Fill(at func(i, j int) T) {
	cols := indexes(m.local.Cols)
	for position, i := range m.local.Rows.All() {
		row := m.local.row(position)
		for x, j := range cols {
			row[x] = at(i, j)
		}
	}
}

// describe gives what ranks must agree on about m.
func (m *Matrix[T]) describe() string {
	text := fmt.Sprintf("%d×%d %T", m.rows, m.cols, T(0))
	if m.whole != m {
		text += fmt.Sprintf(" at (%d, %d) of %d×%d", m.corner.row, m.corner.col, m.whole.rows, m.whole.cols)
	}
	return text
}
