package buffer

import "github.com/gompirun/gompi/internal/mpierr"

// Blocks is one buffer for each rank: ranges of one whole, or separate parts.
type Blocks struct {
	whole          Desc
	counts, displs []int
	parts          []Desc
}

// Split divides d. Nil displs puts the blocks end to end.
func (d Desc) Split(counts, displs []int) Blocks {
	if displs == nil {
		displs = make([]int, len(counts))
		for i := 1; i < len(counts); i++ {
			displs[i] = displs[i-1] + counts[i-1]
		}
	}
	return Blocks{whole: d, counts: counts, displs: displs}
}

// Parts makes a block of each buffer.
func Parts(parts []Desc) Blocks { return Blocks{parts: parts} }

// Check verifies that b has n valid blocks.
func (b *Blocks) Check(n int) error {
	if given := max(len(b.parts), len(b.counts)); given != n {
		return mpierr.New(mpierr.Count, "%d blocks for %d ranks", given, n)
	}
	for _, part := range b.parts {
		if err := part.Err(); err != nil {
			return err
		}
	}
	if err := b.whole.Err(); err != nil {
		return err
	}
	if len(b.displs) != len(b.counts) {
		return mpierr.New(mpierr.Count, "%d displacements for %d counts", len(b.displs), len(b.counts))
	}
	for i, count := range b.counts {
		if count < 0 {
			return mpierr.New(mpierr.Count, "block %d has %d items", i, count)
		}
		if first := b.displs[i]; count > 0 && (first < 0 || first > b.whole.count-count) {
			return mpierr.New(mpierr.Buffer, "block %d has %d items from item %d, and the buffer has %d", i, count, first, b.whole.count)
		}
	}
	return nil
}

// Whole returns the buffer that was split, which is empty for separate parts.
func (b *Blocks) Whole() Desc { return b.whole }

// Part returns block i of checked Blocks.
func (b *Blocks) Part(i int) Desc {
	if b.parts != nil {
		return b.parts[i]
	}
	return b.whole.Sub(b.displs[i], b.counts[i])
}

// AppendLayout returns the memory of checked Blocks, and appends each block's size and offset
// in bytes, if they are ranges of one host buffer in wire form.
func (b *Blocks) AppendLayout(sizes, offsets []int) (data []byte, _, _ []int, ok bool) {
	if data, ok = b.whole.Direct(); !ok || b.parts != nil {
		return nil, sizes, offsets, false
	}
	item := 0
	if len(data) > 0 {
		item = b.whole.typ.Size()
	}
	for i, count := range b.counts {
		sizes, offsets = append(sizes, count*item), append(offsets, b.displs[i]*item)
	}
	return data, sizes, offsets, true
}
