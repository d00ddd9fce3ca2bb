package gpu

import (
	"math/bits"
	"slices"
	"sync"
	"unsafe"
)

const (
	smallestStage = 64 << 10
	// Pinning memory takes far longer than copying it, so a device keeps up to this much for reuse.
	mostIdleStaging = 1 << 30
)

// pinnedMemory is a device's record of page-locked host memory.
type pinnedMemory struct {
	mu        sync.Mutex
	live      map[*byte]int // the length of each allocation
	idle      []stage       // oldest first
	idleBytes int
}

// stage is pinned memory that copies pass through.
type stage struct {
	host []byte
	free func() error
}

// Pinned allocates n zeros in page-locked host memory, which the device reads
// and writes directly. The slice must not be touched after free is called or the
// device is closed.
func Pinned[T Element](d *Device, n int) (s []T, free func() error, err error) {
	bytes, err := bytesFor[T](n)
	if err != nil {
		return nil, nil, d.failed("pinning", err)
	}
	memory, err := d.pin(bytes)
	if err != nil {
		return nil, nil, d.failed("pinning "+byteSize(bytes), err)
	}
	clear(memory.host)
	free = sync.OnceValue(func() error { return d.failed("freeing pinned memory", memory.free()) })
	return unsafe.Slice((*T)(unsafe.Pointer(&memory.host[0])), n), free, nil
}

func (d *Device) pin(bytes int) (stage, error) {
	host, free, err := d.context.AllocPinned(bytes)
	if err != nil {
		return stage{}, err
	}
	p := &d.pinned
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.live == nil {
		p.live = map[*byte]int{}
	}
	p.live[&host[0]] = bytes
	return stage{host, func() error {
		p.mu.Lock()
		delete(p.live, &host[0])
		p.mu.Unlock()
		return free()
	}}, nil
}

// forget drops the record of memory that the closing device is about to free.
func (p *pinnedMemory) forget() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.live, p.idle, p.idleBytes = nil, nil, 0
}

// holds reports whether host lies within one pinned allocation.
func (p *pinnedMemory) holds(host []byte) bool {
	start := uintptr(unsafe.Pointer(unsafe.SliceData(host)))
	p.mu.Lock()
	defer p.mu.Unlock()
	for first, length := range p.live {
		if base := uintptr(unsafe.Pointer(first)); base <= start && start+uintptr(len(host)) <= base+uintptr(length) {
			return true
		}
	}
	return false
}

// borrow lends n bytes of pinned memory until release is called.
func (d *Device) borrow(n int) (host []byte, release func(), err error) {
	size := 1 << bits.Len(uint(max(n, smallestStage)-1))
	if size > mostIdleStaging {
		size = n
	}
	s, found := d.pinned.take(size)
	if !found {
		if s, err = d.pin(size); err != nil {
			return nil, nil, err
		}
	}
	return s.host[:n:n], sync.OnceFunc(func() {
		for _, surplus := range d.pinned.keep(s) {
			_ = surplus.free() // a failed device fails its next call too
		}
	}), nil
}

func (p *pinnedMemory) take(size int) (stage, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i, s := range slices.Backward(p.idle) {
		if len(s.host) == size {
			p.idle = slices.Delete(p.idle, i, i+1)
			p.idleBytes -= size
			return s, true
		}
	}
	return stage{}, false
}

// keep stores s for reuse, and returns the stages for which there is no more room.
func (p *pinnedMemory) keep(s stage) (surplus []stage) {
	if len(s.host) > mostIdleStaging {
		return []stage{s}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, s)
	for p.idleBytes += len(s.host); p.idleBytes > mostIdleStaging; p.idle = p.idle[1:] {
		surplus = append(surplus, p.idle[0])
		p.idleBytes -= len(p.idle[0].host)
	}
	return surplus
}
