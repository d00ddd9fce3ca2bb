package datatype

import (
	"encoding/binary"
	"math/bits"
	"runtime"
	"slices"

	"github.com/gompirun/gompi/internal/reduce"
)

// external32 is the standard's portable representation: packed and big-endian, with IEEE numbers
// and fixed sizes. It differs from the wire form element by element.

// ExternalSize returns the bytes of one item in external32.
func (t *Type) ExternalSize() int { return t.externalSize }

// ToExternal converts count items from wire form to external32. Integers that do not fit lose their high bits.
func (t *Type) ToExternal(external, wire []byte, count int) {
	t.eachElement(count, func(element *Type, n int) {
		element.encode(external[:n*element.externalSize], wire[:n*element.size])
		external, wire = external[n*element.externalSize:], wire[n*element.size:]
	})
}

// FromExternal converts the whole elements in external, which holds at most count items,
// to wire form. It returns the bytes that it wrote.
func (t *Type) FromExternal(wire, external []byte, count int) (size int) {
	t.eachElement(count, func(element *Type, wanted int) {
		n := min(wanted, len(external)/element.externalSize)
		element.decode(wire[size:size+n*element.size], external[:n*element.externalSize])
		if size, external = size+n*element.size, external[n*element.externalSize:]; n < wanted {
			external = nil
		}
	})
	return size
}

// eachElement calls visit for each series of like elements in count items.
func (t *Type) eachElement(count int, visit func(element *Type, n int)) {
	switch {
	case t.size == 0:
	case t.element != nil:
		visit(t.element, count*t.elements)
	default:
		for range count {
			for _, p := range t.parts {
				p.item.eachElement(p.count, visit)
			}
		}
	}
}

// x87 says that a long double has the 80 bits of Intel's format, and not the 128 of IEEE's.
const x87 = runtime.GOARCH == "amd64"

func (t *Type) encode(external, wire []byte) {
	switch {
	case t.formats&halvedFormats != 0:
		for half := t.externalSize; len(wire) > 0; external, wire = external[half:], wire[2*half:] {
			copy(external, wire[:half])
			slices.Reverse(external[:half])
		}
	case t.formats&wideFormats != 0:
		copy(external, wire)
		for number := range slices.Chunk(external, 16) {
			if x87 && t.isLongDouble() {
				x87ToQuad(number)
			}
			slices.Reverse(number)
		}
	default:
		copy(external, wire)
		reduce.Swap(external, t.kind.WordSize())
	}
}

func (t *Type) decode(wire, external []byte) {
	switch {
	case t.formats&halvedFormats != 0:
		for half := t.externalSize; len(wire) > 0; external, wire = external[half:], wire[2*half:] {
			var sign byte
			if t.format == Long && external[0] >= 0x80 {
				sign = 0xff
			}
			for i := range half {
				wire[i], wire[half+i] = external[half-1-i], sign
			}
		}
	case t.formats&wideFormats != 0:
		copy(wire, external)
		for number := range slices.Chunk(wire, 16) {
			if slices.Reverse(number); x87 && t.isLongDouble() {
				quadToX87(number)
			}
		}
	default:
		copy(wire, external)
		reduce.Swap(wire, t.kind.WordSize())
	}
}

func (t *Type) isLongDouble() bool { return t.format == LongDouble || t.format == LongDoubleComplex }

// The two formats have the same sign and exponent. Intel's has 63 bits of fraction after an explicit
// leading bit, and IEEE's 112 after an implied one.
const exponentMask = 0x7fff

func x87ToQuad(number []byte) {
	le := binary.LittleEndian
	fraction, top := le.Uint64(number)<<1, uint64(le.Uint16(number[8:]))
	le.PutUint64(number, fraction<<48)
	le.PutUint64(number[8:], top<<48|fraction>>16)
}

// quadToX87 rounds to the nearest number, and to an even one on a tie.
func quadToX87(number []byte) {
	const dropped, half = 1<<49 - 1, 1 << 48
	le := binary.LittleEndian
	low, high := le.Uint64(number), le.Uint64(number[8:])
	if high>>48&exponentMask != exponentMask {
		var carry uint64
		low, carry = bits.Add64(low, half-1+low>>49&1, 0)
		high += carry
	} else if low&dropped != 0 { // a NaN must not become infinite
		high |= 1 << 47
	}
	mantissa := (high<<16 | low>>48) >> 1
	if high>>48&exponentMask != 0 {
		mantissa |= 1 << 63
	}
	le.PutUint64(number, mantissa)
	le.PutUint64(number[8:], high>>48)
}

// External returns t as it lies in a file in external32. Where all its elements shrink alike, so do the
// distances between them. Otherwise those are kept, since the standard leaves them to the program.
func (t *Type) External() *Type {
	scale := 1
	if t.formats&^halvedFormats == 0 {
		scale = 2
	}
	return t.shrink(scale, map[*Type]*Type{})
}

func (t *Type) shrink(scale int, done map[*Type]*Type) *Type {
	switch {
	case t.formats&halvedFormats == 0:
		return t
	case t.format == WideChar:
		return Basic(reduce.Uint16)
	case t.isBasic():
		return Basic(reduce.Int32)
	case done[t] != nil:
		return done[t]
	}
	parts := make([]part, len(t.parts))
	for i, p := range t.parts {
		parts[i] = part{p.offset / scale, p.count, p.stride / scale, p.item.shrink(scale, done)}
		if p.item.isBasic() && p.stride == p.item.size {
			parts[i].stride = parts[i].item.size
		}
	}
	// Nothing here is larger or deeper than in t, so nothing fails.
	shrunk, _ := compose(parts...)
	done[t], _ = shrunk.withBounds(new(checked), t.lo/scale, t.hi/scale)
	return done[t]
}
