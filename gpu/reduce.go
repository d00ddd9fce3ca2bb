package gpu

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/gompirun/gompi/gpu/internal/kernels"
)

// Op is an elementwise reduction.
type Op int

// The reductions, numbered as in reduce.cuh. Like Go's max and min, Max and Min
// give NaN if either element is NaN.
const (
	Sum Op = iota + 1
	Prod
	Max
	Min
)

// Reduce queues inout[i] = op(in[i], inout[i]) for arrays of equal length, which
// are either the same or do not overlap.
func Reduce[T int32 | int64 | uint32 | uint64 | float32 | float64](s *Stream, op Op, in, inout Array[T]) error {
	d := s.device
	err := cmp.Or(in.check(d, "in", 0), inout.check(d, "inout", 0))
	switch {
	case err != nil:
	case op < Sum || op > Min:
		err = fmt.Errorf("operation %d is not Sum, Prod, Max or Min", op)
	case in.length != inout.length:
		err = fmt.Errorf("in has %d elements and inout has %d", in.length, inout.length)
	case in.address != inout.address && in.overlaps(inout):
		err = errors.New("in and inout overlap in part")
	case in.length > 0:
		const perThread = 4 // as in reduce.cuh
		err = d.module.Launch(s.queue, fmt.Sprintf("reduce_%T", T(0)), ceilDiv(in.length, perThread*kernels.Threads), kernels.Threads, 0,
			uint64(op), uint64(in.length), uint64(in.address), uint64(inout.address))
	}
	return d.failed("Reduce", err)
}
