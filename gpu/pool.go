package gpu

import (
	"cmp"
	"errors"
	"math/bits"
	"sync"
)

const (
	smallestPooled = 512
	// A pool keeps at most one part in this many of the device's memory idle.
	idlePoolShare = 8
)

// memoryPool is the device memory that pooled arrays have given back, and the streams that batches have.
type memoryPool struct {
	mu        sync.Mutex
	idle      map[poolClass][]Array[byte]
	idleBytes int
	streams   []*Stream
}

// Memory is reused only on the stream that had it, whose order keeps the two uses apart.
type poolClass struct {
	stream *Stream
	bytes  int
}

// NewPooledArray returns n elements with arbitrary values, for work on the stream s alone.
// It reuses memory that the stream's earlier arrays have freed, so that it seldom calls the
// driver. Its Free waits for nothing, and work already queued on s still finds the array whole.
func NewPooledArray[T Element](s *Stream, n int) (Array[T], error) {
	d := s.device
	bytes, err := bytesFor[T](n)
	if err != nil {
		return Array[T]{}, d.failed("allocating", err)
	}
	class := poolClass{s, bytes}
	if bytes <= d.info.Memory/idlePoolShare {
		class.bytes = 1 << bits.Len(uint(max(bytes, smallestPooled)-1))
	}
	memory, found := d.pool.take(class)
	if !found {
		if memory, err = allocate[byte](d, class.bytes); err != nil {
			return Array[T]{}, err
		}
	}
	giveBack := func() error {
		if d.pool.keep(class, memory, d.info.Memory/idlePoolShare) {
			return nil
		}
		return memory.storage.free()
	}
	return Array[T]{&allocation{device: d, free: giveBack}, memory.address, n}, nil
}

func (p *memoryPool) take(class poolClass) (memory Array[byte], found bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	idle := p.idle[class]
	if len(idle) == 0 {
		return memory, false
	}
	p.idle[class], p.idleBytes = idle[:len(idle)-1], p.idleBytes-class.bytes
	return idle[len(idle)-1], true
}

func (p *memoryPool) keep(class poolClass, memory Array[byte], limit int) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.idleBytes+class.bytes > limit {
		return false
	}
	if p.idle == nil {
		p.idle = map[poolClass][]Array[byte]{}
	}
	p.idle[class], p.idleBytes = append(p.idle[class], memory), p.idleBytes+class.bytes
	return true
}

// trim frees the idle memory of one stream or, given nil, of all.
func (p *memoryPool) trim(s *Stream) (err error) {
	var surplus []Array[byte]
	p.mu.Lock()
	for class, idle := range p.idle {
		if s == nil || class.stream == s {
			surplus, p.idleBytes = append(surplus, idle...), p.idleBytes-class.bytes*len(idle)
			delete(p.idle, class)
		}
	}
	p.mu.Unlock()
	for _, memory := range surplus {
		err = cmp.Or(err, memory.storage.free())
	}
	return err
}

// withScratch runs work with a stream that no other caller has, and pooled memory of that stream.
func (d *Device) withScratch(bytes int, work func(*Stream, Array[byte]) error) (err error) {
	p := &d.pool
	var s *Stream
	p.mu.Lock()
	if last := len(p.streams) - 1; last >= 0 {
		s, p.streams = p.streams[last], p.streams[:last]
	}
	p.mu.Unlock()
	if s == nil {
		if s, err = d.NewStream(); err != nil {
			return errors.Unwrap(err)
		}
	}
	defer func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.streams = append(p.streams, s)
	}()
	memory, err := NewPooledArray[byte](s, bytes)
	if err != nil {
		return errors.Unwrap(err)
	}
	return cmp.Or(work(s, memory), memory.Free())
}
