package conformance

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/gompirun/gompi/internal/buffer"
	"github.com/gompirun/gompi/mpi"
)

// form is a way to lay out int64s, each of which takes its own path through the library.
type form int

const (
	plain form = iota
	strided
	onDevice
	stridedOnDevice
	forms
)

const gap = -7777

var everyOther = mpi.TypeOf[int64]().Resized(0, 16)

// array is a buffer whose contents a rule can see.
type array struct {
	mpi.Buffer
	cells  []int64
	stride int
}

func (f form) array(values []int64) array {
	a := array{cells: slices.Clone(values), stride: 1}
	if f == strided || f == stridedOnDevice {
		a.cells, a.stride = slices.Repeat([]int64{gap}, 2*len(values)), 2
		for i, v := range values {
			a.cells[2*i] = v
		}
	}
	a.Buffer = mpi.Slice(a.cells)
	if f >= onDevice {
		a.Buffer = newFakeDevice(a.cells).buffer()
	}
	if a.stride == 2 {
		a.Buffer = a.As(len(values), everyOther)
	}
	return a
}

func (f form) blank(n int) array { return f.array(slices.Repeat([]int64{gap}, n)) }

func (a array) values() []int64 {
	if a.stride == 1 {
		return slices.Clone(a.cells)
	}
	return tabulate(len(a.cells)/2, func(i int) int64 {
		if a.cells[2*i+1] != gap {
			panic(fmt.Sprintf("the gap after item %d was overwritten", i))
		}
		return a.cells[2*i]
	})
}

// fakeDevice is device memory that the library can reach only through its methods.
type fakeDevice struct {
	mu     sync.Mutex
	bytes  []byte
	pinned atomic.Int32
	// before, if set, runs before each copy and may fail it.
	before func(offset, size int) error
}

func newFakeDevice(cells []int64) *fakeDevice {
	return &fakeDevice{bytes: unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(cells))), 8*len(cells))}
}

func (d *fakeDevice) buffer() mpi.Buffer { return mpi.Buffer(buffer.OnDevice[int64](d)) }

func (d *fakeDevice) Len() int { return len(d.bytes) }

func (d *fakeDevice) CopyOut(dst []byte, offset int) error {
	return d.copy(dst, d.bytes[offset:offset+len(dst)], offset)
}

func (d *fakeDevice) CopyIn(offset int, src []byte) error {
	return d.copy(d.bytes[offset:offset+len(src)], src, offset)
}

func (d *fakeDevice) copy(dst, src []byte, offset int) error {
	if d.before != nil {
		if err := d.before(offset, len(src)); err != nil {
			return err
		}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	copy(dst, src)
	return nil
}

func (d *fakeDevice) Stage(n int) ([]byte, func(), error) {
	d.pinned.Add(1)
	return make([]byte, n), func() { d.pinned.Add(-1) }, nil
}
