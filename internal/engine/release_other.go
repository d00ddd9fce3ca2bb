//go:build !amd64 || race

package engine

import "sync/atomic"

func release(state *uint32) { atomic.AndUint32(state, ^uint32(held)) }
