package reduce

// A Kind is a basic element type, or a (value, index) pair of two.
type Kind uint16

// The basic kinds. Their numbers are part of the wire protocol.
const (
	Invalid Kind = iota
	Bool
	Int8
	Int16
	Int32
	Int64
	Uint8
	Uint16
	Uint32
	Uint64
	Half  // Float16
	BHalf // BFloat16
	Float32
	Float64
	Complex64
	Complex128

	basicKinds = 16
)

// KindCount is one more than the largest Kind.
const KindCount = basicKinds * basicKinds

var kindSizes = [basicKinds]int{0, 1, 1, 2, 4, 8, 1, 2, 4, 8, 2, 2, 4, 8, 8, 16}

var kindNames = [basicKinds]string{
	"mixed", "bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64",
	"float16", "bfloat16", "float32", "float64", "complex64", "complex128",
}

// PairOf returns the kind that MinLoc and MaxLoc take, or Invalid unless both kinds are real numbers.
func PairOf(value, index Kind) Kind {
	if !value.isReal() || !index.isReal() {
		return Invalid
	}
	return value + index*basicKinds
}

// Parts splits a pair. For a basic kind it returns that kind and Invalid.
func (k Kind) Parts() (value, index Kind) { return k % basicKinds, k / basicKinds % basicKinds }

// Size returns an element's bytes on the wire.
func (k Kind) Size() int {
	value, index := k.Parts()
	return kindSizes[value] + kindSizes[index]
}

// WordSize returns the bytes of each number in a basic element: the unit of byte order and of alignment.
func (k Kind) WordSize() int {
	if k == Complex64 || k == Complex128 {
		return k.Size() / 2
	}
	return k.Size()
}

func (k Kind) String() string {
	value, index := k.Parts()
	if index == Invalid {
		return kindNames[value]
	}
	return "(" + kindNames[value] + ", " + kindNames[index] + ")"
}

func (k Kind) isReal() bool { return Int8 <= k && k <= Float64 }
