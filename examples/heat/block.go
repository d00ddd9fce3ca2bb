package main

import (
	"math"
	"slices"

	"github.com/gompirun/gompi/mpi"
)

// rate is the share of a difference in temperature that crosses a face in one step. Above 1/6 the method is unstable.
const rate = 0.125

var cell = mpi.TypeOf[float64]()

// A block is one rank's part of the box. Round it lies a halo, one cell thick,
// for the neighbours' faces. At the walls of the box the halo stays at 0.
type block struct {
	grid        *mpi.Cart
	box         shape
	start, size []int // in the box
	padded      []int // the size with the halo
	sides       []side

	step      int
	now, next []float64
}

// A side is what a block swaps with one neighbour.
type side struct {
	neighbour  int // ProcNull at a wall
	face, halo *mpi.Datatype
}

func newBlock(grid *mpi.Cart, box shape) *block {
	b := &block{grid: grid, box: box}
	b.start, b.size = grid.Block(box[:])
	b.padded = []int{b.size[0] + 2, b.size[1] + 2, b.size[2] + 2}
	for dim, n := range b.size {
		behind, ahead := grid.Shift(dim, 1)
		b.sides = append(b.sides, side{behind, b.plane(dim, 1), b.plane(dim, 0)}, side{ahead, b.plane(dim, n), b.plane(dim, n+1)})
	}
	b.now = make([]float64, b.padded[0]*b.padded[1]*b.padded[2])
	b.next = slices.Clone(b.now)

	// The box starts warmest in the middle, as half a sine wave in each dimension.
	wave := func(dim, i int) float64 { return math.Sin(math.Pi * float64(b.start[dim]+i) / float64(box[dim]+1)) }
	b.eachRow(func(x, y, row int) {
		for z := 1; z <= b.size[2]; z++ {
			b.now[row+z] = wave(0, x) * wave(1, y) * wave(2, z)
		}
	})
	return b
}

// plane picks the cells that have one index in a dimension.
func (b *block) plane(dim, index int) *mpi.Datatype {
	size, start := slices.Clone(b.size), []int{1, 1, 1}
	size[dim], start[dim] = 1, index
	return cell.Subarray(b.padded, size, start)
}

// eachRow visits the rows along the last dimension. A row's cell z is at row+z.
func (b *block) eachRow(visit func(x, y, row int)) {
	for x := 1; x <= b.size[0]; x++ {
		for y := 1; y <= b.size[1]; y++ {
			visit(x, y, (x*b.padded[1]+y)*b.padded[2])
		}
	}
}

func (b *block) swapFaces() error {
	cells := mpi.Slice(b.now)
	var requests []mpi.Request
	for _, s := range b.sides {
		requests = append(requests, b.grid.Irecv(cells.As(1, s.halo), s.neighbour, 0), b.grid.Isend(cells.As(1, s.face), s.neighbour, 0))
	}
	return mpi.WaitAll(requests...)
}

// diffuse takes one step of the heat equation.
func (b *block) diffuse() {
	u, dx, dy := b.now, b.padded[1]*b.padded[2], b.padded[2]
	b.eachRow(func(_, _, row int) {
		for i := row + 1; i <= row+b.size[2]; i++ {
			b.next[i] = u[i] + rate*(u[i-dx]+u[i+dx]+u[i-dy]+u[i+dy]+u[i-1]+u[i+1]-6*u[i])
		}
	})
	b.now, b.next = b.next, b.now
	b.step++
}

func (b *block) heat() (sum float64) {
	b.eachRow(func(_, _, row int) {
		for z := 1; z <= b.size[2]; z++ {
			sum += b.now[row+z]
		}
	})
	return sum
}
