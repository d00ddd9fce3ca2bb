package comm

import (
	"sync"
	"unsafe"

	"github.com/gompirun/gompi/internal/buffer"
	"github.com/gompirun/gompi/internal/datatype"
	"github.com/gompirun/gompi/internal/mpierr"
	"github.com/gompirun/gompi/internal/reduce"
	"github.com/gompirun/gompi/internal/staging"
)

// Op is a reduction operation. The zero Op is invalid.
type Op struct{ def *opDefinition }

type opDefinition struct {
	builtin     reduce.Op
	commutative bool
	kernelFor   func(t *datatype.Type) (*reduce.Kernel, error) // of a user's operation
}

// BuiltinOp returns one of MPI's own operations.
func BuiltinOp(op reduce.Op) Op {
	return Op{&opDefinition{builtin: op, commutative: op != reduce.Replace && op != reduce.NoOp}}
}

// TypedOp returns a user's operation on buffers that are made of T.
func TypedOp[T any](f func(in, inout []T), commutative bool) Op {
	if f == nil {
		return Op{}
	}
	element, invalid := buffer.TypeOf[T]()
	if invalid != nil {
		return Op{&opDefinition{kernelFor: func(*datatype.Type) (*reduce.Kernel, error) { return nil, invalid }}}
	}
	kernel := element.UserKernel(func(in, inout unsafe.Pointer, count int) {
		f(unsafe.Slice((*T)(in), count), unsafe.Slice((*T)(inout), count))
	}, commutative)
	return Op{&opDefinition{commutative: commutative, kernelFor: func(t *datatype.Type) (*reduce.Kernel, error) {
		if t != element && (t.Kind() != element.Kind() || element.Size() == 0 || t.Size()%element.Size() != 0) {
			return nil, mpierr.New(mpierr.Op, "it combines %v, and the buffer holds %v", element, t)
		}
		return kernel, nil
	}}}
}

// RawOp returns a user's operation on any datatype. f sees items as they lie in memory.
func RawOp(f func(in, inout unsafe.Pointer, count int, t *datatype.Type), commutative bool) Op {
	var (
		mu     sync.Mutex
		last   *datatype.Type
		kernel *reduce.Kernel
	)
	return Op{&opDefinition{commutative: commutative, kernelFor: func(t *datatype.Type) (*reduce.Kernel, error) {
		mu.Lock()
		defer mu.Unlock()
		if t != last {
			last, kernel = t, t.UserKernel(func(in, inout unsafe.Pointer, count int) { f(in, inout, count, t) }, commutative)
		}
		return kernel, nil
	}}}
}

// Commutative reports whether the order of op's operands is free.
func (op Op) Commutative() bool { return op.def != nil && op.def.commutative }

var (
	errNoOp    = mpierr.New(mpierr.Op, "it is the zero Op")
	noElements = datatype.Basic(reduce.Uint8)
)

// kernel returns op for b's elements, as a collective may use it.
func (op Op) kernel(b buffer.Desc) (*reduce.Kernel, error) {
	switch {
	case op.def == nil:
		return nil, errNoOp
	case b.Type() == nil:
		return noElements.Kernel(reduce.BOr)
	case op.def.kernelFor != nil:
		return op.def.kernelFor(b.Type())
	case !op.def.commutative:
		return nil, mpierr.New(mpierr.Op, "%v is only for windows", op.def.builtin)
	}
	kernel, err := b.Type().Kernel(op.def.builtin)
	if err != nil {
		return nil, mpierr.New(mpierr.Op, "%w", err)
	}
	return b.Folding(op.def.builtin, kernel), nil
}

// ReduceLocal sets inout to in op inout.
func ReduceLocal(in, inout buffer.Desc, op Op) error {
	var s staging.Area
	defer s.Release()
	kernel, err := checkReduction(in, inout, op)
	if err == nil {
		left, right := s.Read(in), s.Update(inout)
		if s.Err() == nil && len(right) > 0 {
			kernel.Apply(right, s.Apart(left, right), right)
		}
		err = s.Store()
	}
	if err != nil {
		return mpierr.In(classify(err), "ReduceLocal", "")
	}
	return nil
}
