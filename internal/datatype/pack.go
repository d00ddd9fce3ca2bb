package datatype

import (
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
		m.strided(offset+t.trueLo, count, stride, t.size)
	case t.isBasic() && stride == t.size:
		m.swapped(offset, count*t.size, t.kind.WordSize())
	case t.isBasic():
		for i := 0; i < count && m.done < len(m.wire); i++ {
			m.swapped(offset+i*stride, t.size, t.kind.WordSize())
		}
	default:
		for i := 0; i < count && m.done < len(m.wire); i++ {
			for _, p := range t.parts {
				at := offset + i*stride + p.offset
				if p.item.dense && (p.count == 1 || p.stride == p.item.size) {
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

// strided copies count runs of size bytes. Columns of single numbers get loops of their own.
func (m *mover) strided(offset, count, stride, size int) {
	whole := min(count, (len(m.wire)-m.done)/size)
	switch size {
	case 1:
		column[[1]byte](m, offset, whole, stride)
	case 2:
		column[[2]byte](m, offset, whole, stride)
	case 4:
		column[[4]byte](m, offset, whole, stride)
	case 8:
		column[[8]byte](m, offset, whole, stride)
	case 12:
		column[[12]byte](m, offset, whole, stride)
	case 16:
		column[[16]byte](m, offset, whole, stride)
	default:
		for i := range whole {
			m.run(offset+i*stride, size)
		}
	}
	if whole < count {
		m.run(offset+whole*stride, size)
	}
}

func column[T any](m *mover, offset, count, stride int) {
	if count == 0 {
		return
	}
	first, wire := unsafe.Add(m.base, offset), unsafe.Slice((*T)(unsafe.Pointer(&m.wire[m.done])), count)
	if m.packing {
		for i := range wire {
			wire[i] = *(*T)(unsafe.Add(first, i*stride))
		}
	} else {
		for i := range wire {
			*(*T)(unsafe.Add(first, i*stride)) = wire[i]
		}
	}
	m.done += count * int(unsafe.Sizeof(wire[0]))
}
