package buffer

import (
	"unsafe"

	"github.com/gompirun/gompi/internal/datatype"
	"github.com/gompirun/gompi/internal/device"
	"github.com/gompirun/gompi/internal/mpierr"
	"github.com/gompirun/gompi/internal/reduce"
)

// Desc is count items of a datatype at an address. The zero Desc is empty.
// It has four words, the most that the compiler keeps in registers.
type Desc struct {
	at    unsafe.Pointer // the base; a *deviceBase if onDevice; a *mpierr.Error if invalid
	count int
	typ   *datatype.Type
	bits  uint64 // from the top: size in wire form, flags, signature
}

const (
	signatureMask = 0xff
	sizeShift     = 16
	maxSize       = 1<<(63-sizeShift) - 1
)

const (
	packed   = 1 << (8 + iota) // the memory is not in wire form
	onDevice                   // the memory is not on the host
	invalid                    // the descriptor could not be built
	indirect = packed | onDevice | invalid
)

type deviceBase struct {
	memory device.Memory
	offset int
}

// Invalid returns a Desc that fails every call with err.
func Invalid(err *mpierr.Error) Desc { return Desc{at: unsafe.Pointer(err), bits: invalid} }

// Raw describes memory whose bounds the caller vouches for. Its messages match any element type.
func Raw(base unsafe.Pointer, count int, t *datatype.Type) Desc {
	d := describe(base, count, t)
	d.bits &^= signatureMask
	return d
}

// Repeat describes count of d's one item at base. d is Direct for any count, and count fits 31 bits.
func (d Desc) Repeat(base unsafe.Pointer, count int) Desc {
	return Desc{at: base, count: count, typ: d.typ, bits: uint64(count*d.Size())<<sizeShift | d.bits&signatureMask}
}

// OnDevice describes all of m as elements of type T.
func OnDevice[T any](m device.Memory) Desc {
	e := elementOf[T]()
	if e.err != nil {
		return Invalid(e.err)
	}
	var element T
	count := m.Len() / max(1, int(unsafe.Sizeof(element)))
	d := describe(unsafe.Pointer(&deviceBase{memory: m}), count, e.typ)
	d.bits |= onDevice
	return d
}

func describe(base unsafe.Pointer, count int, t *datatype.Type) Desc {
	size, err := t.Bytes(count)
	if err != nil || size > maxSize {
		return Invalid(mpierr.New(mpierr.Count, "%d items of %v", count, t))
	}
	bits := uint64(size)<<sizeShift | signatureOf(t)
	if size > 0 && !t.IsWire(count) {
		bits |= packed
	}
	return Desc{at: base, count: count, typ: t, bits: bits}
}

func signatureOf(t *datatype.Type) uint64 {
	if kind := t.Kind(); kind != reduce.Uint8 && kind <= signatureMask {
		return uint64(kind)
	}
	return 0
}

// As describes the same memory as count items of t, which must lie inside d.
func (d Desc) As(count int, t *datatype.Type) Desc {
	if d.bits&invalid != 0 {
		return d
	}
	lo, hi, err := t.Span(count)
	if err != nil {
		return Invalid(mpierr.New(mpierr.Count, "%d items of %v", count, t))
	}
	if start, end := d.bounds(); lo < hi && (lo < start || hi > end) {
		return Invalid(mpierr.New(mpierr.Buffer, "%d items of %v span bytes %d to %d, and the buffer has bytes %d to %d",
			count, t, lo, hi, start, end))
	}
	as := describe(d.at, count, t)
	as.bits |= d.bits & onDevice
	return as
}

// bounds returns the range of bytes, counted from the base, that d touches.
func (d Desc) bounds() (lo, hi int) {
	if d.Size() > 0 {
		lo, hi, _ = d.typ.Span(d.count) // checked when d was made
	}
	return lo, hi
}

// Sub describes count items of d, from the one numbered first. The caller has checked the range.
func (d Desc) Sub(first, count int) Desc {
	if count == 0 {
		return Desc{typ: d.typ}
	}
	_, extent := d.typ.Extent()
	var at unsafe.Pointer
	if d.OnDevice() {
		base := (*deviceBase)(d.at)
		at = unsafe.Pointer(&deviceBase{base.memory, base.offset + first*extent})
	} else {
		at = unsafe.Add(d.at, first*extent)
	}
	return Desc{at: at, count: count, typ: d.typ, bits: uint64(count*d.typ.Size())<<sizeShift | d.bits&(1<<sizeShift-1)}
}

// Direct returns d's own memory if it is on the host and in wire form.
func (d Desc) Direct() ([]byte, bool) {
	if d.bits&indirect != 0 {
		return nil, false
	}
	return unsafe.Slice((*byte)(d.at), d.bits>>sizeShift), true
}

// Err says why d could not be built.
func (d Desc) Err() error {
	if d.bits&invalid != 0 {
		return (*mpierr.Error)(d.at)
	}
	return nil
}

// Count returns the number of items.
func (d Desc) Count() int { return d.count }

// Size returns the number of bytes in wire form.
func (d Desc) Size() int { return int(d.bits >> sizeShift) }

// Type returns the datatype, which is nil for the zero Desc and an invalid one.
func (d Desc) Type() *datatype.Type { return d.typ }

// OnDevice reports whether the memory is on an accelerator.
func (d Desc) OnDevice() bool { return d.bits&onDevice != 0 }

// Signature returns the kind that all d's elements have, or reduce.Invalid if they may match any.
func (d Desc) Signature() reduce.Kind { return reduce.Kind(d.bits & signatureMask) }

// Like reports whether d and other differ at most in where they are.
func (d Desc) Like(other Desc) bool { return d.typ == other.typ && d.bits == other.bits }

// Same reports whether d and other are one buffer, which is how callers ask to work in place.
func (d Desc) Same(other Desc) bool {
	if !d.Like(other) {
		return false
	}
	return d.at == other.at || d.bits&(onDevice|invalid) == onDevice && *(*deviceBase)(d.at) == *(*deviceBase)(other.at)
}

// At describes a copy of the memory that Direct returned.
func (d Desc) At(data []byte) Desc {
	d.at = unsafe.Pointer(unsafe.SliceData(data))
	return d
}
