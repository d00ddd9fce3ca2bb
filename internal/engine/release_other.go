//go:build !amd64 || race

package engine

import "sync/atomic"

func release(word *atomic.Uint32) { word.Store(0) }
