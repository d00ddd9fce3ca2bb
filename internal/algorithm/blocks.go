package algorithm

// Blocks places a block for each rank in a buffer. Sizes and offsets are in bytes.
type Blocks struct{ Sizes, Offsets []int }

// Of returns block i of data.
func (b Blocks) Of(data []byte, i int) []byte {
	if b.Sizes[i] == 0 {
		return nil // its offset may be anything
	}
	return data[b.Offsets[i]:][:b.Sizes[i]]
}

func (b Blocks) block(s span, i int) span {
	if b.Sizes[i] == 0 {
		return none
	}
	return s.Slice(b.Offsets[i], b.Offsets[i]+b.Sizes[i])
}

// adjacent reports whether the blocks follow each other from the start of the buffer, as in p.
func (b Blocks) adjacent(p partition) bool {
	for i, size := range b.Sizes {
		if size > 0 && b.Offsets[i] != p.at(i) {
			return false
		}
	}
	return true
}

// A partition divides a buffer into adjacent blocks, one for each member of a team.
type partition struct {
	each int   // the size of every block, if sums is nil
	sums []int // running totals: block i starts at sums[i]-sums[0]
}

func (b *builder) partition(blocks int, size func(i int) int) partition {
	sums := b.offsets.take(blocks + 1)
	for i := range blocks {
		sums[i+1] = sums[i] + size(i)
	}
	return partition{sums: sums}
}

func (p partition) at(i int) int {
	if p.sums == nil {
		return i * p.each
	}
	return p.sums[i] - p.sums[0]
}

func (p partition) size(lo, hi int) int            { return p.at(hi) - p.at(lo) }
func (p partition) blocks(s span, lo, hi int) span { return s.Slice(p.at(lo), p.at(hi)) }
func (p partition) block(s span, i int) span       { return p.blocks(s, i, i+1) }

// longest returns the size of the longest of n blocks.
func (p partition) longest(n int) int {
	longest := p.each
	for i := 0; p.sums != nil && i < n; i++ {
		longest = max(longest, p.size(i, i+1))
	}
	return longest
}

// from drops the first i blocks.
func (p partition) from(i int) partition {
	if p.sums != nil {
		p.sums = p.sums[i:]
	}
	return p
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

// piece returns piece i of data, which is empty if data is.
func (s segments) piece(data span, i int) span {
	return data.Slice(min(i*s.size, data.Len()), min((i+1)*s.size, data.Len()))
}
