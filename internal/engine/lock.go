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
	held, wanted atomic.Uint32
	queue        sync.Mutex
}

func (l *lock) Lock() {
	if !l.TryLock() {
		l.contend()
	}
}

// TryLock, unlike Lock, is small enough to be inlined.
func (l *lock) TryLock() bool { return l.wanted.Load() == 0 && l.held.CompareAndSwap(0, 1) }

func (l *lock) Unlock() { release(&l.held) }

func (l *lock) contend() {
	const spins, yields = 200, 16
	l.queue.Lock()
	l.wanted.Store(1) // sends the holder to the back of the queue, should it return at once
	for tries := 0; l.held.Load() != 0 || !l.held.CompareAndSwap(0, 1); tries++ {
		if tries > spins { // the holder may be waiting for this core, or for this processor of Go's
			if yieldCore(); tries%yields == 0 {
				runtime.Gosched()
			}
		}
	}
	l.wanted.Store(0)
	l.queue.Unlock()
}
