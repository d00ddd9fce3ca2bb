package reduce

import (
	"math"

	"github.com/x448/float16"
)

// A Float16 holds the bits of an IEEE 754 half-precision number.
type Float16 uint16

// A BFloat16 holds the bits of a bfloat16 number: the upper half of a float32.
type BFloat16 uint16

// NewFloat16 rounds f to the nearest Float16, ties to even.
func NewFloat16(f float32) Float16 { return Float16(float16.Fromfloat32(f)) }

// Float32 returns h's exact value.
func (h Float16) Float32() float32 { return float16.Float16(h).Float32() }

// NewBFloat16 rounds f to the nearest BFloat16, ties to even.
func NewBFloat16(f float32) BFloat16 {
	bits := math.Float32bits(f)
	if bits&0x7fff_ffff > 0x7f80_0000 {
		return 0x7fc0 // rounding could carry a NaN into an infinity
	}
	return BFloat16((bits + 0x7fff + bits>>16&1) >> 16)
}

// Float32 returns h's exact value.
func (h BFloat16) Float32() float32 { return math.Float32frombits(uint32(h) << 16) }

// EncodeFloat16 rounds all of src into dst, which must be at least as long.
func EncodeFloat16(dst []Float16, src []float32) {
	for i := convertPrefix(encodeFloat16Vector, dst, src); i < len(src); i++ {
		dst[i] = NewFloat16(src[i])
	}
}

// DecodeFloat16 widens all of src into dst, which must be at least as long.
func DecodeFloat16(dst []float32, src []Float16) {
	for i := convertPrefix(decodeFloat16Vector, dst, src); i < len(src); i++ {
		dst[i] = src[i].Float32()
	}
}

// EncodeBFloat16 rounds all of src into dst, which must be at least as long.
func EncodeBFloat16(dst []BFloat16, src []float32) {
	for i := convertPrefix(encodeBFloat16Vector, dst, src); i < len(src); i++ {
		dst[i] = NewBFloat16(src[i])
	}
}

// DecodeBFloat16 widens all of src into dst, which must be at least as long.
func DecodeBFloat16(dst []float32, src []BFloat16) {
	for i := convertPrefix(decodeBFloat16Vector, dst, src); i < len(src); i++ {
		dst[i] = src[i].Float32()
	}
}

// convertPrefix converts what a vector routine can, in groups of 8, and returns how many that is.
func convertPrefix[D, S any](vector func(dst []D, src []S), dst []D, src []S) int {
	n := len(src) &^ 7
	if !hasVectors || n == 0 {
		return 0
	}
	_ = dst[len(src)-1]
	vector(dst[:n], src[:n])
	return n
}

// throughFloat32 makes a kernel for 16-bit floats. float32 is wide enough that
// rounding twice gives the correctly rounded result.
func throughFloat32[H ~uint16](op Op, decode func([]float32, []H), encode func([]H, []float32)) applyFunc {
	wide := nativeKernel(op, Float32)
	if wide == nil {
		return nil
	}
	return func(dst, left, right []byte) {
		room := operandPool.Get().(*operands)
		d, l, r := view[H](dst), view[H](left), view[H](right)
		for at := 0; at < len(d); at += len(room.left) {
			n := min(len(room.left), len(d)-at)
			a, b := room.left[:n], room.right[:n]
			decode(a, l[at:at+n])
			decode(b, r[at:at+n])
			wide(view[byte](a), view[byte](a), view[byte](b))
			encode(d[at:], a)
		}
		operandPool.Put(room)
	}
}
