package rma

import (
	"cmp"
	"errors"
	"math/bits"
	"syscall"

	"github.com/gompirun/gompi/internal/buffer"
	"github.com/gompirun/gompi/internal/comm"
	"github.com/gompirun/gompi/internal/datatype"
	"github.com/gompirun/gompi/internal/engine"
	"github.com/gompirun/gompi/internal/mpierr"
	"github.com/gompirun/gompi/internal/reduce"
)

// Target is Count items of Type, Displ units into the window of Rank.
type Target struct {
	Rank, Displ, Count int
	Type               *datatype.Type
}

// The calls below start an access. Its operands may be reused at once. Its result must
// not be used until a flush, or the end of the epoch, has completed it.

// Put writes origin to the target, which may have room for more.
func (w *Window) Put(origin buffer.Desc, at Target) error {
	return w.access("Put", put, 0, &at, origin, buffer.Desc{})
}

// Get reads the target into result, which may have room for more.
func (w *Window) Get(result buffer.Desc, at Target) error {
	return w.access("Get", get, 0, &at, buffer.Desc{}, result)
}

// Accumulate combines origin into the target, atomically for each element.
func (w *Window) Accumulate(origin buffer.Desc, at Target, op comm.Op) error {
	const call = "Accumulate"
	switch builtin := op.Builtin(); builtin {
	case 0:
		return w.fail(call, at.Rank, errUserOp)
	case reduce.Replace:
		return w.access(call, put, builtin, &at, origin, buffer.Desc{})
	default:
		return w.access(call, accumulate, builtin, &at, origin, buffer.Desc{})
	}
}

var errUserOp = mpierr.New(mpierr.Op, "windows take only built-in operations")

// GetAccumulate is Accumulate that also reads what was there before. NoOp ignores origin.
func (w *Window) GetAccumulate(call string, origin, result buffer.Desc, at Target, op comm.Op) error {
	switch builtin := op.Builtin(); builtin {
	case 0:
		return w.fail(call, at.Rank, errUserOp)
	case reduce.NoOp:
		return w.access(call, get, builtin, &at, buffer.Desc{}, result)
	default:
		return w.access(call, fetch, builtin, &at, origin, result)
	}
}

// CompareAndSwap reads one item of the target, and replaces it with the second item of operands if it equals the first.
func (w *Window) CompareAndSwap(operands, result buffer.Desc, at Target) error {
	return w.access("CompareAndSwap", swap, reduce.Replace, &at, operands, result)
}

// Request returns a request for the results of the accesses to rank so far. started is the error of the last one.
func (w *Window) Request(call string, rank int, started error) comm.Request {
	var request engine.Request
	if t, _ := w.target(rank); started == nil && t != nil && t.link != nil {
		request = t.link.complete(call, atOrigin)
	}
	if request == (engine.Request{}) {
		request = w.engine.NewRequest(call)
		request.Complete(started)
	}
	return w.comm.Adopt(request)
}

func (w *Window) access(call string, v verb, op reduce.Op, at *Target, operand, result buffer.Desc) error {
	t, err := w.target(at.Rank)
	if t == nil {
		return w.fail(call, at.Rank, err)
	}
	var a action
	a.verb, a.op, a.layout, a.count = v, op, at.Type, at.Count
	if err = w.check(&a, t, at.Displ, operand, result); err == nil {
		err = w.admit(call, t)
	}
	switch {
	case err != nil || a.size == 0:
	case operand.OnDevice() || result.OnDevice():
		err = w.throughHost(call, t, &a, operand, result)
	case t.link != nil:
		err = w.send(call, t.link, a, operand, result)
	default:
		err = w.performAt(call, t, &a, operand, result)
	}
	return w.fail(call, at.Rank, err)
}

