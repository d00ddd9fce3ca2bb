package abi

import (
	"cmp"
	"slices"

	"github.com/gompirun/gompi/internal/buffer"
	"github.com/gompirun/gompi/internal/mpierr"
	"github.com/gompirun/gompi/mpi"
)

// shares is a buffer for each rank, as the collectives that end in v describe them.
type shares struct {
	at             address
	counts, displs array
	typ            handle
}

// typedShares is shares with a datatype for each, and displacements in bytes.
type typedShares struct {
	at             address
	counts, displs array
	types          handles
}

// blockLists holds the arguments of a collective that have an entry for each rank.
type blockLists struct {
	in, out buffer.Blocks
	counts  []int

	numbers []int // the storage of the above
	parts   []buffer.Desc
}

// emptyLists returns those of c's next collective.
func (c *communicator) emptyLists() *blockLists {
	l := &c.collective.lists
	l.numbers, l.parts = l.numbers[:0], l.parts[:0]
	return l
}

// extend lengthens *storage by n, and returns the new part.
func extend[T any](storage *[]T, n int) []T {
	used := len(*storage)
	*storage = slices.Grow(*storage, n)[:used+n]
	return (*storage)[used:]
}

// read is array.read of a checked array.
func (l *blockLists) read(a array, n int) []int {
	values := extend(&l.numbers, n)
	for i := range values {
		values[i] = a.get(i)
	}
	return values
}

func invalidBlocks(err error, n int) buffer.Blocks {
	return buffer.Invalid(mpierr.New(mpi.ErrArg, "%w", err)).Split(make([]int, n), nil)
}

func (l *blockLists) blocks(s shares, n int) buffer.Blocks {
	if n == 0 {
		return buffer.Blocks{}
	}
	if s.counts.check(n) != nil || s.displs.check(n) != nil {
		return invalidBlocks(errNullPointer, n)
	}
	counts, displs := l.read(s.counts, n), l.read(s.displs, n)
	// Displacements may be negative, so the whole starts at the lowest.
	first, end := 0, 0
	for i, count := range counts {
		if count > 0 {
			first, end = min(first, displs[i]), max(end, displs[i]+count)
		}
	}
	if first < 0 {
		if t := types.find(s.typ); t != nil {
			_, extent := t.layout.Extent()
			s.at += address(first * extent)
			for i := range displs {
				displs[i] -= first
			}
		}
	}
	return share{s.at, end - first, s.typ}.desc().Split(counts, displs)
}

func (l *blockLists) typedBlocks(s typedShares, n int) buffer.Blocks {
	if err := cmp.Or(s.counts.check(n), s.displs.check(n), s.types.check(n)); err != nil {
		return invalidBlocks(err, n)
	}
	parts := extend(&l.parts, n)
	for i := range parts {
		if parts[i] = (buffer.Desc{}); s.counts.get(i) != 0 {
			parts[i] = share{s.at + address(s.displs.get(i)), s.counts.get(i), s.types.get(i)}.desc()
		}
	}
	return buffer.Parts(parts)
}
