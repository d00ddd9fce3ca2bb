package mpi

import (
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/gompirun/gompi/internal/comm"
	"github.com/gompirun/gompi/internal/mpierr"
)

// Cart is a communicator whose ranks lie on a grid, in row-major order.
type Cart struct {
	*Comm
	dims     []int
	periodic []bool
}

// Dims returns dims with its zeros replaced so that the product is ranks. The
// new entries are as close to each other as can be, largest first:
// Dims(12, 0, 0) is [4 3], and Dims(12, 0, 2, 0) is [3 2 2].
func Dims(ranks int, dims ...int) ([]int, error) {
	left, free := ranks, 0
	for _, d := range dims {
		if d == 0 {
			free++
		} else if d > 0 && left%d == 0 {
			left /= d
		} else {
			left = 0
		}
	}
	if left < 1 || free == 0 && left != 1 {
		return nil, mpierr.In(mpierr.New(ErrDims, "no grid of the form %v has %d ranks", dims, ranks), "Dims", "")
	}
	filled, factors := slices.Clone(dims), evenFactors(left, free)
	for i, d := range dims {
		if d == 0 {
			filled[i], factors = factors[0], factors[1:]
		}
	}
	return filled, nil
}

// evenFactors returns count factors of n in falling order, with the least gap between the first and the last.
func evenFactors(n, count int) (best []int) {
	var divisors []int
	for d := 1; d <= n/d; d++ {
		if n%d == 0 {
			divisors = append(divisors, d, n/d)
		}
	}
	slices.Sort(divisors)
	divisors = slices.Compact(divisors)
	var extend func(chosen []int, left, limit int)
	extend = func(chosen []int, left, limit int) {
		if len(chosen) == count {
			if left == 1 && count > 0 && (best == nil || chosen[0]-chosen[count-1] < best[0]-best[count-1]) {
				best = slices.Clone(chosen)
			}
			return
		}
		for _, d := range divisors {
			if d <= limit && left%d == 0 {
				extend(append(chosen, d), left/d, d)
			}
		}
	}
	extend(nil, n, n)
	return best
}

// Cart returns a grid of c's first ranks, which keep their numbers, or nil to
// those left over. It is collective. periodic says which dimensions wrap around; nil means none.
func (c *Comm) Cart(dims []int, periodic []bool) (*Cart, error) {
	if periodic == nil {
		periodic = make([]bool, len(dims))
	}
	size := 1
	for _, d := range dims {
		size = min(size*min(d, c.Size()+1), c.Size()+1)
	}
	switch {
	case c.IsInter():
		return nil, c.refuse("Cart", ErrComm, "the call needs an intracommunicator; Merge makes one")
	case len(periodic) != len(dims):
		return nil, c.refuse("Cart", ErrDims, "periodic has %d entries for %d dimensions", len(periodic), len(dims))
	case slices.ContainsFunc(dims, func(d int) bool { return d < 1 }):
		return nil, c.refuse("Cart", ErrDims, "%v has an entry below 1; Dims fills in zeros", dims)
	case size > c.Size():
		return nil, c.refuse("Cart", ErrTopology, "a grid of %v needs more than the %d ranks", dims, c.Size())
	}
	if err := c.sameEverywhere("Cart", fmt.Sprintf("dims %v and periodic %v", dims, periodic)); err != nil {
		return nil, err
	}
	color := 0
	if c.Rank() >= size {
		color = Undefined
	}
	grid, err := c.Split(color, 0)
	if grid == nil {
		return nil, err
	}
	return &Cart{grid, slices.Clone(dims), slices.Clone(periodic)}, nil
}

// refuse fails a collective in a way that does not leave the other ranks waiting for this one.
func (c *Comm) refuse(call string, class Class, format string, args ...any) error {
	err := c.errorf(call, class, format, args...)
	_ = c.core().Begin(comm.Barrier).End(err) // the same error, under another name
	return err
}

// sameEverywhere fails on every rank if their arguments differ, which would give them different neighbours.
func (c *Comm) sameEverywhere(call, arguments string) error {
	hash := crc32.ChecksumIEEE([]byte(arguments))
	greatest, err := AllreduceValue(c, [2]uint32{hash, ^hash}, Max)
	if err == nil && greatest[0] != ^greatest[1] {
		return c.errorf(call, ErrNotSame, "rank %d passed %s, and another did not", c.Rank(), arguments)
	}
	if e, ok := errors.AsType[*Error](err); ok {
		return mpierr.In(e, call, e.Comm)
	}
	return err
}

// Dims returns the grid's size in each dimension.
func (g *Cart) Dims() []int { return slices.Clone(g.dims) }

// Periodic says which dimensions wrap around.
func (g *Cart) Periodic() []bool { return slices.Clone(g.periodic) }

// Coords returns a rank's position, or nil if there is no such rank.
func (g *Cart) Coords(rank int) []int {
	if rank < 0 || rank >= g.Size() {
		return nil
	}
	coords := make([]int, len(g.dims))
	for i, d := range slices.Backward(g.dims) {
		coords[i], rank = rank%d, rank/d
	}
	return coords
}

// At returns the rank at a position: ProcNull beyond an edge that does not wrap
// around, and Undefined if there is not one coordinate for each dimension.
func (g *Cart) At(coords ...int) int {
	if len(coords) != len(g.dims) {
		return Undefined
	}
	rank := 0
	for i, d := range g.dims {
		if !g.periodic[i] && (coords[i] < 0 || coords[i] >= d) {
			return ProcNull
		}
		rank = rank*d + (coords[i]%d+d)%d
	}
	return rank
}

// Shift returns the ranks disp steps behind and ahead of the caller in dimension
// dim, as At does, ready for Sendrecv. Both are Undefined if there is no such dimension.
func (g *Cart) Shift(dim, disp int) (source, dest int) {
	if dim < 0 || dim >= len(g.dims) {
		return Undefined, Undefined
	}
	coords := g.Coords(g.Rank())
	coords[dim] -= disp
	source = g.At(coords...)
	coords[dim] += 2 * disp
	return source, g.At(coords...)
}

// Sub returns the caller's slice of the grid along the dimensions that keep
// marks: in two dimensions, Sub(false, true) is its row. It is collective.
func (g *Cart) Sub(keep ...bool) (*Cart, error) {
	if len(keep) != len(g.dims) {
		return nil, g.refuse("Sub", ErrDims, "keep has %d entries for %d dimensions", len(keep), len(g.dims))
	}
	if err := g.sameEverywhere("Sub", fmt.Sprintf("keep %v", keep)); err != nil {
		return nil, err
	}
	sub, color := new(Cart), 0
	for i, coord := range g.Coords(g.Rank()) {
		if keep[i] {
			sub.dims, sub.periodic = append(sub.dims, g.dims[i]), append(sub.periodic, g.periodic[i])
		} else {
			color = color*g.dims[i] + coord
		}
	}
	var err error
	if sub.Comm, err = g.Split(color, 0); err != nil {
		return nil, err
	}
	return sub, nil
}

// Dup is Comm.Dup that keeps the grid.
func (g *Cart) Dup() (*Cart, error) { return g.Cart(g.dims, g.periodic) }

// Free is Comm.Free, and does nothing on nil.
func (g *Cart) Free() error {
	if g == nil {
		return nil
	}
	return g.Comm.Free()
}