// check completes an action.
func (w *window) check(a *action, t *target, displ int, operand, result buffer.Desc) (err error) {
	if operand.Err() != nil || result.Err() != nil {
		return cmp.Or(operand.Err(), result.Err())
	}
	whole, lo, hi, err := span(a.layout, a.count)
	if err != nil {
		return err
	}
	switch a.size = whole; {
	case a.verb.returns() && result.Size() < whole:
		return tooShort("the result buffer", result.Size(), whole)
	case a.verb == put || a.verb == accumulate:
		if a.size = operand.Size(); a.size > whole {
			return tooShort("the target buffer", whole, a.size)
		}
	case operand.Size() != whole*a.verb.operands():
		return mpierr.New(mpierr.Count, "the origin buffer has %d bytes, and the target buffer %d", operand.Size(), whole)
	}
	if a.verb == accumulate || a.verb == fetch {
		if a.kernel, err = a.layout.Kernel(a.op); err != nil {
			return mpierr.New(mpierr.Op, "%w", err)
		}
		if a.size != whole && a.size%a.kernel.Size != 0 {
			return mpierr.New(mpierr.Type, "the origin's %d bytes are not whole elements of %v", a.size, a.layout)
		}
	}

	overflow, offset := bits.Mul(uint(displ), uint(t.unit))
	a.offset = int(offset)
	if w.flavor == Dynamic {
		if t == w.own && whole > 0 && !w.contains(a) {
			return errRefused
		}
	} else if overflow != 0 || offset > uint(t.size) || whole > 0 && !fits(a.offset, lo, hi, t.size) {
		return mpierr.New(mpierr.RMARange, "%d items of %v at offset %d do not fit in a window of length %d",
			a.count, a.layout, displ, t.size/t.unit)
	}
	return nil
}

// span returns the size of count items, and the offsets between which they lie.
func span(t *datatype.Type, count int) (size, lo, hi int, err error) {
	if size = t.Size(); uint(count|size) < 1<<31 && t.IsWire(count) {
		return count * size, 0, count * size, nil
	}
	if lo, hi, err = t.Span(count); err != nil {
		return 0, 0, 0, mpierr.New(mpierr.Count, "%w", err)
	}
	return count * size, lo, hi, nil
}

// fits reports whether the bytes from offset+lo up to offset+hi lie in a window.
func fits(offset, lo, hi, windowSize int) bool {
	return uint(offset) <= uint(windowSize) && lo >= -offset && hi <= windowSize-offset
}

// contains reports whether an action lies in the rank's own memory.
func (w *window) contains(a *action) bool {
	_, lo, hi, err := span(a.layout, a.count)
	switch {
	case err != nil:
		return false
	case w.flavor == Dynamic:
		return w.regions.contain(a, lo, hi)
	}
	return fits(a.offset, lo, hi, w.own.size)
}

func tooShort(what string, has, needs int) error {
	e := mpierr.New(mpierr.Truncate, "%s has %d bytes, and the access moves %d", what, has, needs)
	e.Sent, e.Room = needs, has
	return e
}

// performAt runs an action on a target without a link.
func (w *Window) performAt(call string, t *target, a *action, operand, result buffer.Desc) error {
	err := w.checkAlive(t)
	switch {
	case err != nil:
		return err
	case a.op == 0 && !w.rules.WholeAccesses:
		err = t.perform(a, operand, result)
	default:
		if err = w.lockMutex(call, t); err != nil {
			return err
		}
		err = t.perform(a, operand, result)
		t.control.unlock()
	}
	if err != nil {
		return w.explainCopy(call, t, err)
	}
	return nil
}

// explainCopy gives the cause of a failed copy between processes.
func (w *Window) explainCopy(call string, t *target, err error) error {
	if errors.Is(err, syscall.ESRCH) { // the process is gone, and the launcher is about to say why
		for err = nil; err == nil; {
			err = w.await(call, t.rank, func() bool { return false }, w.engine.Deaths())
		}
	} else if errors.Is(err, syscall.EFAULT) {
		return mpierr.New(mpierr.RMARange, "the target has no memory there that it can read and write")
	}
	return err
}

// send passes an action to a link, in parts if it is long.
func (w *Window) send(call string, l *link, a action, operand, result buffer.Desc) error {
	if w.engine.Deaths() > 0 && w.dead(l.rank) {
		return w.comm.Death(l.rank)
	}
	size, step := a.size, partSize
	if w.rules.WholeAccesses || a.verb == swap {
		step = size
	} else if a.kernel != nil {
		step -= step % a.kernel.Size
	}
	for ; a.position < size; a.position += step {
		a.size = min(step, size-a.position)
		if err := w.wait(call, l.add(call, &a, operand, result)); err != nil {
			return err
		}
	}
	return nil
}

// throughHost runs an action whose buffers may be on a device, and waits for its result.
func (w *Window) throughHost(call string, t *target, a *action, operand, result buffer.Desc) error {
	in, out := make([]byte, operand.Size()), make([]byte, min(a.size, result.Size()))
	err := operand.Load(in)
	if err == nil && t.link == nil {
		err = w.performAt(call, t, a, buffer.Slice(in), buffer.Slice(out))
	} else if err == nil {
		err = cmp.Or(w.send(call, t.link, *a, buffer.Slice(in), buffer.Slice(out)), w.wait(call, t.link.complete(call, atOrigin)))
	}
	if err != nil {
		return err
	}
	return result.Store(out)
}
