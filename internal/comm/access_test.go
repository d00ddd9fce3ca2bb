package comm

import (
	"slices"
	"testing"
	"unsafe"

	"github.com/gompirun/gompi/internal/datatype"
	"github.com/gompirun/gompi/internal/reduce"
)

// Whatever parseAccess lets through stays inside the window.
func FuzzAccess(f *testing.F) {
	const size, guard = 64, 0xa5
	cell := datatype.Basic(reduce.Int32)
	column, err := datatype.Vector(2, 1, 3, cell)
	if err != nil {
		f.Fatal(err)
	}
	for _, a := range []access{
		{verb: put, offset: 56, count: 2, layout: cell},
		{verb: put, offset: 60, count: 2, layout: cell},
		{verb: accumulate, op: reduce.Sum, offset: 48, count: 1, layout: column},
		{verb: accumulate, op: reduce.Sum, offset: 52, count: 1, layout: column},
		{verb: compareAndSwap, offset: -4, count: 1, layout: cell, replyTag: 1},
		{verb: unlock, replyTag: 2},
	} {
		f.Add(append(a.append(nil), 1, 2, 3, 4, 5, 6, 7, 8))
	}
	f.Fuzz(func(t *testing.T, message []byte) {
		a, operands, err := parseAccess(slices.Clone(message), size)
		if err != nil || !a.verb.touchesMemory() || a.verb == get {
			return
		}
		memory := slices.Repeat([]byte{guard}, 3*size)
		server := windowServer{base: unsafe.Pointer(&memory[size]), size: size}
		_, _ = server.apply(&a, operands) // an operation may not suit the type
		if slices.ContainsFunc(slices.Concat(memory[:size], memory[2*size:]), func(b byte) bool { return b != guard }) {
			t.Errorf("%+v wrote outside the window", a)
		}
	})
}
