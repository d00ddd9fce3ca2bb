package mpiio

import (
	"math/bits"
	"slices"
)

// coverage has a bit for each byte of a block that some rank has written.
// Adding up lengths would not do, since ranks may write the same bytes.
type coverage []uint64

const allSet = ^uint64(0)

// reset empties c for a block whose size is a multiple of 64.
func (c *coverage) reset(size int) {
	*c = slices.Grow((*c)[:0], size/64)[:size/64]
	clear(*c)
}

// add marks extents of a block that starts at offset start of the file.
func (c coverage) add(extents []extent, start int) {
	for _, e := range extents {
		first, last := uint(e.offset-start), uint(e.end()-start-1)
		head, tail := allSet<<(first%64), allSet>>(63-last%64)
		if first/64 == last/64 {
			c[first/64] |= head & tail
			continue
		}
		c[first/64] |= head
		for i := first/64 + 1; i < last/64; i++ {
			c[i] = allSet
		}
		c[last/64] |= tail
	}
}

// next returns the first byte, from a given one on, whose bit differs from those of skip. At the end it returns the size.
func (c coverage) next(from int, skip uint64) int {
	mask := allSet << (from % 64)
	for i := from / 64; i < len(c); i, mask = i+1, allSet {
		if found := (c[i] ^ skip) & mask; found != 0 {
			return i*64 + bits.TrailingZeros64(found)
		}
	}
	return len(c) * 64
}

// compact appends the marked ranges, and moves their bytes to the front of block, end to end.
func (c coverage) compact(extents []extent, block []byte, start int) []extent {
	for filled, from := 0, c.next(0, 0); from < len(block); {
		to := c.next(from, allSet)
		if filled < from {
			copy(block[filled:], block[from:to])
		}
		extents = append(extents, extent{start + from, to - from})
		filled, from = filled+to-from, c.next(to, 0)
	}
	return extents
}
