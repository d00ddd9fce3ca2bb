package mpi

import (
	"slices"

	"github.com/gompirun/gompi/internal/comm"
)

// Cart is a communicator whose ranks lie on a grid, in row-major order. A rank's neighbours,
// as [Comm.NeighborAlltoall] and its like see them, are for each dimension the rank behind and then the rank ahead.
type Cart struct {
	*Comm
	grid *comm.Topology
}

// Cart returns a grid of c's first ranks, which keep their numbers, or nil to
// those left over. It is collective. periodic says which dimensions wrap around; nil means none.
func (c *Comm) Cart(dims []int, periodic []bool) (*Cart, error) {
	return newCart(c.core().CreateCart(dims, orNone(periodic, len(dims)), false))
}

// Grid returns a grid of all c's ranks for a domain of the given shape, in cells. It chooses the
// grid's dimensions and renumbers the ranks so that the faces between facets are as small as can be, then
// those between hosts, and then those between ranks. It is collective. periodic is as for Cart.
func (c *Comm) Grid(shape []int, periodic []bool) (*Cart, error) {
	return newCart(c.core().CreateGrid(shape, orNone(periodic, len(shape))))
}

func orNone(periodic []bool, dimensions int) []bool {
	if periodic == nil {
		return make([]bool, dimensions)
	}
	return periodic
}

func newCart(c *comm.Comm, err error) (*Cart, error) {
	if c == nil {
		return nil, err
	}
	return &Cart{(*Comm)(c), c.Topology()}, nil
}

// Block returns the caller's part of a domain of the given shape: its first cell and its size in each
// dimension. Sizes differ by at most one. Both are nil if shape has the wrong number of dimensions.
func (g *Cart) Block(shape []int) (start, size []int) {
	if len(shape) != len(g.grid.Dims) {
		return nil, nil
	}
	for dim, coord := range g.Coords(g.Rank()) {
		lo, hi := shape[dim]*coord/g.grid.Dims[dim], shape[dim]*(coord+1)/g.grid.Dims[dim]
		start, size = append(start, lo), append(size, hi-lo)
	}
	return start, size
}

// Dims returns the grid's size in each dimension.
func (g *Cart) Dims() []int { return slices.Clone(g.grid.Dims) }

// Periodic says which dimensions wrap around.
func (g *Cart) Periodic() []bool { return slices.Clone(g.grid.Periodic) }

// Coords returns a rank's position, or nil if there is no such rank.
func (g *Cart) Coords(rank int) []int {
	if rank < 0 || rank >= g.Size() {
		return nil
	}
	return g.grid.Coords(rank)
}

// At returns the rank at a position: ProcNull beyond an edge that does not wrap
// around, and Undefined if there is not one coordinate for each dimension.
func (g *Cart) At(coords ...int) int {
	if len(coords) != len(g.grid.Dims) {
		return Undefined
	}
	return g.grid.At(coords)
}

// Shift returns the ranks disp steps behind and ahead of the caller in dimension
// dim, as At does, ready for Sendrecv. Both are Undefined if there is no such dimension.
func (g *Cart) Shift(dim, disp int) (source, dest int) {
	if dim < 0 || dim >= len(g.grid.Dims) {
		return Undefined, Undefined
	}
	return g.grid.Step(g.Rank(), dim, -disp), g.grid.Step(g.Rank(), dim, disp)
}

// Sub returns the caller's slice of the grid along the dimensions that keep
// marks: in two dimensions, Sub(false, true) is its row. It is collective.
func (g *Cart) Sub(keep ...bool) (*Cart, error) { return newCart(g.core().CartSub(keep)) }

// Dup is Comm.Dup that keeps the grid.
func (g *Cart) Dup() (*Cart, error) { return newCart(g.core().Dup()) }

// Free is Comm.Free, and does nothing on nil.
func (g *Cart) Free() error {
	if g == nil {
		return nil
	}
	return g.Comm.Free()
}
