package reduce

import (
	"fmt"

	"golang.org/x/sys/cpu"
)

// An Op is a built-in operation. Zero is none.
type Op uint8

// The built-in operations. Their numbers are part of the wire protocol.
const (
	Sum Op = iota + 1
	Prod
	Min
	Max
	LAnd
	LOr
	LXor
	BAnd
	BOr
	BXor
	MinLoc
	MaxLoc
	Replace // takes the right operand
	NoOp    // takes the left operand

	opCount
)

var opNames = [opCount]string{
	"", "Sum", "Prod", "Min", "Max", "LAnd", "LOr", "LXor", "BAnd", "BOr", "BXor", "MinLoc", "MaxLoc", "Replace", "NoOp",
}

func (op Op) String() string {
	if op == 0 || op >= opCount {
		return fmt.Sprintf("Op(%d)", uint8(op))
	}
	return opNames[op]
}

// A Kernel is an operation bound to an element type.
type Kernel struct {
	// Apply sets dst[i] = left[i] op right[i]. The slices are equally long and hold whole
	// elements in wire form. dst may be left or right, but may not otherwise overlap them.
	Apply       func(dst, left, right []byte)
	Size        int // bytes of an element; at least 1
	Commutative bool
	// Builtin says that Apply runs none of the program's code, and so may run under a lock.
	Builtin bool
}

type applyFunc = func(dst, left, right []byte)

var builtins [KindCount]*[opCount]Kernel

// Builtin returns the kernel of op on elements of kind k.
// Replace and NoOp also take Invalid, for elements of mixed kinds.
func Builtin(op Op, k Kind) (*Kernel, error) {
	if op < opCount && k < KindCount && builtins[k] != nil && builtins[k][op].Apply != nil {
		return &builtins[k][op], nil
	}
	return nil, fmt.Errorf("%v is not defined on %v elements", op, k)
}

func init() {
	for k := range Kind(basicKinds) {
		for op := Sum; op <= BXor; op++ {
			apply := nativeKernel(op, k)
			if apply != nil && cpu.IsBigEndian && k.WordSize() > 1 {
				apply = onSwapped(apply, k.WordSize())
			}
			register(op, k, apply)
		}
		for index := range Kind(basicKinds) {
			if pair := PairOf(k, index); pair != Invalid {
				register(MinLoc, pair, locate(k, index, false))
				register(MaxLoc, pair, locate(k, index, true))
			}
		}
	}
}

func register(op Op, k Kind, apply applyFunc) {
	size := max(k.Size(), 1)
	if builtins[k] == nil {
		builtins[k] = &[opCount]Kernel{
			Replace: {Apply: func(dst, _, right []byte) { copy(dst, right) }, Size: size},
			NoOp:    {Apply: func(dst, left, _ []byte) { copy(dst, left) }, Size: size},
		}
	}
	builtins[k][op] = Kernel{Apply: apply, Size: size, Commutative: true, Builtin: true}
}

// nativeKernel returns the fastest kernel for elements in this machine's byte order, or nil.
func nativeKernel(op Op, k Kind) applyFunc {
	portable := portableKernel(op, k)
	vector := vectorKernel(op, k)
	if vector == nil {
		return portable
	}
	return func(dst, left, right []byte) {
		whole := len(dst) &^ (vectorBytes - 1)
		if whole > 0 {
			vector(dst[:whole], left[:whole], right[:whole])
		}
		if whole < len(dst) {
			portable(dst[whole:], left[whole:], right[whole:])
		}
	}
}

// vectorBytes is the multiple of bytes that vector kernels take.
const vectorBytes = 64
