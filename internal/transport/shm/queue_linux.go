package shm

import (
	"math/bits"
	"sync/atomic"
)

const (
	cellCount = 256
	cellData  = 1024 - 16
)

// queue takes bytes from any number of senders. A sender claims any free cell, fills it
// and marks it ready, and the owner puts each sender's cells back in order. So a sender
// that stops half-way keeps one cell, and blocks none of the others.
type queue struct {
	ready [cellCount / 64]atomic.Uint64
	_     [2*cacheLine - cellCount/8]byte
	taken [cellCount / 64]atomic.Uint64
	_     [2*cacheLine - cellCount/8]byte
	cells [cellCount]cell
}

type cell struct {
	sender uint32 // its rank
	number uint32 // how many cells it has sent before
	length uint32
	ring   uint32 // 0, or 1 plus the index of the ring in which the sender's stream goes on
	data   [cellData]byte
}

// claim returns the index of a free cell, or -1. Senders start at different words.
func (q *queue) claim(sender uint32) int {
	for i := range len(q.taken) {
		w := (i + int(sender)) % len(q.taken)
		for taken := q.taken[w].Load(); taken != 1<<64-1; taken = q.taken[w].Load() {
			if bit := bits.TrailingZeros64(^taken); q.taken[w].CompareAndSwap(taken, taken|1<<bit) {
				return w*64 + bit
			}
		}
	}
	return -1
}

func (q *queue) full() bool {
	for w := range q.taken {
		if q.taken[w].Load() != 1<<64-1 {
			return false
		}
	}
	return true
}

func (q *queue) publish(index int) { q.ready[index/64].Or(1 << (index % 64)) }
func (q *queue) free(index int)    { q.taken[index/64].And(^(1 << (index % 64))) }

func (q *queue) anyReady() bool {
	return q.ready[0].Load()|q.ready[1].Load()|q.ready[2].Load()|q.ready[3].Load() != 0
}

// collect passes on the index of each cell that has become ready.
func (q *queue) collect(found func(index int)) {
	for w := range q.ready {
		if q.ready[w].Load() == 0 {
			continue
		}
		for ready := q.ready[w].Swap(0); ready != 0; ready &= ready - 1 {
			found(w*64 + bits.TrailingZeros64(ready))
		}
	}
}
