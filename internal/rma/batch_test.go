package rma

import (
	"bytes"
	"testing"
	"unsafe"

	"github.com/gompirun/gompi/internal/datatype"
	"github.com/gompirun/gompi/internal/reduce"
)

// Whatever an origin sends, its target touches only the window.
func FuzzRunBatch(f *testing.F) {
	const size, guard = 256, 4096
	column, _ := datatype.Vector(4, 1, 3, datatype.Basic(reduce.Int32))
	for v := range swap + 1 {
		for _, offset := range []int{-4, 8, size - 39} {
			a := action{verb: v, op: reduce.Sum, offset: offset, count: 1, size: column.Size()}
			batch := make([]byte, headerSize)
			if v.returns() {
				header{replySize: 1 + a.size}.put(batch)
			}
			f.Add(append(a.append(batch, column.AppendLayout(nil)), bytes.Repeat([]byte{1}, a.size*v.operands())...))
		}
	}
	f.Add(bulk{get, 8, 100}.append(make([]byte, headerSize)))
	f.Fuzz(func(t *testing.T, batch []byte) {
		h, actions, err := parseHeader(batch)
		if err != nil || h.replySize > guard {
			return
		}
		if b, err := parseBulk(actions); err == nil && !bytes.Equal(b.append(nil), actions) {
			t.Errorf("%x was read as %v", actions, b)
		}
		const secret = 0xa5
		memory, results := bytes.Repeat([]byte{secret}, size+2*guard), make([]byte, max(h.replySize-1, 0))
		clear(memory[guard : guard+size])
		w := &window{own: &target{size: size, place: place{base: unsafe.Pointer(&memory[guard])}}}
		_, _ = w.run(actions, results) // an error is as good an outcome as any
		if clear(memory[guard : guard+size]); bytes.Count(memory, []byte{secret}) != 2*guard {
			t.Error("memory outside the window was written")
		}
	})
}
