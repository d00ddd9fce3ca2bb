package rma

import (
	"cmp"
	"slices"
	"sync"
	"unsafe"

	"github.com/gompirun/gompi/internal/comm"
	"github.com/gompirun/gompi/internal/mpierr"
)

// regions is the memory attached to a Dynamic window.
type regions struct {
	mu     sync.Mutex
	sorted []region
}

type region struct {
	base unsafe.Pointer
	size int
}

func (r region) start() int { return int(uintptr(r.base)) }
func (r region) end() int   { return r.start() + r.size }

// find needs mu. It returns the index of the first region that starts at address or after.
func (rs *regions) find(address int) (i int, exact bool) {
	return slices.BinarySearchFunc(rs.sorted, address, func(r region, address int) int { return cmp.Compare(r.start(), address) })
}

// cover needs mu. It reports whether all addresses from start up to end are attached.
func (rs *regions) cover(start, end int) bool {
	if end < start {
		return false
	}
	i, _ := rs.find(start + 1)
	for i = max(i-1, 0); i < len(rs.sorted) && rs.sorted[i].start() <= start && start < end; i++ {
		start = max(start, rs.sorted[i].end())
	}
	return start >= end
}

// contain reports whether an action, whose items lie between offsets lo and hi, touches only attached memory.
func (rs *regions) contain(a *action, lo, hi int) bool {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if rs.cover(a.offset+lo, a.offset+hi) {
		return true
	}
	for offset, n := range a.layout.Runs(a.position, a.position+a.size) {
		if !rs.cover(a.offset+offset, a.offset+offset+n) {
			return false
		}
	}
	return true
}

func (w *window) changeRegions(call string, change func(rs *regions) error) error {
	switch {
	case w.isFreed():
		return w.fail(call, comm.Undefined, errFreed)
	case w.flavor != Dynamic:
		return w.fail(call, comm.Undefined, mpierr.New(mpierr.RMAFlavor, "only a dynamic window takes memory after it is made"))
	}
	w.regions.mu.Lock()
	defer w.regions.mu.Unlock()
	return w.fail(call, comm.Undefined, change(&w.regions))
}

// Attach opens size bytes at base to the other ranks of a Dynamic window.
func (w *window) Attach(base unsafe.Pointer, size int) error {
	return w.changeRegions("Attach", func(rs *regions) error {
		if size < 0 {
			return mpierr.New(mpierr.Arg, "size %d is negative", size)
		}
		added := region{base, size}
		i, _ := rs.find(added.start())
		rs.sorted = slices.Insert(rs.sorted, i, added)
		return nil
	})
}

// Detach undoes Attach.
func (w *window) Detach(base unsafe.Pointer) error {
	return w.changeRegions("Detach", func(rs *regions) error {
		i, found := rs.find(region{base: base}.start())
		if !found {
			return mpierr.New(mpierr.RMAAttach, "no memory is attached at %p", base)
		}
		rs.sorted = slices.Delete(rs.sorted, i, i+1)
		return nil
	})
}
