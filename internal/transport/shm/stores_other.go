//go:build linux && !amd64

package shm

import "sync/atomic"

func publish(word *atomic.Uint32, v uint32, _ *slot) { word.Store(v) }

const canBypassCache = false

func copyPastCache(dst, src []byte) { copy(dst, src) }

func prefetch(*byte) {}
