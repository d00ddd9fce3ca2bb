package blas

// The loops follow BLIS, mirrored for row-major storage. A block of B is packed
// into panels that stay in the level 2 cache, and strips of A, a tile high, pass
// by it. Unlike in BLIS, the kernel reads A where it lies and prefetches the
// next strip, so A is copied only to undo a transpose.

import (
	"sync"

	"github.com/gompirun/gompi/blas/internal/kernel"
)

// A matrix is row-major data, or the transpose of such data.
type matrix[T kernel.Float] struct {
	data       []T
	stride     int
	transposed bool
}

// from returns the part of x that starts at row i and column j.
func (x matrix[T]) from(i, j int) matrix[T] {
	if x.transposed {
		i, j = j, i
	}
	x.data = x.data[i*x.stride+j:]
	return x
}

func (x matrix[T]) at(i, j int) T { return x.from(i, j).data[0] }

func (x matrix[T]) t() matrix[T] { return matrix[T]{x.data, x.stride, !x.transposed} }

// A product is C = alpha·A·B + beta·C, where A is m×k and B is k×n.
type product[T kernel.Float] struct {
	m, n, k     int
	alpha, beta T
	a, b, c     matrix[T]
}

// part returns the product that computes at most m×n elements of C, from row i and column j.
func (p *product[T]) part(i, j, m, n int) product[T] {
	q := *p
	q.m, q.n = min(m, p.m-i), min(n, p.n-j)
	q.a, q.b, q.c = p.a.from(i, 0), p.b.from(0, j), p.c.from(i, j)
	return q
}

// t returns Cᵀ = alpha·Bᵀ·Aᵀ + beta·Cᵀ.
func (p *product[T]) t() product[T] {
	return product[T]{p.n, p.m, p.k, p.alpha, p.beta, p.b.t(), p.a.t(), p.c.t()}
}

// A multiplier computes products with one kernel.
type multiplier[T kernel.Float] struct {
	*kernel.Kernel[T]
	workspaces sync.Pool
}

// workspace returns one that the caller puts back in the pool.
func (mu *multiplier[T]) workspace() *workspace[T] {
	if w, _ := mu.workspaces.Get().(*workspace[T]); w != nil {
		return w
	}
	return &workspace[T]{Kernel: mu.Kernel}
}

// serial computes p on the calling goroutine: all of C, or only a triangle of it.
func (mu *multiplier[T]) serial(p *product[T], only *triangle) {
	w := mu.workspace()
	switch {
	case only == nil && mu.Narrow != nil && max(p.m, p.n, p.k) <= smallSide && p.k <= mu.KC:
		w.small(p)
	case only == nil && p.a.transposed && p.n <= 2*mu.MR && p.m > smallSide:
		w.sideways(p)
	default:
		w.inBlocks(p, only)
	}
	mu.workspaces.Put(w)
}

// The matrices of a product with no side longer than this fit the level 1 cache, or nearly.
const smallSide = 48

// small computes a product for which packing would cost more than it saves. Only a transposed B is copied.
func (w *workspace[T]) small(p *product[T]) {
	b, ldb := p.b.data, p.b.stride
	if p.b.transposed {
		ldb = (p.n + w.NR - 1) &^ (w.NR - 1)
		b = w.b.take(p.k * ldb)
		w.transpose(matrix[T]{data: b, stride: ldb}, matrix[T]{data: p.b.data, stride: p.b.stride}, p.k, p.n)
	}
	whole, narrow, rowStep := w.Whole, w.Narrow, p.a.stride
	if p.a.transposed {
		whole, narrow, rowStep = w.TransposedWhole, w.TransposedNarrow, 1
	}
	// A masked load waits for stores to the elements that it masks, so the ragged columns come first.
	for j := (p.n - 1) &^ (w.NR - 1); j >= 0; j -= w.NR {
		cols := min(w.NR, p.n-j)
		for i, rows := 0, 0; i < p.m; i += rows {
			rows = w.nextRows(p.m - i)
			tile, strip := whole[rows-1], &p.a.data[i*rowStep]
			if cols < w.NR {
				tile = narrow[rows-1][(cols-1)>>w.LaneBits]
			}
			tile(strip, &b[j], &p.c.data[i*p.c.stride+j], strip, p.a.stride, ldb, p.c.stride, p.k, cols, p.alpha, p.beta)
		}
	}
}

