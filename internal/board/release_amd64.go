//go:build !race

package board

import (
	"sync/atomic"
	"unsafe"
)

// release is word.Store with a plain move, which does not wait to win the cache line back from
// a polling reader. Neither the compiler nor amd64 moves an earlier load or store past a store.
func release(word *atomic.Uint64, value uint64) { *(*uint64)(unsafe.Pointer(word)) = value }
