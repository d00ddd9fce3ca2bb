package collectives

import "github.com/gompirun/gompi/internal/reduce"

// Blocks is a buffer with one block for each rank. Counts and offsets are in bytes.
type Blocks struct {
	Data            []byte
	Counts, Offsets []int
}

func (b Blocks) block(i int) []byte {
	if b.Counts[i] == 0 {
		return nil // its offset may be anything
	}
	return b.Data[b.Offsets[i]:][:b.Counts[i]]
}

// adjacent reports whether the blocks follow each other from the start of Data.
func (b Blocks) adjacent(c cuts) bool {
	for i, count := range b.Counts {
		if count > 0 && b.Offsets[i] != c.at(i) {
			return false
		}
	}
	return true
}

// cuts divides a buffer into adjacent blocks, one for each member of a team.
type cuts struct {
	each int   // the size of every block, if sums is nil
	sums []int // running totals: block i starts at sums[i]-sums[0]
}

func (s *scratch) cutsOf(blocks int, size func(i int) int) cuts {
	sums := s.ints.take(blocks + 1)
	sums[0] = 0
	for i := range blocks {
		sums[i+1] = sums[i] + size(i)
	}
	return cuts{sums: sums}
}

func (c cuts) at(i int) int {
	if c.sums == nil {
		return i * c.each
	}
	return c.sums[i] - c.sums[0]
}

func (c cuts) size(lo, hi int) int              { return c.at(hi) - c.at(lo) }
func (c cuts) span(b []byte, lo, hi int) []byte { return b[c.at(lo):c.at(hi)] }
func (c cuts) block(b []byte, i int) []byte     { return c.span(b, i, i+1) }

// from drops the first i blocks.
func (c cuts) from(i int) cuts {
	if c.sums != nil {
		c.sums = c.sums[i:]
	}
	return c
}

// segments cuts a long buffer into pieces of whole elements, for pipelines and for the cache.
// An empty buffer is one empty piece.
type segments struct{ count, size int }

func segmentsOf(bytes, target, element int) segments {
	if bytes <= target {
		return segments{1, bytes}
	}
	size := max(target/element, 1) * element
	return segments{(bytes + size - 1) / size, size}
}

// piece returns piece i of b, which is empty if b is absent on this rank.
func (s segments) piece(b []byte, i int) []byte {
	return b[min(i*s.size, len(b)):min((i+1)*s.size, len(b))]
}

// same reports whether a and b start at one address, which is how callers ask for "in place".
func same(a, b []byte) bool { return len(a) > 0 && len(b) > 0 && &a[0] == &b[0] }

func (r *Runner) apply(k *reduce.Kernel, dst, left, right []byte) {
	if r.err == nil && len(dst) > 0 {
		k.Apply(dst, left, right)
	}
}

// fold reduces count operands, at least one, from left to right.
func (r *Runner) fold(k *reduce.Kernel, dst []byte, count int, operand func(i int) []byte) {
	total := operand(0)
	for i := 1; i < count; i++ {
		r.apply(k, dst, total, operand(i))
		total = dst
	}
	copy(dst, total)
}
