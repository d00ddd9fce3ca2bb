package blas

// A complex product is a real one of twice the width and depth, by the 1m method of Van Zee
// and Smith. The rows of A and C are read as real, with the parts interleaved, and each
// element x+yi of B is packed as the rows (x, y) and (−y, x).

import (
	"unsafe"

	"gonum.org/v1/gonum/blas"

	"github.com/gompirun/gompi/blas/internal/kernel"
)

// A complexProduct has its matrices as real ones, in which a pair is one element.
// Its real alpha applies to the sums, and its complex one to B.
type complexProduct[T kernel.Float] struct {
	product[T]
	alphaRe, alphaIm T
	signA, signB     T // of imaginary parts: -1 conjugates
}

func complexGemm[T kernel.Float, C complex64 | complex128](mu *multiplier[T], tA, tB blas.Transpose, m, n, k int, alpha C, a []C, lda int, b []C, ldb int, beta C, c []C, ldc int) {
	parts := func(s []C) []T { return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(s))), 2*len(s)) }
	shape := product[T]{m: m, n: n, k: k,
		a: matrix[T]{parts(a)[:len(a)], lda, transposes(tA)}, b: matrix[T]{parts(b)[:len(b)], ldb, transposes(tB)}, c: matrix[T]{parts(c)[:len(c)], ldc, false},
	}
	if shape.validate(); m == 0 || n == 0 {
		return
	}
	if imag(complex128(beta)) != 0 {
		for i := range m {
			for j := range n {
				c[i*ldc+j] *= beta
			}
		}
		beta = 1
	}
	sign := func(t blas.Transpose) T {
		if t == blas.ConjTrans {
			return -1
		}
		return 1
	}
	p := complexProduct[T]{
		product[T]{m, 2 * n, 2 * k, 1, T(real(complex128(beta))),
			matrix[T]{parts(a), 2 * lda, shape.a.transposed}, matrix[T]{parts(b), 2 * ldb, shape.b.transposed}, matrix[T]{parts(c), 2 * ldc, false}},
		T(real(complex128(alpha))), T(imag(complex128(alpha))), sign(tA), sign(tB),
	}
	if alpha == 0 || k == 0 {
		p.scaleC()
		return
	}
	if p.alphaIm == 0 {
		p.alpha = p.alphaRe
	}
	mu.inRectangles(&p.product, threadsFor[T](p.m, p.n, p.k), func(i, j, m, n int) {
		w := mu.workspace()
		defer mu.workspaces.Put(w)
		w.complexRectangle(&p, i, min(i+m, p.m), j, min(j+n, p.n))
	})
}

// complexRectangle computes some rows and real columns of C.
func (w *workspace[T]) complexRectangle(p *complexProduct[T], top, bottom, left, right int) {
	kc, nc := blockOfB(w.Kernel, p.k)
	mc := evenStep(bottom-top, w.MC, w.MR)
	for i := top; i < bottom; i += mc {
		rows, beta := min(mc, bottom-i), p.beta
		for l := 0; l < p.k; l += kc {
			depth := min(kc, p.k-l)
			a := w.complexRows(p.a, i, l, rows, depth)
			for j := left; j < right; j += nc {
				cols := min(nc, right-j)
				w.block(rows, cols, depth, p.alpha, a, w.complexPanels(p, l, j, depth, cols), beta, p.c.from(i, j))
			}
			beta = 1
		}
	}
}

// complexRows is [workspace.rowsOfA] from row i and real column l.
func (w *workspace[T]) complexRows(a matrix[T], i, l, m, k int) matrix[T] {
	if !a.transposed {
		return a.from(i, l)
	}
	const batch = 8 // rows being filled at a time
	rows := matrix[T]{data: w.a.take(m * oddLines[T](k)), stride: oddLines[T](k)}
	for first := 0; first < m; first += batch {
		for col := 0; col < k; col += 2 {
			from, to := a.data[(l+col)/2*a.stride+2*(i+first):], rows.data[first*rows.stride+col:]
			for row := range min(batch, m-first) {
				*(*[2]T)(to[row*rows.stride:]) = [2]T(from[2*row:])
			}
		}
	}
	return rows
}

// complexPanels is [workspace.panelsOfB] from real row l and real column j.
func (w *workspace[T]) complexPanels(p *complexProduct[T], l, j, k, n int) panels[T] {
	packed := panels[T]{w.b.take(k * roundUp(n, w.NR)), w.NR, k * w.NR}
	if n%w.NR != 0 {
		clear(packed.data[n/w.NR*packed.step:])
	}
	down, across := p.b.stride, 2 // from one element of op(B) to the next
	if p.b.transposed {
		down, across = across, down
	}
	src, signA, signB, width := p.b.data, p.signA, p.signB, w.NR
	for row := 0; row < k; row += 2 {
		from := (l+row)/2*down + j/2*across
		for col, panel := 0, row*width; col < n; col, panel = col+width, panel+packed.step {
			upper := packed.data[panel:][:min(width, n-col)]
			lower := packed.data[panel+width:][:len(upper)]
			for at := 1; at < len(upper); at, from = at+2, from+across {
				x, y := src[from], signB*src[from+1]
				if p.alphaIm != 0 {
					x, y = p.alphaRe*x-p.alphaIm*y, p.alphaRe*y+p.alphaIm*x
				}
				upper[at-1], upper[at], lower[at-1], lower[at] = x, y, -signA*y, signA*x
			}
		}
	}
	return packed
}
