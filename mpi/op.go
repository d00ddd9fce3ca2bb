package mpi

import (
	"github.com/gompirun/gompi/internal/comm"
	"github.com/gompirun/gompi/internal/reduce"
)

// Op combines buffers element by element. A reduction puts lower ranks on the
// left and never depends on the order of arrival, so all ranks get the same bits.
type Op comm.Op

func (op Op) core() comm.Op { return comm.Op(op) }

// The built-in operations. They work on arrays and structs too, if all the elements are of one type.
var (
	Sum  = Op(comm.BuiltinOp(reduce.Sum))  // of integers, floats or complex numbers
	Prod = Op(comm.BuiltinOp(reduce.Prod)) // of integers, floats or complex numbers
	Min  = Op(comm.BuiltinOp(reduce.Min))  // of integers or floats
	Max  = Op(comm.BuiltinOp(reduce.Max))  // of integers or floats

	LAnd = Op(comm.BuiltinOp(reduce.LAnd)) // logical and, of bools or integers
	LOr  = Op(comm.BuiltinOp(reduce.LOr))  // logical or
	LXor = Op(comm.BuiltinOp(reduce.LXor)) // logical exclusive or
	BAnd = Op(comm.BuiltinOp(reduce.BAnd)) // bitwise and, of integers
	BOr  = Op(comm.BuiltinOp(reduce.BOr))  // bitwise or
	BXor = Op(comm.BuiltinOp(reduce.BXor)) // bitwise exclusive or

	MinLoc = Op(comm.BuiltinOp(reduce.MinLoc)) // the Pair with the least Value, and of those the least Index
	MaxLoc = Op(comm.BuiltinOp(reduce.MaxLoc)) // the Pair with the greatest Value, and of those the least Index

	Replace = Op(comm.BuiltinOp(reduce.Replace)) // only for windows: stores the origin's value
	NoOp    = Op(comm.BuiltinOp(reduce.NoOp))    // only for windows: keeps the target's value
)

// Pair is the element of [MinLoc] and [MaxLoc]: an integer or a float, and where it came from.
type Pair[T any] struct {
	Value T
	Index int
}

// NewOp returns an operation on buffers of T. f must set inout[i] to in[i] op
// inout[i], where in comes from lower ranks, and op must be associative. f may
// be given any piece of the buffers, and must not keep the slices.
func NewOp[T any](f func(in, inout []T), commutative bool) Op {
	return Op(comm.TypedOp(f, commutative))
}

// ReduceLocal sets inout to in op inout, element by element. It involves no other rank.
func ReduceLocal(in, inout Buffer, op Op) error {
	return comm.ReduceLocal(in.desc(), inout.desc(), op.core())
}
