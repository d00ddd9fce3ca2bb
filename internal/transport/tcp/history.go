package tcp

const (
	historySize = 256 << 10
	// bulkFrom is the size of a write that is not kept.
	bulkFrom = 64<<10 + 1
)

// history is the latest bytes that were written to a path. It grows only as it is used.
type history struct {
	ring  []byte
	next  int    // where in ring the next byte goes, once ring is full
	total uint64 // bytes written in all
}

func (h *history) add(b []byte) {
	if h.total += uint64(len(b)); len(b) >= bulkFrom {
		h.ring, h.next = h.ring[:0], 0
		return
	}
	growth := min(len(b), historySize-len(h.ring))
	h.ring, b = append(h.ring, b[:growth]...), b[growth:]
	for len(b) > 0 {
		n := copy(h.ring[h.next:], b)
		h.next, b = (h.next+n)%historySize, b[n:]
	}
}

// since returns a copy of all that was written from offset on, if it has been kept.
func (h *history) since(offset uint64) ([]byte, bool) {
	if offset > h.total || h.total-offset > uint64(len(h.ring)) {
		return nil, false
	}
	ordered := append(append([]byte(nil), h.ring[h.next:]...), h.ring[:h.next]...)
	return ordered[len(ordered)-int(h.total-offset):], true
}
