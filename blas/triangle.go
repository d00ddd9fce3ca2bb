package blas

import (
	"math"

	"gonum.org/v1/gonum/blas"

	"github.com/gompirun/gompi/blas/internal/kernel"
)

// A triangle is the elements of a matrix on one side of a diagonal, and on it.
type triangle struct {
	lower    bool
	diagonal int // the column where it crosses row 0
}

func triangleOf(ul blas.Uplo) triangle { return triangle{lower: ul == blas.Lower} }

// from returns t as seen by the part of the matrix that starts at row i and column j.
func (t triangle) from(i, j int) triangle { return triangle{t.lower, t.diagonal + i - j} }

// columns returns those of the first n that t has in a row.
func (t triangle) columns(row, n int) (start, end int) {
	if t.lower {
		return 0, min(max(t.diagonal+row+1, 0), n)
	}
	return min(max(t.diagonal+row, 0), n), n
}

// misses reports whether t has none of a rows×cols matrix.
func (t triangle) misses(rows, cols int) bool {
	return t.lower && t.diagonal+rows <= 0 || !t.lower && t.diagonal >= cols
}

// multiplyTriangle computes one triangle of a square product, and leaves the rest of C alone.
// Each thread takes a band of rows with an equal part of the triangle.
func (mu *multiplier[T]) multiplyTriangle(p product[T], t triangle) {
	bands := threadsFor[T](p.m/2, p.n, p.k)
	edge := func(band int) int {
		if t.lower {
			return int(float64(p.m) * math.Sqrt(float64(band)/float64(bands)))
		}
		return p.m - int(float64(p.m)*math.Sqrt(float64(bands-band)/float64(bands)))
	}
	share(bands, bands, func(band int) {
		i, end := edge(band), edge(band+1)
		j, n := i, p.n-i
		if t.lower {
			j, n = 0, end
		}
		if i < end {
			part, within := p.part(i, j, end-i, n), t.from(i, j)
			mu.serial(&part, &within)
		}
	})
}

// triangleBlock is [workspace.block] for the part of C in t.
func (w *workspace[T]) triangleBlock(t triangle, m, n, k int, alpha T, a matrix[T], b panels[T], beta T, c matrix[T]) {
	// The diagonal crosses rows first up to last. The rows on one side of those are whole.
	first, last := min(max(-t.diagonal, 0), m), min(max(n-t.diagonal, 0), m)
	switch {
	case t.lower && last < m:
		w.block(m-last, n, k, alpha, a.from(last, 0), b, beta, c.from(last, 0))
	case !t.lower && first > 0:
		w.block(first, n, k, alpha, a, b, beta, c)
	}
	for i := first; i < last; i += w.MR {
		rows, strip := min(w.MR, last-i), a.from(i, 0)
		topStart, topEnd := t.columns(i, n)
		bottomStart, bottomEnd := t.columns(i+rows-1, n)
		// All of the strip's rows have the panels from column left up to right.
		left, right := min(roundUp(bottomStart, w.NR), n), n
		if topEnd < n {
			right = topEnd / w.NR * w.NR
		}
		if left < right {
			w.block(rows, right-left, k, alpha, strip, b.from(left/w.NR), beta, c.from(i, left))
		}
		for j := topStart / w.NR * w.NR; j < bottomEnd; j += w.NR {
			if j < left || j >= right {
				w.crossedTile(t.from(i, j), rows, min(w.NR, n-j), k, alpha, strip, b.from(j/w.NR), beta, c.from(i, j))
			}
		}
	}
}

// crossedTile computes a whole tile aside, and keeps the part of it in t.
func (w *workspace[T]) crossedTile(t triangle, m, n, k int, alpha T, a matrix[T], b panels[T], beta T, c matrix[T]) {
	tile := matrix[T]{data: w.diagonal.take(m * w.NR), stride: w.NR}
	clear(tile.data)
	copyTriangle(t, tile, c, m, n)
	w.block(m, n, k, alpha, a, b, beta, tile)
	copyTriangle(t, c, tile, m, n)
}

func copyTriangle[T kernel.Float](t triangle, dst, src matrix[T], rows, cols int) {
	for i := range rows {
		start, end := t.columns(i, cols)
		copy(dst.data[i*dst.stride:][start:end], src.data[i*src.stride:][start:end])
	}
}
