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

// operandClass limits the built-in operations on a datatype further than its layout does.
type operandClass uint8

const (
	number operandClass = iota
	logical
	bitsOnly
	located // a value and an index
	derived // which one-sided calls may combine element by element, and reductions may not
	notOperand
)

// allows lets programs built for Open MPI do what that does, which is to take all of these for integers.
func (c operandClass) allows(op reduce.Op) bool {
	switch {
	case c == number || c == derived || op >= reduce.Replace || family == openMPI:
		return true
	case c == located:
		return op == reduce.MinLoc || op == reduce.MaxLoc
	case c == logical:
		return op == reduce.LAnd || op == reduce.LOr || op == reduce.LXor
	}
	return c == bitsOnly && (op == reduce.BAnd || op == reduce.BOr || op == reduce.BXor)
}

type operation struct {
	builtin     reduce.Op // or none
	plain       comm.Op   // of a built-in one
	commutative bool

	function function // of the program's
	cxxProxy address  // with which MPICH's C++ library calls it
	large    bool     // its count has 64 bits
	byValue  bool     // it takes the count and datatype by value, and then state
	state    address  // which Open MPI's C++ library wants too

	last atomic.Pointer[boundOp]
}

// boundOp is an operation that calls C, which needs to know the datatype.
type boundOp struct {
	typ *dtype
	op  comm.Op
}

var operations = registry[operation]{noun: "operation", class: classOp, kind: kindOp}

func init() {
	datatype.SetWideArithmetic(func(f datatype.Format, op reduce.Op, in, inout unsafe.Pointer, count int) {
		callC(host.ReduceWide, uintptr(f), uintptr(op), uintptr(in), uintptr(inout), uintptr(count))
	})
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
	if t := types.find(s.typ); t != nil && op.builtin != 0 && (!t.operand.allows(op.builtin) || t.operand == derived && family != openMPI) {
		return buffer.Invalid(mpierr.New(mpi.ErrOp, "%v is not defined on this datatype", op.builtin))
	}
	return s.times(n)
}

// on returns op for buffers of the given datatype.
func (op *operation) on(typ handle) comm.Op {
	if op.builtin != 0 {
		return op.plain
	}
	t := types.find(typ)
	if t == nil { // the buffer reports it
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
	typ, f := op.function.dialect.word(t.handle), op.function.at
	switch {
	case op.byValue:
		callC(f, uintptr(in), uintptr(inout), uintptr(count), typ, op.state)
	case op.large:
		long := count
		callC(f, uintptr(in), uintptr(inout), uintptr(unsafe.Pointer(&long)), uintptr(unsafe.Pointer(&typ)))
	case count > math.MaxInt32:
		_, extent := t.layout.Extent()
		op.apply(in, inout, count/2, t)
		op.apply(unsafe.Add(in, count/2*extent), unsafe.Add(inout, count/2*extent), count-count/2, t)
	case op.cxxProxy != 0:
		callC(op.cxxProxy, uintptr(in), uintptr(inout), uintptr(count), typ, f)
	default:
		short := int32(count)
		callC(f, uintptr(in), uintptr(inout), uintptr(unsafe.Pointer(&short)), uintptr(unsafe.Pointer(&typ)), op.state)
	}
}

func mpiOpCreate(f function, commutative, large bool) (handle, error) {
	if f.at == 0 {
		return opNull, errNullPointer
	}
	return operations.add(&operation{function: f, commutative: commutative, large: large}), nil
}

func mpixOpCreateX(f function, destructor address, commutative bool, state address) (handle, error) {
	h, err := mpiOpCreate(f, commutative, false)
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

func ompiOpSetCxxCallback(op *operation, programs address) error { return assign(&op.state, programs) }
