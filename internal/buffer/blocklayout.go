package buffer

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
