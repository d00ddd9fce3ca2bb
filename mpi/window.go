package mpi

import (
	"unsafe"

	"github.com/gompirun/gompi/internal/buffer"
	"github.com/gompirun/gompi/internal/comm"
	"github.com/gompirun/gompi/internal/datatype"
	"github.com/gompirun/gompi/internal/mpierr"
)

// Window is a slice on each rank that the others can read and write, with no
// call by its owner. A place in it is a target rank and an offset in elements.
//
// Put, Accumulate and Get only start an access. It is complete after the next
// Fence, or the next Flush or Unlock of its target. Accesses from one rank to one
// target take effect in order, and each is atomic. An owner may use its slice
// directly while nobody accesses the same elements: between fences, or under a lock of its own rank.
type Window[T any] struct {
	core    *comm.Window
	element *datatype.Type
}

// NewWindow opens local, which may be empty, to the ranks of c. It is collective. T is as for [Slice].
func NewWindow[T any](c *Comm, local []T) (*Window[T], error) {
	element, invalid := buffer.TypeOf[T]()
	if invalid != nil {
		return nil, c.refuse("NewWindow", ErrType, "%s", mpierr.Detail(invalid))
	}
	unit := int(unsafe.Sizeof(local[0]))
	core, err := c.core().NewWindow(unsafe.Pointer(unsafe.SliceData(local)), len(local)*unit, unit)
	if err != nil {
		return nil, err
	}
	return &Window[T]{core, element}, nil
}

func (w *Window[T]) at(target, offset, count int) comm.Target {
	return comm.Target{Rank: target, Displ: offset, Count: count, Type: w.element}
}

// Put copies src to the target. src may be reused at once.
func (w *Window[T]) Put(src []T, target, offset int) error {
	return w.core.Put(buffer.Slice(src), w.at(target, offset, len(src)))
}

// Get fills dst from the target. dst must not be used until the access is complete.
func (w *Window[T]) Get(dst []T, target, offset int) error {
	return w.core.Get(buffer.Slice(dst), w.at(target, offset, len(dst)))
}

// Accumulate combines src into the target with a built-in operation. src may be reused at once.
func (w *Window[T]) Accumulate(src []T, target, offset int, op Op) error {
	return w.core.Accumulate(buffer.Slice(src), w.at(target, offset, len(src)), op.core())
}

// FetchAndOp is Accumulate of one element that waits, and returns what was there before.
func (w *Window[T]) FetchAndOp(v T, target, offset int, op Op) (previous T, err error) {
	err = w.core.GetAccumulate(Value(&v).desc(), Value(&previous).desc(), w.at(target, offset, 1), op.core())
	return previous, err
}

// CompareAndSwap stores v at the target if what is there has the same bits as
// old. It waits, and returns what was there before.
func (w *Window[T]) CompareAndSwap(old, v T, target, offset int) (previous T, err error) {
	err = w.core.CompareAndSwap(Value(&old).desc(), Value(&v).desc(), Value(&previous).desc(), w.at(target, offset, 1))
	return previous, err
}

// Fence completes all ranks' accesses. It is collective.
func (w *Window[T]) Fence() error { return w.core.Fence() }

// Flush completes the caller's accesses to target.
func (w *Window[T]) Flush(target int) error { return w.core.Flush(target) }

// FlushAll completes the caller's accesses to all targets.
func (w *Window[T]) FlushAll() error { return w.core.FlushAll() }

// Lock waits until no other holds a lock on target's slice. Locks are granted in
// order of arrival, and exclude only other locks. A rank that dies loses its locks.
func (w *Window[T]) Lock(target int) error { return w.core.Lock(target, true) }

// LockShared is Lock that waits only for exclusive locks.
func (w *Window[T]) LockShared(target int) error { return w.core.Lock(target, false) }

// Unlock is Flush that also gives up a lock.
func (w *Window[T]) Unlock(target int) error { return w.core.Unlock(target) }

// LockAll is LockShared of every target.
func (w *Window[T]) LockAll() error { return w.core.LockAll() }

// UnlockAll undoes LockAll.
func (w *Window[T]) UnlockAll() error { return w.core.UnlockAll() }

// Free is Fence that also closes the window. The slices then belong to their owners alone.
// If the caller still holds locks, Free gives them up, closes the window and returns [ErrRMASync].
// If a rank has died, Free waits for nobody, and the others' accesses fail with [ErrRevoked].
func (w *Window[T]) Free() error { return w.core.Free() }
