//go:build !amd64 || race

package board

import "sync/atomic"

func release(word *atomic.Uint64, value uint64) { word.Store(value) }
