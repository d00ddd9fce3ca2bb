package rma

import (
	"math/bits"
	"unsafe"

	"github.com/gompirun/gompi/internal/reduce"
)

// Most accesses within a host are a few adjacent bytes in mapped memory, and cost less than the calls that
// Window.access makes on its way to them. These functions spare those calls, and leave all else to it.

// plainBytes returns the target of an access that is valid, allowed, and to size adjacent bytes
// in this process. Otherwise it returns nil, and access must find out what to do.
func (w *window) plainBytes(at Target, size int) (*target, []byte) {
	if uint(at.Rank) >= uint(len(w.targets)) {
		return nil, nil
	}
	t, open := w.targets[at.Rank].Load(), w.epoch.Load()
	if t == nil || !t.plain || open&freed != 0 || !w.admits(t, open) || t.control.closed.Load() || w.engine.Deaths() > 0 {
		return nil, nil
	}
	overflow, offset := bits.Mul(uint(at.Displ), uint(t.unit))
	tooMany, whole := bits.Mul(uint(at.Count), uint(at.Type.Size()))
	if overflow|tooMany != 0 || whole != uint(size) || size == 0 || !fits(int(offset), 0, size, t.size) || !at.Type.IsWire(at.Count) {
		return nil, nil
	}
	return t, unsafe.Slice((*byte)(unsafe.Add(t.base, offset)), size)
}

// combinePlain runs an accumulate on plainBytes, if it can without waiting. It first fills any result.
func (w *window) combinePlain(operand, result []byte, at Target, op reduce.Op) bool {
	t, memory := w.plainBytes(at, len(operand))
	if t == nil {
		return false
	}
	kernel, err := at.Type.Kernel(op)
	if err != nil || !t.control.tryLock(w.rank) {
		return false
	}
	if w.orderOwn(t); result != nil {
		copy(result, memory)
	}
	kernel.Apply(memory, memory, operand)
	w.orderOwn(t)
	t.control.unlock()
	t.traffic.Moved(len(operand))
	return true
}
