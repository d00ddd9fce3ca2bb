//go:build linux && !amd64

package shm

import "sync/atomic"

func publish(word *atomic.Uint32, v uint32, _ *slot) { word.Store(v) }

func prefetch(*byte) {}
