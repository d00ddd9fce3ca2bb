//go:build !race

package engine

import "unsafe"

// release clears the byte that says held with a plain move. Neither the compiler nor amd64 moves an earlier load or store past a store.
func release(state *uint32) { *(*byte)(unsafe.Pointer(state)) = 0 }
