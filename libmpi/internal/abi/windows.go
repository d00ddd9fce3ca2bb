package abi

import (
	"cmp"
	"unsafe"

	"github.com/gompirun/gompi/internal/buffer"
	"github.com/gompirun/gompi/internal/comm"
	"github.com/gompirun/gompi/mpi"
)

type window struct {
	object
	*comm.Window
	allocated address // by MPI_Win_allocate
}

var windows = registry[window]{noun: "window", class: classWin, kind: kindWin}

type target struct {
	comm.Target
	typ *dtype
}

func newWindow(base address, size, unit int, c *communicator, flavor int) (*window, error) {
	memory := share{base, size, typeByte}.desc()
	data, ok := memory.Direct()
	if !ok {
		size = -1 // so that the collective fails, and tells the other ranks
	}
	core, err := c.core().NewWindow(unsafe.Pointer(unsafe.SliceData(data)), size, unit)
	if err != nil {
		return nil, cmp.Or(memory.Err(), err)
	}
	w := &window{Window: core}
	w.facts = map[handle]*attribute{
		keyWinBase: newAttribute(nil, formPointer, base), keyWinSize: newAttribute(nil, formAint, address(size)),
		keyWinDispUnit: integerFact(unit), keyWinFlavor: integerFact(flavor), keyWinModel: integerFact(constant.WinUnified),
	}
	w.handle = windows.add(w)
	return w, nil
}

func mpiWinCreate(base address, size, unit int, c *communicator) (handle, error) {
	w, err := newWindow(base, size, unit, c, constant.WinFlavorCreate)
	if err != nil {
		return winNull, err
	}
	return w.handle, nil
}

func mpiWinAllocate(size, unit int, c *communicator) (address, handle, error) {
	base, noMemory := allocate(size)
	w, err := newWindow(base, size, unit, c, constant.WinFlavorAllocate)
	if err != nil {
		release(base)
		return 0, winNull, cmp.Or(noMemory, err)
	}
	w.allocated = base
	return base, w.handle, nil
}

func mpiWinFree(slot *handle) error {
	w, err := windows.lookup(*slot)
	if err != nil {
		return err
	}
	if err := w.deleteAttrs(); err != nil {
		return err
	}
	err = w.Free()
	windows.remove(slot)
	release(w.allocated)
	for _, fact := range w.facts {
		fact.free()
	}
	return w.own(err)
}

func mpiWinGetGroup(w *window) (handle, error) { return newGroup(mpi.Group(w.Group()), nil) }

func mpiPut(origin buffer.Desc, t target, w *window) error { return w.Put(origin, t.Target) }
func mpiGet(result buffer.Desc, t target, w *window) error { return w.Get(result, t.Target) }

func mpiAccumulate(origin buffer.Desc, t target, op *operation, w *window) error {
	return w.Accumulate(origin, t.Target, op.plain)
}

func mpiGetAccumulate(origin share, result buffer.Desc, t target, op *operation, w *window) error {
	return w.GetAccumulate(origin.desc(), result, t.Target, op.plain)
}

func (t *dtype) oneAt(rank, displ int) target {
	return target{comm.Target{Rank: rank, Displ: displ, Count: 1, Type: t.layout}, t}
}

func mpiFetchAndOp(origin, result address, t *dtype, rank, displ int, op *operation, w *window) error {
	return mpiGetAccumulate(share{origin, 1, t.handle}, share{result, 1, t.handle}.desc(), t.oneAt(rank, displ), op, w)
}

func mpiCompareAndSwap(origin, compare, result address, t *dtype, rank, displ int, w *window) error {
	one := func(at address) buffer.Desc { return share{at, 1, t.handle}.desc() }
	return w.CompareAndSwap(one(compare), one(origin), one(result), t.oneAt(rank, displ).Target)
}

// done returns a request for an access whose buffers are already free.
func (w *window) done(err error) (handle, error) {
	if err != nil {
		return requestNull, err
	}
	return newRequest(&w.object, comm.Request{}), nil
}

func mpiRput(origin buffer.Desc, t target, w *window) (handle, error) {
	return w.done(mpiPut(origin, t, w))
}

func mpiRget(result buffer.Desc, t target, w *window) (handle, error) {
	return w.done(cmp.Or(mpiGet(result, t, w), w.Flush(t.Rank)))
}

func mpiRaccumulate(origin buffer.Desc, t target, op *operation, w *window) (handle, error) {
	return w.done(mpiAccumulate(origin, t, op, w))
}

func mpiRgetAccumulate(origin share, result buffer.Desc, t target, op *operation, w *window) (handle, error) {
	return w.done(mpiGetAccumulate(origin, result, t, op, w))
}

func mpiWinLock(kind, rank int, w *window) error {
	if kind != constant.LockExclusive && kind != constant.LockShared {
		return errorf(classLocktype, "%d is neither MPI_LOCK_EXCLUSIVE nor MPI_LOCK_SHARED", kind)
	}
	return w.Lock(rank, kind == constant.LockExclusive)
}

func mpiWinFence(w *window) error            { return w.Fence() }
func mpiWinUnlock(rank int, w *window) error { return w.Unlock(rank) }
func mpiWinLockAll(w *window) error          { return w.LockAll() }
func mpiWinUnlockAll(w *window) error        { return w.UnlockAll() }
func mpiWinFlush(rank int, w *window) error  { return w.Flush(rank) }
func mpiWinFlushAll(w *window) error         { return w.FlushAll() }

func mpiWinSync(w *window) error {
	w.Sync()
	return nil
}
