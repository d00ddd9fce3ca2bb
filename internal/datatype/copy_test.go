package datatype

import (
	"bytes"
	"fmt"
	"testing"
	"unsafe"
)

func TestStridedCopiesOfEverySize(t *testing.T) {
	const count = 5
	for _, stride := range []int{100, sameCacheSets} {
		for size := 1; size <= 70; size++ {
			wire, got, want := make([]byte, count*size), make([]byte, count*stride), make([]byte, count*stride)
			for i := range wire {
				wire[i] = byte(i%255 + 1)
				want[i/size*stride+i%size] = wire[i]
			}
			if copyStrided(unsafe.Pointer(&got[0]), unsafe.Pointer(&wire[0]), stride, size, count, size); !bytes.Equal(got, want) {
				t.Errorf("runs of %d bytes, %d apart, went wrong", size, stride)
			}
		}
	}
}

func BenchmarkUnpackColumn(b *testing.B) {
	const rows = 256
	for _, stride := range []int{800, 2048, 8192} {
		b.Run(fmt.Sprint(stride), func(b *testing.B) {
			wire, memory := make([]byte, 8*rows), bytes.Repeat([]byte{1}, rows*stride)
			for b.Loop() {
				copyStrided(unsafe.Pointer(&memory[0]), unsafe.Pointer(&wire[0]), stride, 8, rows, 8)
			}
		})
	}
}
