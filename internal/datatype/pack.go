package datatype

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

// Pack writes count items at base to wire, or as long a prefix as fits, and returns the bytes written.
// The caller has checked Span(count) against the memory.
func (t *Type) Pack(wire []byte, base unsafe.Pointer, count int) int {
	return t.PackAt(wire, base, count, 0)
}

// Unpack is the reverse of Pack. A short wire fills a prefix and leaves the rest of the memory alone.
func (t *Type) Unpack(base unsafe.Pointer, count int, wire []byte) int {
	return t.UnpackAt(base, count, wire, 0)
}

// PackAt is Pack of the wire form from any position on. Finding the position takes logarithmic time.
func (t *Type) PackAt(wire []byte, base unsafe.Pointer, count, position int) int {
	m := mover{base: base, wire: wire, packing: true}
	return m.items(t, count, position)
}

// UnpackAt is the reverse of PackAt.
func (t *Type) UnpackAt(base unsafe.Pointer, count int, wire []byte, position int) int {
	m := mover{base: base, wire: wire}
	return m.items(t, count, position)
}

// A mover copies between memory and the wire. It forms pointers only to data,
// since the offsets on the way there may lie outside the allocation.
type mover struct {
	base    unsafe.Pointer
	wire    []byte
	done    int
	packing bool
}

func (m *mover) room() int { return len(m.wire) - m.done }

func (m *mover) items(t *Type, count, position int) int {
	switch {
	case position >= count*t.size || len(m.wire) == 0:
	case count == 1:
		m.move(&t.shape, 0, position)
	default:
		all := t.shape.repeat(0, count, t.extent())
		m.move(&all, 0, position)
	}
	return m.done
}

// move copies s, which lies at offset at, without its first skip bytes and until the wire is used up.
func (m *mover) move(s *shape, at, skip int) {
	at += s.offset
	switch s.form {
	case single:
		if cpu.IsBigEndian && s.word > 1 {
			m.swapped(at, skip, s.size, s.word)
		} else {
			m.run(at+skip, s.size-skip)
		}
	case repeated:
		m.repeated(s, at, skip)
	case tabled:
		m.tabled(s, at, skip)
	case sequence:
		i, start := s.pieceAt(skip)
		for skip -= start; i < len(s.pieces) && m.room() > 0; i, skip = i+1, 0 {
			m.move(&s.pieces[i].shape, at, skip)
		}
	}
}

// ends returns the addresses of offset in memory and of the wire's next byte, as the copy's two ends.
func (m *mover) ends(offset int) (to, from unsafe.Pointer) {
	to, from = unsafe.Add(m.base, offset), unsafe.Pointer(&m.wire[m.done])
	if m.packing {
		return from, to
	}
	return to, from
}

// run copies up to n adjacent bytes.
func (m *mover) run(offset, n int) {
	if n = min(n, m.room()); n > 0 {
		to, from := m.ends(offset)
		copyBytes(to, from, n)
		m.done += n
	}
}

// swapped copies numbers of word bytes each on a big-endian machine.
func (m *mover) swapped(offset, skip, size, word int) {
	for i := skip; i < size && m.room() > 0; i++ {
		to, from := m.ends(offset + (i ^ (word - 1)))
		*(*byte)(to) = *(*byte)(from)
		m.done++
	}
}

func (m *mover) repeated(s *shape, at, skip int) {
	inner, i := s.inner, 0
	if skip > 0 {
		if i, skip = skip/inner.size, skip%inner.size; skip > 0 {
			m.move(inner, at+i*s.stride, skip)
			i++
		}
	}
	if whole := min(s.count-i, m.room()/inner.size); whole > 0 && !cpu.IsBigEndian {
		switch {
		case inner.form == single:
			m.column(at+i*s.stride+inner.offset, s.stride, m.done, inner.size, whole, inner.size)
			m.done += whole * inner.size
			i += whole
		case inner.runs <= fewRuns && inner.size <= smallRecord && whole >= inner.runs:
			m.records(inner, at+i*s.stride, whole, s.stride)
			i += whole
		}
	}
	for ; i < s.count && m.room() > 0; i++ {
		m.move(inner, at+i*s.stride, 0)
	}
}

const (
	fewRuns     = 16
	smallRecord = 256
	recordBatch = 128
)

// records copies small structs field by field, in batches that stay in the first-level cache.
// So how to copy a field is decided once a batch.
func (m *mover) records(record *shape, at, count, stride int) {
	for i := 0; i < count; i += recordBatch {
		n, field := min(recordBatch, count-i), m.done
		record.walk(at+i*stride, 0, record.size, func(offset, size int) bool {
			m.column(offset, stride, field, record.size, n, size)
			field += size
			return true
		})
		m.done += n * record.size
	}
}

// column copies count runs of size bytes, which lie at regular distances both in memory and on the wire.
func (m *mover) column(offset, stride, wireOffset, wireStride, count, size int) {
	memory, wire := unsafe.Add(m.base, offset), unsafe.Pointer(&m.wire[wireOffset])
	if m.packing {
		copyStrided(wire, memory, wireStride, stride, count, size)
	} else {
		copyStrided(memory, wire, stride, wireStride, count, size)
	}
}

func (m *mover) tabled(s *shape, at, skip int) {
	first, start := s.runAt(skip)
	if skip > start {
		r := s.table[first]
		m.run(at+r.offset+skip-start, r.end-skip)
		first, start = first+1, r.end
	}
	if m.room() == 0 {
		return
	}
	last, end := len(s.table), s.size
	if start+m.room() < s.size {
		last, end = s.runAt(start + m.room())
	}
	copyTabled(m.base, at, unsafe.Pointer(&m.wire[m.done]), s.table[first:last], start, m.packing)
	if m.done += end - start; last < len(s.table) {
		m.run(at+s.table[last].offset, s.table[last].end-end)
	}
}
