//go:build !amd64 || race

package engine

import "sync/atomic"

func storeRelease(word *atomic.Uint32, v uint32) { word.Store(v) }
