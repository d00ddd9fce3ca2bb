package gpu

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/gompirun/gompi/gpu/internal/driver"
	"github.com/gompirun/gompi/gpu/internal/kernels"
	"github.com/gompirun/gompi/internal/reduce"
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
		err = d.reduce(s.queue, op, fmt.Sprintf("%T", T(0)), in.length, in.address, inout.address)
	}
	return d.failed("Reduce", err)
}

func (d *Device) reduce(s driver.Stream, op Op, element string, n int, in, inout driver.Ptr) error {
	const perThread = 4 // as in reduce.cuh
	return d.launch(s, "reduce_"+element, ceilDiv(n, perThread*kernels.Threads), 0, uint64(op), uint64(n), uint64(in), uint64(inout))
}

// The reductions of package mpi that the device can do.
var (
	foldedOps      = map[reduce.Op]Op{reduce.Sum: Sum, reduce.Prod: Prod, reduce.Max: Max, reduce.Min: Min}
	foldedElements = map[reduce.Kind]string{
		reduce.Int32: "int32", reduce.Int64: "int64", reduce.Uint32: "uint32", reduce.Uint64: "uint64",
		reduce.Float32: "float32", reduce.Float64: "float64",
	}
)

// Fold is a step of a collective's reduction. If it fails, the host does the step.
func (m memory) Fold(op reduce.Op, kind reduce.Kind, dst, left, right []byte) bool {
	d, element := m.storage.device, foldedElements[kind]
	if element == "" || foldedOps[op] == 0 {
		return false
	}
	return d.withScratch(2*len(dst), func(s *Stream, operands Array[byte]) error {
		in, inout := operands.address, operands.address+driver.Ptr(len(dst))
		err := cmp.Or(d.upload(in, left), d.upload(inout, right), d.reduce(s.queue, foldedOps[op], element, len(dst)/kind.Size(), in, inout))
		if err != nil {
			return err
		}
		// dst may be an operand, which the host needs whole if the download fails.
		result, release, err := d.borrow(len(dst))
		if err != nil {
			return err
		}
		defer release()
		if err = d.download(result, inout); err == nil {
			copy(dst, result)
		}
		return err
	}) == nil
}
