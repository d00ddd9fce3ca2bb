//go:build !race

package engine

import "sync/atomic"

// storeRelease stores v with a plain move, which amd64 orders after all earlier loads and stores.
//
//go:noescape
func storeRelease(word *atomic.Uint32, v uint32)
