package datatype

import (
	"slices"
	"unsafe"

	"github.com/gompirun/gompi/internal/reduce"
)

// Pack writes count items at base to wire, or as long a prefix as fits, and returns the bytes written.
// The caller has checked Span(count) against the memory.
func (t *Type) Pack(wire []byte, base unsafe.Pointer, count int) int {
	m := mover{base: base, wire: wire, packing: true}
	m.move(t, 0, count, t.extent())
	return m.done
}

// Unpack is the reverse of Pack. A short wire fills a prefix and leaves the rest of the memory alone.
func (t *Type) Unpack(base unsafe.Pointer, count int, wire []byte) int {
	m := mover{base: base, wire: wire}
	m.move(t, 0, count, t.extent())
	return m.done
}

// A mover copies between memory and the wire. It forms pointers only to data,
// since the offsets on the way there may lie outside the allocation.
type mover struct {
	base    unsafe.Pointer
	wire    []byte
	done    int
	packing bool
}

func (m *mover) move(t *Type, offset, count, stride int) {
	switch {
	case t.size == 0 || count == 0 || m.done == len(m.wire):
	case t.dense && (count == 1 || stride == t.size):
		m.run(offset+t.trueLo, count*t.size)
	case t.dense:
		whole := min(count, (len(m.wire)-m.done)/t.size)
		m.column(offset+t.trueLo, stride, m.done, t.size, whole, t.size)
		if m.done += whole * t.size; whole < count {
			m.run(offset+whole*stride+t.trueLo, t.size)
		}
	case t.isBasic() && stride == t.size:
		m.swapped(offset, count*t.size, t.kind.WordSize())
	case t.isBasic():
		for i := 0; i < count && m.done < len(m.wire); i++ {
			m.swapped(offset+i*stride, t.size, t.kind.WordSize())
		}
	default:
		for i := m.records(t, offset, count, stride); i < count && m.done < len(m.wire); i++ {
			for _, p := range t.parts {
				at := offset + i*stride + p.offset
				if p.isRun() {
					m.run(at+p.item.trueLo, p.count*p.item.size)
				} else {
					m.move(p.item, at, p.count, p.stride)
				}
			}
		}
	}
}

// run copies up to n adjacent bytes.
func (m *mover) run(offset, n int) {
	if n = min(n, len(m.wire)-m.done); n == 0 {
		return
	}
	to, from := unsafe.Add(m.base, offset), unsafe.Pointer(&m.wire[m.done])
	if m.packing {
		to, from = from, to
	}
	m.done += n
	switch n {
	case 4:
		*(*[4]byte)(to) = *(*[4]byte)(from)
	case 8:
		*(*[8]byte)(to) = *(*[8]byte)(from)
	default:
		copy(unsafe.Slice((*byte)(to), n), unsafe.Slice((*byte)(from), n))
	}
}

// swapped is run for a big-endian machine.
func (m *mover) swapped(offset, n, word int) {
	start := m.done
	m.run(offset, n)
	if m.packing {
		reduce.Swap(m.wire[start:m.done], word)
	} else {
		reduce.Swap(unsafe.Slice((*byte)(unsafe.Add(m.base, offset)), m.done-start), word)
	}
}

// isRun reports whether the part is adjacent bytes in wire form.
func (p part) isRun() bool { return p.item.dense && (p.count == 1 || p.stride == p.item.size) }

// records copies small structs field by field, in batches that stay in the first-level cache,
// which decides how to copy a field once a batch. It returns how many items it copied.
func (m *mover) records(t *Type, offset, count, stride int) int {
	const batch, largest = 64, 256
	count = min(count, (len(m.wire)-m.done)/t.size)
	if count < 4 || t.size > largest || slices.ContainsFunc(t.parts, func(p part) bool { return !p.isRun() }) {
		return 0
	}
	for i := 0; i < count; i += batch {
		n, at := min(batch, count-i), m.done
		for _, p := range t.parts {
			size := p.count * p.item.size
			m.column(offset+i*stride+p.offset+p.item.trueLo, stride, at, t.size, n, size)
			at += size
		}
		m.done += n * t.size
	}
	return count
}

// column copies count runs of size bytes, which lie at regular distances both in memory and on the wire.
func (m *mover) column(offset, stride, wireOffset, wireStride, count, size int) {
	if count == 0 {
		return
	}
	to, from := cursor{unsafe.Add(m.base, offset), stride}, cursor{unsafe.Pointer(&m.wire[wireOffset]), wireStride}
	if m.packing {
		to, from = from, to
	}
	switch size {
	case 1:
		copyEach[[1]byte](to, from, count)
	case 2:
		copyEach[[2]byte](to, from, count)
	case 4:
		copyEach[[4]byte](to, from, count)
	case 8:
		copyEach[[8]byte](to, from, count)
	case 12:
		copyEach[[12]byte](to, from, count)
	case 16:
		copyEach[[16]byte](to, from, count)
	default:
		for i := range count {
			copy(unsafe.Slice((*byte)(to.at(i)), size), unsafe.Slice((*byte)(from.at(i)), size))
		}
	}
}

type cursor struct {
	first  unsafe.Pointer
	stride int
}

func (c cursor) at(i int) unsafe.Pointer { return unsafe.Add(c.first, i*c.stride) }

func copyEach[T any](to, from cursor, count int) {
	for i := range count {
		*(*T)(to.at(i)) = *(*T)(from.at(i))
	}
}
