package collectives

import "unsafe"

// An Op combines buffers element by element. It must be associative.
type Op struct {
	// Apply sets dst[i] to left[i] op right[i], where left comes from lower ranks. The slices are equally
	// long and hold whole elements. dst may be left or right, but does not otherwise overlap them.
	Apply func(dst, left, right []byte)
	// Size is the bytes of an element.
	Size int
	// Commutative allows algorithms that change the order of operands.
	Commutative bool
}

// Number is the element types that [Bytes] and [NewOp] take.
type Number interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 |
		~float32 | ~float64 | ~complex64 | ~complex128
}

// Bytes returns the memory of s, in this machine's byte order.
func Bytes[T Number](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*sizeOf[T]())
}

// NewOp returns the Op that applies f to buffers that come from [Bytes].
func NewOp[T Number](f func(left, right T) T, commutative bool) Op {
	numbers := func(b []byte) []T { return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/sizeOf[T]()) }
	return Op{Size: sizeOf[T](), Commutative: commutative, Apply: func(dst, left, right []byte) {
		d, l, r := numbers(dst), numbers(left), numbers(right)
		for i := range d {
			d[i] = f(l[i], r[i])
		}
	}}
}

func sizeOf[T Number]() int { return int(unsafe.Sizeof(T(0))) }
