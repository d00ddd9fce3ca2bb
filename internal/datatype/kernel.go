package datatype

import (
	"fmt"
	"sync"
	"unsafe"

	"github.com/gompirun/gompi/internal/reduce"
)

// Kernel returns the kernel of a built-in operation on t's wire form. MinLoc and MaxLoc
// take any type of (value, index) pairs; the others, any whose elements are of one kind.
func (t *Type) Kernel(op reduce.Op) (*reduce.Kernel, error) {
	kind := t.kind
	switch {
	case t.size == 0:
		op = reduce.NoOp
	case t.formats&wideFormats != 0 && op != reduce.Replace && op != reduce.NoOp:
		return t.wideKernel(op)
	case op == reduce.MinLoc || op == reduce.MaxLoc:
		kind = reduce.PairOf(t.even.only(), t.odd.only())
		if kind == reduce.Invalid || t.elements%2 != 0 {
			return nil, fmt.Errorf("%v needs (value, index) pairs, not %v", op, t)
		}
	}
	return reduce.Builtin(op, kind)
}

// userBatch is about how many bytes of items a user's function gets at once when they must be unpacked.
const userBatch = 64 << 10

// UserKernel makes a kernel of a user's function, which sets inout[i] = in[i] op inout[i]
// for count items laid out as t. It must not change in.
func (t *Type) UserKernel(f func(in, inout unsafe.Pointer, count int), commutative bool) *reduce.Kernel {
	batch := max(1, userBatch/max(t.size, t.extent(), -t.extent(), 1))
	// The room also covers the bounds, since functions copy whole structs, padding and all.
	lo, hi := part{count: batch, stride: t.extent()}.spread(new(checked), min(t.lo, t.trueLo), max(t.hi, t.trueHi))
	lo &^= 15
	if -userBatch <= lo && lo <= userBatch {
		lo, hi = min(lo, 0), max(hi, 1) // keeps the base address inside the allocation
	}
	rooms := &sync.Pool{New: func() any { return unsafe.SliceData(make([]complex128, (hi-lo)/16+1)) }}

	apply := func(dst, left, right []byte) {
		if len(dst) == 0 {
			return
		}
		if t.wire && t.seamless && &dst[0] != &left[0] && t.aligned(dst) && t.aligned(left) {
			if &dst[0] != &right[0] {
				copy(dst, right)
			}
			f(unsafe.Pointer(&left[0]), unsafe.Pointer(&dst[0]), len(dst)/t.size)
			return
		}
		inRoom, inoutRoom := rooms.Get().(*complex128), rooms.Get().(*complex128)
		in, inout := unsafe.Add(unsafe.Pointer(inRoom), -lo), unsafe.Add(unsafe.Pointer(inoutRoom), -lo)
		for at := 0; at < len(dst); {
			count := min(batch, (len(dst)-at)/t.size)
			t.Unpack(in, count, left[at:])
			t.Unpack(inout, count, right[at:])
			f(in, inout, count)
			at += t.Pack(dst[at:], inout, count)
		}
		rooms.Put(inRoom)
		rooms.Put(inoutRoom)
	}
	return &reduce.Kernel{Apply: apply, Size: max(t.size, 1), Commutative: commutative}
}

func (t *Type) aligned(b []byte) bool {
	return uintptr(unsafe.Pointer(&b[0]))%uintptr(t.align) == 0
}