// nextRows returns the height of the next tile. Two middling tiles beat a whole one and a sliver.
func (w *workspace[T]) nextRows(left int) int {
	if left > w.MR && left < 2*w.MR-2 {
		return (left + 1) / 2
	}
	return min(w.MR, left)
}

func (w *workspace[T]) inBlocks(p *product[T], only *triangle) {
	kc, nc := blockOfB(w.Kernel, p.k)
	mc := evenStep(p.m, w.MC, w.MR)
	for i := 0; i < p.m; i += mc {
		rows, beta := min(mc, p.m-i), p.beta
		for l := 0; l < p.k; l += kc {
			depth := min(kc, p.k-l)
			a := w.rowsOfA(p.a.from(i, l), rows, depth)
			for j := 0; j < p.n; j += nc {
				cols := min(nc, p.n-j)
				if only != nil && only.from(i, j).misses(rows, cols) {
					continue
				}
				b := w.panelsOfB(p.b.from(l, j), depth, cols, rows)
				if only != nil {
					w.triangleBlock(only.from(i, j), rows, cols, depth, p.alpha, a, b, beta, p.c.from(i, j))
				} else {
					w.block(rows, cols, depth, p.alpha, a, b, beta, p.c.from(i, j))
				}
			}
			beta = 1
		}
	}
}

// sideways computes the transpose of a thin product, such as Aᵀ·x. That transposes
// the small C in place of the large A, and rounds the same.
func (w *workspace[T]) sideways(p *product[T]) {
	const width = 1024
	for i := 0; i < p.m; i += width {
		part := p.part(i, 0, width, p.n)
		q := part.t()
		q.c = matrix[T]{data: w.c.take(q.m * q.n), stride: q.n}
		if p.beta != 0 {
			w.transpose(q.c, part.c, q.m, q.n)
		}
		w.inBlocks(&q, nil)
		w.transpose(part.c, q.c, q.n, q.m)
	}
}

// blockOfB returns the size of a block of B, which is wider where it is
// shallow. The depth decides how sums are rounded, so it depends on k alone.
func blockOfB[T kernel.Float](sizes *kernel.Kernel[T], k int) (kc, nc int) {
	kc = evenStep(k, sizes.KC, 16)
	return kc, sizes.KC * sizes.NC / (max(kc, sizes.KC/8) * sizes.NR) * sizes.NR
}

// block computes C = alpha·A·B + beta·C for one block of B, tile by tile.
func (w *workspace[T]) block(m, n, k int, alpha T, a matrix[T], b panels[T], beta T, c matrix[T]) {
	for i, rows := 0, 0; i < m; i += rows {
		rows = w.nextRows(m - i)
		strip, whole := &a.data[i*a.stride], w.Whole[rows-1]
		for j, panel := 0, 0; j < n; j, panel = j+w.NR, panel+1 {
			// Each of the first tiles prefetches one row of the next strip.
			ahead := &a.data[min(i+rows+min(panel, w.MR-1), m-1)*a.stride]
			tile, cols := whole, min(w.NR, n-j)
			if cols < w.NR {
				if w.Narrow == nil {
					w.throughScratch(rows, cols, k, alpha, a.from(i, 0), &b.data[panel*b.step], beta, c.from(i, j))
					break
				}
				tile = w.Narrow[rows-1][(cols-1)>>w.LaneBits]
			}
			tile(strip, &b.data[panel*b.step], &c.data[i*c.stride+j], ahead, a.stride, b.stride, c.stride, k, cols, alpha, beta)
		}
	}
}

// throughScratch computes a narrow tile as a whole one, for a kernel without masks.
func (w *workspace[T]) throughScratch(rows, cols, k int, alpha T, a matrix[T], panel *T, beta T, c matrix[T]) {
	tile := matrix[T]{data: w.tile.take(w.MR * w.NR), stride: w.NR}
	if beta != 0 {
		clear(tile.data)
		copyRows(tile, c, rows, cols)
	}
	w.Whole[rows-1](&a.data[0], panel, &tile.data[0], &a.data[0], a.stride, w.NR, w.NR, k, w.NR, alpha, beta)
	copyRows(c, tile, rows, cols)
}

// evenStep returns the step, a multiple of unit unless it covers n at once, that
// cuts n into as few and as equal pieces as a step of about limit does.
func evenStep(n, limit, unit int) int {
	if n <= limit {
		return n
	}
	return roundUp(ceilDiv(n, ceilDiv(n, limit)), unit)
}

func ceilDiv(n, d int) int { return (n + d - 1) / d }

func roundUp(n, unit int) int { return ceilDiv(n, unit) * unit }
