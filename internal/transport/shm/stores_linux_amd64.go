package shm

import "sync/atomic"

// publish is word.Store(v). Store's exchange would have to win the cache line back
// from the polling reader; a plain move leaves with the stores before it. It also
// starts to claim the line of the next slot.
//
//go:noescape
func publish(word *atomic.Uint32, v uint32, next *slot)

// prefetch starts to load a cache line.
//
//go:noescape
func prefetch(line *byte)
