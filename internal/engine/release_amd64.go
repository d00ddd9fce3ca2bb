//go:build !race

package engine

import (
	"sync/atomic"
	"unsafe"
)

// release stores 0 with a plain move. Neither the compiler nor amd64 moves an earlier load or store past a store.
func release(word *atomic.Uint32) { *(*uint32)(unsafe.Pointer(word)) = 0 }
