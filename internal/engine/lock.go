package engine

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// lock is a mutex that costs one atomic operation, not two, when nobody contends.
// Unlock therefore wakes nobody: contenders queue on a real mutex, and the first of them polls.
// It is also fair, where sync.Mutex lets a spinning waiter keep another goroutine out for a millisecond.
// BenchmarkLock measures both.
type lock struct {
	state uint32 // held in the lowest byte, and wanted above it
	queue sync.Mutex
}

const held, wanted = 1, 1 << 8

func (l *lock) Lock() {
	if !atomic.CompareAndSwapUint32(&l.state, 0, held) {
		l.contend()
	}
}

func (l *lock) TryLock() bool { return atomic.CompareAndSwapUint32(&l.state, 0, held) }

func (l *lock) Unlock() { release(&l.state) }

func (l *lock) contend() {
	const spins, yields = 200, 16
	l.queue.Lock()
	atomic.OrUint32(&l.state, wanted) // sends the holder to the back of the queue, should it return at once
	for tries := 0; atomic.LoadUint32(&l.state) != wanted || !atomic.CompareAndSwapUint32(&l.state, wanted, held); tries++ {
		if tries > spins { // the holder may be waiting for this core, or for this processor of Go's
			if yieldCore(); tries%yields == 0 {
				runtime.Gosched()
			}
		}
	}
	l.queue.Unlock()
}
