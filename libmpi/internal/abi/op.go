package abi

import (
	"math"
	"runtime"
	"sync/atomic"
	"unsafe"

	"github.com/gompirun/gompi/internal/buffer"
	"github.com/gompirun/gompi/internal/comm"
	"github.com/gompirun/gompi/internal/datatype"
	"github.com/gompirun/gompi/internal/mpierr"
	"github.com/gompirun/gompi/internal/reduce"
	"github.com/gompirun/gompi/mpi"
)

// wideKind is a type that only C can compute with: see wide_linux.c.
type wideKind uint8

const (
	narrow wideKind = iota
	longDouble
	longDoubleComplex
	longDoubleInt
	quad
	quadComplex
	wideInteger // and not even there
	partlyWide  // a derived datatype with such elements
)

func (k wideKind) supports(op reduce.Op) bool {
	switch k {
	case narrow:
		return true
	case longDouble, quad:
		return op <= reduce.Max
	case longDoubleComplex, quadComplex:
		return op <= reduce.Prod
	}
	return k == longDoubleInt && (op == reduce.MinLoc || op == reduce.MaxLoc)
}

type operation struct {
	builtin     reduce.Op // or none
	plain       comm.Op   // of a built-in one
	commutative bool

	function, cxxProxy address // of the program's
	large              bool    // its count has 64 bits
	byValue            bool    // it takes the count and datatype by value, and then state
	state              address

	last atomic.Pointer[boundOp]
}

// boundOp is an operation that calls C, which needs to know the datatype.
type boundOp struct {
	typ *dtype
	op  comm.Op
}

var operations = registry[operation]{noun: "operation", class: classOp, null: opNull}

func init() {
	for i, op := range []reduce.Op{
		reduce.Max, reduce.Min, reduce.Sum, reduce.Prod, reduce.LAnd, reduce.BAnd, reduce.LOr, reduce.BOr,
		reduce.LXor, reduce.BXor, reduce.MinLoc, reduce.MaxLoc, reduce.Replace, reduce.NoOp,
	} {
		plain := comm.BuiltinOp(op)
		operations.predefine(builtinBit|opNull|handle(i+1), &operation{builtin: op, plain: plain, commutative: plain.Commutative()})
	}
}

// vet describes n times s as an operand, which is invalid if op cannot combine its elements.
func (op *operation) vet(s share, n int) buffer.Desc {
	if t := types.find(s.typ); t != nil && op.builtin != 0 && !t.wide.supports(op.builtin) {
		return buffer.Invalid(mpierr.New(mpi.ErrOp, "%v is not defined on this datatype", op.builtin))
	}
	return s.times(n)
}

// on returns op for buffers of the given datatype.
func (op *operation) on(typ handle) comm.Op {
	t := types.find(typ)
	if t == nil || op.builtin != 0 && t.wide == narrow {
		return op.plain
	}
	bound := op.last.Load()
	if bound == nil || bound.typ != t {
		apply := func(in, inout unsafe.Pointer, count int, _ *datatype.Type) { op.apply(in, inout, count, t) }
		bound = &boundOp{t, comm.RawOp(apply, op.commutative)}
		op.last.Store(bound)
	}
	return bound.op
}

func (op *operation) apply(in, inout unsafe.Pointer, count int, t *dtype) {
	typ := t.handle
	switch {
	case op.builtin != 0:
		callC(host.ReduceWide, uintptr(t.wide), uintptr(op.builtin), uintptr(in), uintptr(inout), uintptr(count))
	case op.byValue:
		callC(op.function, uintptr(in), uintptr(inout), uintptr(count), uintptr(typ), op.state)
	case op.large:
		long := count
		callC(op.function, uintptr(in), uintptr(inout), uintptr(unsafe.Pointer(&long)), uintptr(unsafe.Pointer(&typ)))
	case count > math.MaxInt32:
		_, extent := t.layout.Extent()
		op.apply(in, inout, count/2, t)
		op.apply(unsafe.Add(in, count/2*extent), unsafe.Add(inout, count/2*extent), count-count/2, t)
	case op.cxxProxy != 0:
		callC(op.cxxProxy, uintptr(in), uintptr(inout), uintptr(count), uintptr(typ), op.function)
	default:
		short := int32(count)
		callC(op.function, uintptr(in), uintptr(inout), uintptr(unsafe.Pointer(&short)), uintptr(unsafe.Pointer(&typ)))
	}
}

func mpiOpCreate(function address, commutative, large bool) (handle, error) {
	if function == 0 {
		return opNull, errNullPointer
	}
	return operations.add(&operation{function: function, commutative: commutative, large: large}), nil
}

func mpixOpCreateX(function, destructor address, commutative bool, state address) (handle, error) {
	h, err := mpiOpCreate(function, commutative, false)
	if err != nil {
		return h, err
	}
	op := operations.find(h)
	op.byValue, op.state = true, state
	if destructor != 0 { // a pending collective may outlive the handle
		runtime.AddCleanup(op, func(state address) { callC(destructor, state) }, state)
	}
	return h, nil
}

func mpiOpFree(slot *handle) error {
	if op := operations.find(*slot); op != nil && op.builtin != 0 {
		return errorf(classOp, "a predefined operation cannot be freed")
	}
	return operations.free(slot)
}

func mpiOpCommutative(op *operation) (bool, error) { return op.commutative, nil }

func mpiiOpSetCxx(op *operation, proxy address) error { return assign(&op.cxxProxy, proxy) }
