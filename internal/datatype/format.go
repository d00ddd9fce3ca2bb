package datatype

import (
	"fmt"
	"unsafe"

	"github.com/gompirun/gompi/internal/reduce"
)

// A Format is an element type of C or Fortran that no reduce.Kind describes fully. It travels as a
// kind of its size, but has its own alignment, arithmetic or size in external32.
type Format uint8

// The formats. Their numbers are part of the wire protocol.
const (
	plain Format = iota

	// Wide numbers, for which Go has no arithmetic.
	LongDouble
	LongDoubleComplex
	LongDoubleInt // a (value, index) pair
	Quad
	QuadComplex
	Int128

	// Integers that external32 stores in half their size.
	Long
	UnsignedLong
	WideChar

	formatCount
)

type formatSet uint16

const (
	wideFormats   formatSet = 1<<Long - 1<<LongDouble
	halvedFormats formatSet = 1<<formatCount - 1<<Long
)

var formatNames = [formatCount]string{
	"", "long double", "long double complex", "(long double, int32)", "float128", "complex256", "int128",
	"long", "unsigned long", "wchar_t",
}

var formatted = func() (types [formatCount]*Type) {
	for f, k := range map[Format]reduce.Kind{Long: reduce.Int64, UnsignedLong: reduce.Uint64, WideChar: reduce.Int32} {
		types[f] = newBasic(k, f, k.Size(), k.Size())
	}
	for f, size := range map[Format]int{LongDouble: 16, LongDoubleComplex: 32, Quad: 16, QuadComplex: 32, Int128: 16} {
		types[f] = newBasic(reduce.Complex128, f, size, 16)
	}
	types[LongDoubleInt], _ = Struct([]int{1, 1}, []int{0, 16}, []*Type{types[LongDouble], Basic(reduce.Int32)})
	return types
}()

// Formatted returns the type of one element of format f.
func Formatted(f Format) *Type { return formatted[f] }

// wideOperations are the built-in operations that each wide format has.
var wideOperations = map[Format][]reduce.Op{
	LongDouble:        {reduce.Sum, reduce.Prod, reduce.Min, reduce.Max},
	Quad:              {reduce.Sum, reduce.Prod, reduce.Min, reduce.Max},
	LongDoubleComplex: {reduce.Sum, reduce.Prod},
	QuadComplex:       {reduce.Sum, reduce.Prod},
	LongDoubleInt:     {reduce.MinLoc, reduce.MaxLoc},
}

var wideKernels [formatCount]map[reduce.Op]*reduce.Kernel

// SetWideArithmetic gives Kernel a way to compute with wide numbers: apply sets inout[i] = in[i] op inout[i].
// It must be called while the program initializes.
func SetWideArithmetic(apply func(f Format, op reduce.Op, in, inout unsafe.Pointer, count int)) {
	for f, ops := range wideOperations {
		wideKernels[f] = map[reduce.Op]*reduce.Kernel{}
		for _, op := range ops {
			wideKernels[f][op] = formatted[f].UserKernel(func(in, inout unsafe.Pointer, count int) {
				apply(f, op, in, inout, count)
			}, true)
		}
	}
}

// wideKernel is Kernel for a type with wide numbers in it.
func (t *Type) wideKernel(op reduce.Op) (*reduce.Kernel, error) {
	for f := LongDouble; f <= Int128; f++ {
		one := formatted[f]
		alike := t.formats == one.formats && t.elements%one.elements == 0 &&
			(f != LongDoubleInt || t.even == one.even && t.odd == one.odd && t.size == t.elements/2*one.size)
		if kernel := wideKernels[f][op]; alike && kernel != nil {
			return kernel, nil
		}
	}
	return nil, fmt.Errorf("%v is not defined on %v", op, t)
}
