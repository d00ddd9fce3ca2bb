package pblas

import (
	"fmt"

	"github.com/gompirun/gompi/blas/pblas/internal/layout"
)

// corner is where a slice starts in the matrix whose storage it shares.
type corner struct{ row, col int }

// Slice returns rows i up to k and columns j up to l of m, as a matrix that shares m's
// storage and serves wherever one does. It sends nothing. Like mat.Dense's Slice, it panics
// if they are out of range.
func (m *Matrix[T]) Slice(i, k, j, l int) *Matrix[T] {
	if i < 0 || k < i || k > m.rows || j < 0 || l < j || l > m.cols {
		panic(fmt.Sprintf("pblas: slice bounds [%d:%d, %d:%d] out of range of a %d×%d matrix", i, k, j, l, m.rows, m.cols))
	}
	rows, cols := layout.Run{Start: i, End: k}, layout.Run{Start: j, End: l}
	s := &Matrix[T]{
		grid: m.grid, rows: k - i, cols: l - j, table: m.table.Slice(rows, cols),
		whole: m.whole, corner: corner{m.corner.row + i, m.corner.col + j},
	}
	if part := m.local.Within(rows, cols); part.Len() > 0 {
		s.local, _ = m.local.view(part)
		s.local.Region = s.table[m.grid.comm.Rank()]
	}
	return s
}

// overlaps reports whether m and other share an element.
func (m *Matrix[T]) overlaps(other *Matrix[T]) bool {
	a, b := m.corner, other.corner
	return m.whole == other.whole &&
		max(a.row, b.row) < min(a.row+m.rows, b.row+other.rows) && max(a.col, b.col) < min(a.col+m.cols, b.col+other.cols)
}
