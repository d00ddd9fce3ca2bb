package datatype

import "fmt"

// A Distribution deals one dimension of an array out to the ranks along one dimension of a grid:
// blocks of Block items go to each rank in turn.
type Distribution struct {
	Size  int // of the array
	Ranks int // of the grid
	Block int // 0 gives each rank one block, as short as can be
}

// Darray returns rank's share of a distributed array. Its extent is the whole array's.
// Ranks fill the grid in row-major order, whatever the array's order is.
func Darray(rank int, dims []Distribution, order Order, t *Type) (*Type, error) {
	coords, rest := make([]int, len(dims)), rank
	for dim := len(dims) - 1; dim >= 0; dim-- {
		d := dims[dim]
		if d.Size < 0 || d.Ranks < 1 || d.Block < 0 {
			return nil, fmt.Errorf("dimension %d: %d items cannot be dealt to %d ranks in blocks of %d", dim, d.Size, d.Ranks, d.Block)
		}
		coords[dim], rest = rest%d.Ranks, rest/d.Ranks
	}
	if len(dims) == 0 || rank < 0 || rest > 0 {
		return nil, fmt.Errorf("rank %d is not in the grid of %d dimensions", rank, len(dims))
	}
	for i := range dims {
		dim := i
		if order == RowMajor {
			dim = len(dims) - 1 - i
		}
		var err error
		if t, err = dims[dim].share(coords[dim], t); err != nil {
			return nil, err
		}
	}
	return t, nil
}

// share returns the items that the rank at coord gets, with the extent of them all.
func (d Distribution) share(coord int, t *Type) (*Type, error) {
	length := min(d.Block, d.Size)
	if length == 0 {
		length = (d.Size-1)/d.Ranks + 1
	}
	length = max(length, 1)
	var c checked
	extent := c.mul(d.Size, t.extent())
	block, err := Contiguous(length, t)
	if err != nil || c.overflow {
		return nil, errTooLarge
	}
	var parts []part
	step := length * t.extent()
	whole, short := d.Size/length, d.Size%length
	if coord < whole {
		parts = append(parts, part{coord * step, (whole-coord-1)/d.Ranks + 1, min(d.Ranks, whole) * step, block})
	}
	if whole%d.Ranks == coord {
		parts = append(parts, part{whole * step, short, t.extent(), t})
	}
	if t, err = compose(parts...); err != nil {
		return nil, err
	}
	return Resized(0, extent, t)
}
