package reduce

import (
	"math"
	"unsafe"
)

type integer interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
}

type float interface{ float32 | float64 }

// portableKernel returns the Go kernel for elements in this machine's byte order, or nil.
func portableKernel(op Op, k Kind) applyFunc {
	switch k {
	case Bool:
		if op == LAnd || op == LOr || op == LXor {
			return integerKernel[uint8](op)
		}
	case Int8:
		return integerKernel[int8](op)
	case Int16:
		return integerKernel[int16](op)
	case Int32:
		return integerKernel[int32](op)
	case Int64:
		return integerKernel[int64](op)
	case Uint8:
		return integerKernel[uint8](op)
	case Uint16:
		return integerKernel[uint16](op)
	case Uint32:
		return integerKernel[uint32](op)
	case Uint64:
		return integerKernel[uint64](op)
	case Half:
		return throughFloat32(op, DecodeFloat16, EncodeFloat16)
	case BHalf:
		return throughFloat32(op, DecodeBFloat16, EncodeBFloat16)
	case Float32:
		return floatKernel(op, math.Float32frombits(0x7fc0_0000))
	case Float64:
		return floatKernel(op, math.Float64frombits(0x7ff8_0000_0000_0000))
	case Complex64:
		return complexKernel(op, Float32, math.Float32frombits(0x7fc0_0000))
	case Complex128:
		return complexKernel(op, Float64, math.Float64frombits(0x7ff8_0000_0000_0000))
	}
	return nil
}

func view[T, From any](s []From) []T {
	var to T
	var from From
	n := uintptr(len(s)) * unsafe.Sizeof(from) / unsafe.Sizeof(to)
	if n == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(s))), n)
}

//go:noinline
func integerKernel[T integer](op Op) applyFunc {
	return func(dst, left, right []byte) {
		d := view[T](dst)
		l, r := view[T](left)[:len(d)], view[T](right)[:len(d)]
		switch op {
		case Sum:
			for i := range d {
				d[i] = l[i] + r[i]
			}
		case Prod:
			for i := range d {
				d[i] = l[i] * r[i]
			}
		case Min:
			for i := range d {
				d[i] = min(l[i], r[i])
			}
		case Max:
			for i := range d {
				d[i] = max(l[i], r[i])
			}
		case LAnd:
			for i := range d {
				d[i] = truth(l[i]) & truth(r[i])
			}
		case LOr:
			for i := range d {
				d[i] = truth(l[i] | r[i])
			}
		case LXor:
			for i := range d {
				d[i] = truth(l[i]) ^ truth(r[i])
			}
		case BAnd:
			for i := range d {
				d[i] = l[i] & r[i]
			}
		case BOr:
			for i := range d {
				d[i] = l[i] | r[i]
			}
		case BXor:
			for i := range d {
				d[i] = l[i] ^ r[i]
			}
		}
	}
}

func truth[T integer](x T) T {
	if x != 0 {
		return 1
	}
	return 0
}

// canonical hides that processors disagree on the sign and payload of a NaN result.
func canonical[T float](x, nan T) T {
	if x != x { //nolint:staticcheck // the test for NaN that serves both widths
		return nan
	}
	return x
}

// Inlining a kernel's maker would copy its closure with nothing inlined in it: a call for each element.
//
//go:noinline
func floatKernel[T float](op Op, nan T) applyFunc {
	if op > Max {
		return nil
	}
	return func(dst, left, right []byte) {
		d := view[T](dst)
		l, r := view[T](left)[:len(d)], view[T](right)[:len(d)]
		switch op {
		case Sum:
			for i := range d {
				d[i] = canonical(l[i]+r[i], nan)
			}
		case Prod:
			for i := range d {
				d[i] = canonical(l[i]*r[i], nan)
			}
		case Min:
			for i := range d {
				d[i] = canonical(min(l[i], r[i]), nan)
			}
		case Max:
			for i := range d {
				d[i] = canonical(max(l[i], r[i]), nan)
			}
		}
	}
}

//go:noinline
func complexKernel[T float](op Op, part Kind, nan T) applyFunc {
	switch op {
	case Sum:
		return nativeKernel(Sum, part)
	case Prod:
		return func(dst, left, right []byte) {
			d, l, r := view[[2]T](dst), view[[2]T](left), view[[2]T](right)
			for i := range d {
				a, b := l[i], r[i]
				// The conversions forbid fused multiply-adds, which only some processors have.
				//nolint:unconvert
				d[i] = [2]T{
					canonical(T(a[0]*b[0])-T(a[1]*b[1]), nan),
					canonical(T(a[0]*b[1])+T(a[1]*b[0]), nan),
				}
			}
		}
	}
	return nil
}
