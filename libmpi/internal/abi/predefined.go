package abi

import (
	"strconv"

	"github.com/gompirun/gompi/internal/datatype"
	"github.com/gompirun/gompi/internal/reduce"
)

const (
	typeByte handle = 0x4c00010d
	typeLB   handle = 0x4c000010
	typeUB   handle = 0x4c000011
)

type predefinedType struct {
	handle handle
	name   string
	kind   reduce.Kind
	wide   wideKind
}

// sixteenBytes carries a number that Go has no type for.
const sixteenBytes = reduce.Complex128

const wideAlignment = 16

var predefinedTypes = []predefinedType{
	{0x4c000101, "MPI_CHAR", reduce.Int8, narrow},
	{0x4c000118, "MPI_SIGNED_CHAR", reduce.Int8, narrow},
	{0x4c000102, "MPI_UNSIGNED_CHAR", reduce.Uint8, narrow},
	{0x4c00010d, "MPI_BYTE", reduce.Uint8, narrow},
	{0x4c00010f, "MPI_PACKED", reduce.Uint8, narrow},
	{0x4c00040e, "MPI_WCHAR", reduce.Int32, narrow},
	{0x4c000203, "MPI_SHORT", reduce.Int16, narrow},
	{0x4c000204, "MPI_UNSIGNED_SHORT", reduce.Uint16, narrow},
	{0x4c000405, "MPI_INT", reduce.Int32, narrow},
	{0x4c000406, "MPI_UNSIGNED", reduce.Uint32, narrow},
	{0x4c000807, "MPI_LONG", reduce.Int64, narrow},
	{0x4c000808, "MPI_UNSIGNED_LONG", reduce.Uint64, narrow},
	{0x4c000809, "MPI_LONG_LONG_INT", reduce.Int64, narrow},
	{0x4c000819, "MPI_UNSIGNED_LONG_LONG", reduce.Uint64, narrow},
	{0x4c00040a, "MPI_FLOAT", reduce.Float32, narrow},
	{0x4c00080b, "MPI_DOUBLE", reduce.Float64, narrow},
	{0x4c00100c, "MPI_LONG_DOUBLE", sixteenBytes, longDouble},
	{0x4c000137, "MPI_INT8_T", reduce.Int8, narrow},
	{0x4c000238, "MPI_INT16_T", reduce.Int16, narrow},
	{0x4c000439, "MPI_INT32_T", reduce.Int32, narrow},
	{0x4c00083a, "MPI_INT64_T", reduce.Int64, narrow},
	{0x4c00013b, "MPI_UINT8_T", reduce.Uint8, narrow},
	{0x4c00023c, "MPI_UINT16_T", reduce.Uint16, narrow},
	{0x4c00043d, "MPI_UINT32_T", reduce.Uint32, narrow},
	{0x4c00083e, "MPI_UINT64_T", reduce.Uint64, narrow},
	{0x4c000843, "MPI_AINT", reduce.Int64, narrow},
	{0x4c000844, "MPI_OFFSET", reduce.Int64, narrow},
	{0x4c000845, "MPI_COUNT", reduce.Int64, narrow},
	{0x4c00013f, "MPI_C_BOOL", reduce.Bool, narrow},
	{0x4c000840, "MPI_C_FLOAT_COMPLEX", reduce.Complex64, narrow},
	{0x4c001041, "MPI_C_DOUBLE_COMPLEX", reduce.Complex128, narrow},
	{0x4c002042, "MPI_C_LONG_DOUBLE_COMPLEX", sixteenBytes, longDoubleComplex},
	{0x4c000246, "MPIX_C_FLOAT16", reduce.Half, narrow},
	{0x4c00024c, "MPIX_BFLOAT16", reduce.BHalf, narrow},

	{0x4c000133, "MPI_CXX_BOOL", reduce.Bool, narrow},
	{0x4c000834, "MPI_CXX_FLOAT_COMPLEX", reduce.Complex64, narrow},
	{0x4c001035, "MPI_CXX_DOUBLE_COMPLEX", reduce.Complex128, narrow},
	{0x4c002036, "MPI_CXX_LONG_DOUBLE_COMPLEX", sixteenBytes, longDoubleComplex},

	{0x4c00011a, "MPI_CHARACTER", reduce.Uint8, narrow},
	{0x4c00041b, "MPI_INTEGER", reduce.Int32, narrow},
	{0x4c00012d, "MPI_INTEGER1", reduce.Int8, narrow},
	{0x4c00022f, "MPI_INTEGER2", reduce.Int16, narrow},
	{0x4c000430, "MPI_INTEGER4", reduce.Int32, narrow},
	{0x4c000831, "MPI_INTEGER8", reduce.Int64, narrow},
	{0x4c001032, "MPI_INTEGER16", sixteenBytes, wideInteger},
	{0x4c00041d, "MPI_LOGICAL", reduce.Int32, narrow},
	{0x4c000147, "MPI_LOGICAL1", reduce.Int8, narrow},
	{0x4c000248, "MPI_LOGICAL2", reduce.Int16, narrow},
	{0x4c000449, "MPI_LOGICAL4", reduce.Int32, narrow},
	{0x4c00084a, "MPI_LOGICAL8", reduce.Int64, narrow},
	{0x4c00104b, "MPI_LOGICAL16", sixteenBytes, wideInteger},
	{0x4c00041c, "MPI_REAL", reduce.Float32, narrow},
	{0x4c00081f, "MPI_DOUBLE_PRECISION", reduce.Float64, narrow},
	{0x4c000226, "MPI_REAL2", reduce.Half, narrow},
	{0x4c000427, "MPI_REAL4", reduce.Float32, narrow},
	{0x4c000829, "MPI_REAL8", reduce.Float64, narrow},
	{0x4c00102b, "MPI_REAL16", sixteenBytes, quad},
	{0x4c00081e, "MPI_COMPLEX", reduce.Complex64, narrow},
	{0x4c001022, "MPI_DOUBLE_COMPLEX", reduce.Complex128, narrow},
	{0x4c000828, "MPI_COMPLEX8", reduce.Complex64, narrow},
	{0x4c00102a, "MPI_COMPLEX16", reduce.Complex128, narrow},
	{0x4c00202c, "MPI_COMPLEX32", sixteenBytes, quadComplex},

	{0x4c000010, "MPI_LB", reduce.Invalid, narrow},
	{0x4c000011, "MPI_UB", reduce.Invalid, narrow},

	{0x4c000816, "MPI_2INT", reduce.PairOf(reduce.Int32, reduce.Int32), narrow},
	{0x4c000820, "MPI_2INTEGER", reduce.PairOf(reduce.Int32, reduce.Int32), narrow},
	{0x4c000821, "MPI_2REAL", reduce.PairOf(reduce.Float32, reduce.Float32), narrow},
	{0x4c001023, "MPI_2DOUBLE_PRECISION", reduce.PairOf(reduce.Float64, reduce.Float64), narrow},
	// These have the handles of the first five datatypes to be made.
	{0x8c000000, "MPI_FLOAT_INT", reduce.PairOf(reduce.Float32, reduce.Int32), narrow},
	{0x8c000001, "MPI_DOUBLE_INT", reduce.PairOf(reduce.Float64, reduce.Int32), narrow},
	{0x8c000002, "MPI_LONG_INT", reduce.PairOf(reduce.Int64, reduce.Int32), narrow},
	{0x8c000003, "MPI_SHORT_INT", reduce.PairOf(reduce.Int16, reduce.Int32), narrow},
	{0x8c000004, "MPI_LONG_DOUBLE_INT", sixteenBytes, longDoubleInt},
}

