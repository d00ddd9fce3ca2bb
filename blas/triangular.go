package blas

// A triangular matrix is halved until its blocks on the diagonal are small, so that
// nearly all the work is ordinary products. Those blocks go through the same kernel:
// a strip of rows at a time beside the diagonal, and a row at a time on it.

import (
	"gonum.org/v1/gonum/blas"

	"github.com/gompirun/gompi/blas/internal/kernel"
)

// diagonalBlock is the largest block that is not halved.
const diagonalBlock = 192

// panelsAtOnce is how many panels of B a block on the diagonal works on. They stay in the level 2 cache.
const panelsAtOnce = 8

// halfway cuts a side where the first part is whole tiles, and whole cache lines.
func halfway(side int) int { return roundUp(side/2, 48) }

// A triangular is B = A⁻¹·B or B = A·B, where A is m×m and B is m×n.
type triangular[T kernel.Float] struct {
	solve, lower, unit bool
	m, n               int
	a, b               matrix[T]
}

// triangular returns false, having done nothing, for arguments that are invalid or that leave nothing to multiply.
func (mu *multiplier[T]) triangular(solve bool, side blas.Side, ul blas.Uplo, t blas.Transpose, d blas.Diag, m, n int, alpha T, a []T, lda int, b []T, ldb int) bool {
	whole := product[T]{m: m, n: n, beta: alpha, c: matrix[T]{b, ldb, false}}
	p := triangular[T]{solve, (ul == blas.Lower) == (t == blas.NoTrans), d == blas.Unit, m, n, matrix[T]{a, lda, t != blas.NoTrans}, whole.c}
	if side == blas.Right {
		p.lower, p.m, p.n, p.a, p.b = !p.lower, n, m, p.a.t(), p.b.t()
	}
	if !isSide(side) || !isUplo(ul) || !isTranspose(t) || !isDiag(d) || alpha == 0 || !p.a.is(p.m, p.m) || !p.b.is(p.m, p.n) {
		return false
	}
	whole.scaleC()
	mu.halve(p)
	return true
}

func (mu *multiplier[T]) halve(p triangular[T]) {
	if p.m <= diagonalBlock {
		mu.onDiagonal(p)
		return
	}
	top := halfway(p.m)
	source, target, corner := p, p, p.a.from(top, 0) // target's rows depend on source's
	source.m, target.m, target.a, target.b = top, p.m-top, p.a.from(top, top), p.b.from(top, 0)
	if !p.lower {
		source, target, corner = target, source, p.a.from(0, top)
	}
	first, sign, last := source, T(-1), target
	if !p.solve {
		first, sign, last = target, 1, source
	}
	mu.halve(first)
	mu.multiplyInto(product[T]{target.m, p.n, source.m, sign, 1, corner, source.b, target.b})
	mu.halve(last)
}

// onDiagonal shares the columns of B among threads.
func (mu *multiplier[T]) onDiagonal(p triangular[T]) {
	cols := newCut(p.n, mu.NR, threadsFor[T](p.m, p.n, p.m/2))
	share(cols.pieces, cols.pieces, func(piece int) {
		w := mu.workspace()
		defer mu.workspaces.Put(w)
		a := w.coefficients(p)
		start, length := cols.piece(piece)
		for j, end := start, min(start+length, p.n); j < end; j += panelsAtOnce * w.NR {
			n, b := min(panelsAtOnce*w.NR, end-j), p.b.from(0, j)
			x := w.packPanels(b, p.m, n)
			if ragged := n % w.NR; ragged > 0 { // the kernel computes whole rows of a panel
				for i := range p.m {
					clear(x.data[n/w.NR*x.step+i*w.NR:][ragged:w.NR])
				}
			}
			w.substitute(p, a, x)
			w.unpackPanels(b, x, p.m, n)
		}
	})
}

// coefficients copies the triangle of A, with each row contiguous. For a solution, row i becomes
// the factors of b[i] − Σ a[i][l]·x[l], and is followed by 1/a[i][i].
func (w *workspace[T]) coefficients(p triangular[T]) matrix[T] {
	stride := oddLines[T](p.m + 1)
	a := matrix[T]{data: w.a.take(p.m * stride), stride: stride}
	if p.a.transposed {
		w.transpose(a, p.a, p.m, p.m)
	} else {
		copyTriangle(triangle{lower: p.lower}, a, p.a, p.m, p.m)
	}
	for i := range p.m {
		row := a.data[i*stride:]
		if row[p.m] = 1; p.unit {
			row[i] = 1
		}
		if p.solve {
			row[p.m] = 1 / row[i]
			start, end := triangle{lower: p.lower}.columns(i, p.m)
			for l := start; l < end; l++ {
				row[l] = -row[l]
			}
			row[i] = 1
		}
	}
	return a
}

// substitute works on packed panels in place. A solution starts from the row that depends on
// no other, and a product ends there. No element outside the triangle takes part.
func (w *workspace[T]) substitute(p triangular[T], a matrix[T], x panels[T]) {
	// combine sets some rows of x to alpha·a·x + beta·x, over the columns of a from start up to end.
	combine := func(row, rows, start, end int, alpha, beta T) {
		tile, factors := w.Whole[rows-1], &a.data[row*a.stride+start]
		for panel := 0; start < end && panel < len(x.data); panel += x.step {
			tile(factors, &x.data[panel+start*w.NR], &x.data[panel+row*w.NR], factors, a.stride, w.NR, w.NR, end-start, w.NR, alpha, beta)
		}
	}
	inOrder := func(i, count int) int {
		if p.solve == p.lower {
			return i
		}
		return count - 1 - i
	}
	strips := ceilDiv(p.m, w.MR)
	for strip := range strips {
		top := inOrder(strip, strips) * w.MR
		rows := min(w.MR, p.m-top)
		start, end := 0, top
		if !p.lower {
			start, end = top+rows, p.m
		}
		if p.solve {
			combine(top, rows, start, end, 1, 1)
		}
		for i := range rows {
			i = inOrder(i, rows)
			from, to := triangle{lower: p.lower}.columns(i, rows)
			combine(top+i, 1, top+from, top+to, a.data[(top+i)*a.stride+p.m], 0)
		}
		if !p.solve {
			combine(top, rows, start, end, 1, 1)
		}
	}
}
