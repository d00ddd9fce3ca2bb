package reduce

import (
	"math/bits"
	"sync"
)

// Swap reverses the bytes of each whole word of b. Words have 1, 2, 4 or 8 bytes.
func Swap(b []byte, word int) {
	switch word {
	case 2:
		words := view[uint16](b)
		for i, w := range words {
			words[i] = bits.ReverseBytes16(w)
		}
	case 4:
		words := view[uint32](b)
		for i, w := range words {
			words[i] = bits.ReverseBytes32(w)
		}
	case 8:
		words := view[uint64](b)
		for i, w := range words {
			words[i] = bits.ReverseBytes64(w)
		}
	}
}

// operands is room to convert a piece of both operands, small enough for the first-level cache.
type operands struct{ left, right [1024]float32 }

var operandPool = sync.Pool{New: func() any { return new(operands) }}

// onSwapped adapts a big-endian kernel to the wire.
func onSwapped(apply applyFunc, word int) applyFunc {
	return func(dst, left, right []byte) {
		room := operandPool.Get().(*operands)
		l, r := view[byte](room.left[:]), view[byte](room.right[:])
		for at := 0; at < len(dst); at += len(l) {
			n := copy(l, left[at:len(dst)])
			copy(r, right[at:at+n])
			Swap(l[:n], word)
			Swap(r[:n], word)
			apply(dst[at:at+n], l[:n], r[:n])
			Swap(dst[at:at+n], word)
		}
		operandPool.Put(room)
	}
}