func init() {
	for _, p := range predefinedTypes {
		t := &dtype{layout: p.layout(), wide: p.wide}
		if t.handle, t.name = p.handle, p.name; p.handle&builtinBit != 0 {
			types.predefine(p.handle, t)
		} else {
			types.add(t)
		}
	}
}

// layout drops errors that only a change to the table above could cause.
func (p predefinedType) layout() *datatype.Type {
	layout := datatype.Basic(p.kind)
	switch {
	case p.kind == reduce.Invalid:
		layout, _ = datatype.Struct(nil, nil, nil)
	case p.wide == longDoubleComplex || p.wide == quadComplex:
		layout, _ = datatype.Contiguous(2, layout)
	case p.wide == longDoubleInt:
		layout, _ = datatype.Struct([]int{1, 1}, []int{0, 16}, []*datatype.Type{layout, datatype.Basic(reduce.Int32)})
		layout, _ = datatype.Resized(0, 32, layout)
	}
	return layout
}

func mpiTypeMatchSize(typeClass, size int) (handle, error) {
	family := map[int]string{1: "MPI_REAL", 2: "MPI_INTEGER", 3: "MPI_COMPLEX"}[typeClass]
	for _, p := range predefinedTypes {
		if p.name == family+strconv.Itoa(size) {
			return p.handle, nil
		}
	}
	return typeNull, errorf(classArg, "no datatype of class %d has %d bytes", typeClass, size)
}
