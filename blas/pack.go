package blas

import (
	"unsafe"

	"github.com/gompirun/gompi/blas/internal/kernel"
)

const cacheLine = 64 // bytes

func sizeOf[T kernel.Float]() int { return int(unsafe.Sizeof(T(0))) }

// A buffer is reusable memory that starts on a cache line.
type buffer[T kernel.Float] []T

// take returns n elements, whose values are arbitrary.
func (b *buffer[T]) take(n int) []T {
	if len(*b) < n {
		memory := make([]T, n+cacheLine/sizeOf[T]())
		skip := -uintptr(unsafe.Pointer(&memory[0])) % cacheLine
		*b = memory[int(skip)/sizeOf[T]():]
	}
	return (*b)[:n]
}

// A workspace is what one thread needs to compute a product.
type workspace[T kernel.Float] struct {
	*kernel.Kernel[T]
	a, b, c        buffer[T]
	tile, diagonal buffer[T] // a tile of C at its edge, and one that a triangle's edge crosses
}

// panels is a block of B as a row of matrices that are each a tile wide.
type panels[T kernel.Float] struct {
	data   []T
	stride int // from row to row
	step   int // from panel to panel
}

// from returns the panels from the given one on.
func (p panels[T]) from(panel int) panels[T] {
	return panels[T]{p.data[panel*p.step:], p.stride, p.step}
}

// rowsOfA returns m×k elements of a with each row contiguous.
func (w *workspace[T]) rowsOfA(a matrix[T], m, k int) matrix[T] {
	if !a.transposed {
		return a
	}
	stride := oddLines[T](k)
	rows := matrix[T]{data: w.a.take(m * stride), stride: stride}
	const batch = 256 // rows being filled at a time, so that they stay in the cache
	for i := 0; i < m; i += batch {
		w.transpose(rows.from(i, 0), a.from(i, 0), min(batch, m-i), k)
	}
	return rows
}

// oddLines returns a stride for rows of n elements. An odd number of cache lines spreads a column over the cache's sets.
func oddLines[T kernel.Float](n int) int {
	line := cacheLine / sizeOf[T]()
	return (ceilDiv(n, line) | 1) * line
}

// panelsOfB returns k×n elements of b, ready to be multiplied by m rows of A.
func (w *workspace[T]) panelsOfB(b matrix[T], k, n, m int) panels[T] {
	if w.usableInPlace(b, k, n, m) {
		return panels[T]{b.data, b.stride, w.NR}
	}
	return w.packPanels(b, k, n)
}

func (w *workspace[T]) packPanels(b matrix[T], k, n int) panels[T] {
	packed := w.b.take(k * ((n + w.NR - 1) &^ (w.NR - 1)))
	j := 0
	if n >= w.NR && !b.transposed {
		whole := n / w.NR
		w.CopyPanels(&packed[0], &b.data[0], b.stride, k, whole)
		j = whole * w.NR
	}
	for ; j < n; j += w.NR {
		panel, cols := matrix[T]{data: packed[j*k:][:k*w.NR], stride: w.NR}, min(w.NR, n-j)
		if cols < w.NR && w.Narrow == nil {
			clear(panel.data) // stale subnormal numbers would slow the kernel
		}
		if b.transposed {
			w.transpose(panel, b.from(0, j), k, cols)
		} else {
			copyRows(panel, b.from(0, j), k, cols)
		}
	}
	return panels[T]{packed, w.NR, k * w.NR}
}

// unpackPanels undoes packPanels.
func (w *workspace[T]) unpackPanels(b matrix[T], packed panels[T], k, n int) {
	for j := 0; j < n; j += w.NR {
		panel, cols := matrix[T]{data: packed.data[j*k:], stride: w.NR}, min(w.NR, n-j)
		if b.transposed {
			w.transpose(b.from(0, j), panel, cols, k)
		} else {
			copyRows(b.from(0, j), panel, k, cols)
		}
	}
}

// usableInPlace reports whether packing b would cost more than it saves: when
// it is used too few times, or is compact enough for the level 1 cache as it is.
func (w *workspace[T]) usableInPlace(b matrix[T], k, n, m int) bool {
	if b.transposed || w.Narrow == nil && n%w.NR != 0 {
		return false
	}
	const level1 = 32 << 10
	return m <= 2*w.MR || b.stride <= w.NR || (k-1)*b.stride+n <= level1/sizeOf[T]()
}

func copyRows[T kernel.Float](dst, src matrix[T], rows, cols int) {
	for i := range rows {
		copy(dst.data[i*dst.stride:][:cols], src.data[i*src.stride:][:cols])
	}
}

// transpose sets rows×cols elements of dst, as it is stored, to the transpose of src, as that is stored.
// A last block that would reach past an edge is moved back, and overlaps the one before.
func (w *workspace[T]) transpose(dst, src matrix[T], rows, cols int) {
	const step = kernel.TransposeStep
	for _, t := range w.Transposers {
		if rows < step || cols < t.Rows {
			continue
		}
		for j := 0; j < cols; j += t.Rows {
			j := min(j, cols-t.Rows)
			t.Run(&dst.data[j], &src.data[j*src.stride], dst.stride, src.stride, rows-rows%step)
			if last := rows - step; rows%step != 0 {
				t.Run(&dst.data[last*dst.stride+j], &src.data[j*src.stride+last], dst.stride, src.stride, step)
			}
		}
		return
	}
	for j := range cols {
		for i, x := range src.data[j*src.stride:][:rows] {
			dst.data[i*dst.stride+j] = x
		}
	}
}
