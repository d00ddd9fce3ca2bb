//go:build !race

package engine

import "sync/atomic"

// release stores 0 with a plain move, which amd64 orders after all earlier loads and stores.
//
//go:noescape
func release(word *atomic.Uint32)
