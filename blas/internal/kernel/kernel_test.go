//go:build unix

package kernel

import (
	"fmt"
	"os"
	"slices"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A fence is memory between two pages that fault, so that a stray read shows too.
type fence[T Float] struct {
	memory []T
	atEnd  bool
}

const guard = -777

func newFence[T Float](t *testing.T, atEnd bool) fence[T] {
	page := os.Getpagesize()
	size := max(page, 16<<10)
	memory, err := unix.Mmap(-1, 0, size+2*page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = unix.Munmap(memory) })
	if err := unix.Mprotect(memory[page:page+size], unix.PROT_READ|unix.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	return fence[T]{unsafe.Slice((*T)(unsafe.Pointer(&memory[page])), size/int(unsafe.Sizeof(T(0)))), atEnd}
}

// matrix lays out small integers against one of the pages, with guard cells
// between the rows and up to the other page.
func (f fence[T]) matrix(rows, cols, stride int) []T {
	f.memory[0] = guard
	for filled := 1; filled < len(f.memory); filled *= 2 {
		copy(f.memory[filled:], f.memory[:filled])
	}
	size := (rows-1)*stride + cols
	data := f.memory[:size]
	if f.atEnd {
		data = f.memory[len(f.memory)-size:]
	}
	for i := range rows {
		for j := range cols {
			data[i*stride+j] = T((i*131+j*17+stride)%251 - 125)
		}
	}
	return data
}

// expect checks that run changes all of f's memory just as model does.
func (f fence[T]) expect(t *testing.T, what string, model, run func()) {
	t.Helper()
	before := slices.Clone(f.memory)
	model()
	want := slices.Clone(f.memory)
	copy(f.memory, before)
	run()
	if !slices.Equal(f.memory, want) {
		t.Fatalf("%s: wrong result, or a guard cell changed", what)
	}
}

func TestKernelsStayInBounds(t *testing.T) {
	testKernels(t, Float64)
	testKernels(t, Float32)
}

func testKernels[T Float](t *testing.T, kernels []*Kernel[T]) {
	for _, kernel := range kernels {
		for _, atEnd := range []bool{false, true} {
			t.Run(fmt.Sprintf("%s/%T/atEnd=%v", kernel.Name, T(0), atEnd), func(t *testing.T) {
				a, b, c := newFence[T](t, atEnd), newFence[T](t, atEnd), newFence[T](t, atEnd)
				for rows := 1; rows <= kernel.MR; rows++ {
					for k := 1; k <= 9; k++ {
						testTile(t, kernel.Whole[rows-1], false, rows, kernel.NR, k, a, b, c)
						if kernel.TransposedWhole != nil {
							testTile(t, kernel.TransposedWhole[rows-1], true, rows, kernel.NR, k, a, b, c)
						}
					}
					for cols := 1; cols <= kernel.NR && kernel.Narrow != nil; cols++ {
						testTile(t, kernel.Narrow[rows-1][(cols-1)>>kernel.LaneBits], false, rows, cols, 1+(rows+cols)%9, a, b, c)
						testTile(t, kernel.TransposedNarrow[rows-1][(cols-1)>>kernel.LaneBits], true, rows, cols, 1+(rows+cols)%9, a, b, c)
					}
				}
				testPacking(t, kernel, a, c)
			})
		}
	}
}

func testTile[T Float](t *testing.T, tile Tile[T], transposed bool, rows, cols, k int, fa, fb, fc fence[T]) {
	for _, beta := range []T{0, -3} {
		lda, ldb, ldc := k+1, cols+2, cols+3
		a, b, c := fa.matrix(rows, k, lda), fb.matrix(k, cols, ldb), fc.matrix(rows, cols, ldc)
		down, across := lda, 1
		if transposed {
			lda = rows + 1
			a, down, across = fa.matrix(k, rows, lda), 1, lda
		}
		fc.expect(t, fmt.Sprintf("tile %d×%d×%d, beta=%v", rows, cols, k, beta), func() {
			for i := range rows {
				for j := range cols {
					c[i*ldc+j] *= beta
					for l := range k {
						c[i*ldc+j] += 2 * a[i*down+l*across] * b[l*ldb+j]
					}
				}
			}
		}, func() { tile(&a[0], &b[0], &c[0], &a[0], lda, ldb, ldc, k, cols, 2, beta) })
	}
}

func testPacking[T Float](t *testing.T, kernel *Kernel[T], from, to fence[T]) {
	for count := 1; count <= 3; count++ {
		rows, cols := 2*count-1, count*kernel.NR
		src, dst := from.matrix(rows, cols, cols+1), to.matrix(1, rows*cols, 0)
		to.expect(t, fmt.Sprintf("copying %d panels", count), func() {
			for i := range rows {
				for j := range cols {
					dst[(j/kernel.NR*rows+i)*kernel.NR+j%kernel.NR] = src[i*(cols+1)+j]
				}
			}
		}, func() { kernel.CopyPanels(&dst[0], &src[0], cols+1, rows, count) })

		for _, transposer := range kernel.Transposers {
			rows, cols := transposer.Rows, count*TransposeStep
			lds, ldd := cols+1, rows+2
			src, dst := from.matrix(rows, cols, lds), to.matrix(cols, rows, ldd)
			to.expect(t, fmt.Sprintf("transposing %d×%d", rows, cols), func() {
				for i := range rows {
					for j := range cols {
						dst[j*ldd+i] = src[i*lds+j]
					}
				}
			}, func() { transposer.Run(&dst[0], &src[0], ldd, lds, cols) })
		}
	}
}
