package npy

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/x448/float16"
)

// Float is an element of a matrix.
type Float interface{ float32 | float64 }

// Element is the type of a file's elements.
type Element struct {
	Kind      byte // f, i, u or b: a float, a signed or unsigned integer, or a bool
	Size      int  // in bytes
	bigEndian bool
}

// aliases are NumPy's other names for types whose size is the same on every platform.
var aliases = map[string]string{
	"float64": "f8", "double": "f8", "float": "f8", "d": "f8", "float32": "f4", "single": "f4", "f": "f4", "float16": "f2", "half": "f2", "e": "f2",
	"int64": "i8", "q": "i8", "int32": "i4", "i": "i4", "int16": "i2", "h": "i2", "int8": "i1", "b": "i1",
	"uint64": "u8", "Q": "u8", "uint32": "u4", "I": "u4", "uint16": "u2", "H": "u2", "uint8": "u1", "B": "u1",
	"bool": "b1", "?": "b1", "F": "c8", "D": "c16",
}

func parseElement(descr string) (Element, error) {
	name, bigEndian := descr, binary.NativeEndian.Uint16([]byte{0, 1}) == 1
	if name != "" && strings.Contains("<>=|", name[:1]) {
		name, bigEndian = name[1:], name[0] == '>' || name[0] != '<' && bigEndian
	}
	switch name = cmp.Or(aliases[name], name); name {
	case "f2", "f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "b1":
		return Element{name[0], int(name[1] - '0'), bigEndian}, nil
	case "f12", "f16":
		return Element{}, fmt.Errorf("its elements are long doubles (%q); round them with astype(float)", descr)
	case "c8", "c16", "c24", "c32", "complex64", "complex128":
		return Element{}, fmt.Errorf("its elements are complex (%q), and only real matrices are multiplied; "+
			"save the real and the imaginary parts apart, and combine their four products", descr)
	}
	return Element{}, fmt.Errorf("its elements are %.20q, not floats, integers or bools", descr)
}

// decode converts raw, which it may spoil, to the elements of dst.
func decode[T Float](dst []T, raw []byte, e Element) {
	if e.bigEndian {
		for element := range slices.Chunk(raw, e.Size) {
			slices.Reverse(element)
		}
	}
	spare := 64 - 8*e.Size // bits
	for i := range dst {
		switch word := load(raw[i*e.Size:], e.Size); {
		case e.Kind == 'i':
			dst[i] = T(int64(word<<spare) >> spare)
		case e.Kind == 'u':
			dst[i] = T(word)
		case e.Kind == 'b':
			dst[i] = T(min(word, 1))
		case e.Size == 8:
			dst[i] = T(math.Float64frombits(word))
		case e.Size == 4:
			dst[i] = T(math.Float32frombits(uint32(word)))
		default:
			dst[i] = T(float16.Frombits(uint16(word)).Float32())
		}
	}
}

func load(raw []byte, size int) uint64 {
	switch size {
	case 8:
		return binary.LittleEndian.Uint64(raw)
	case 4:
		return uint64(binary.LittleEndian.Uint32(raw))
	case 2:
		return uint64(binary.LittleEndian.Uint16(raw))
	}
	return uint64(raw[0])
}
