package datatype

import "unsafe"

// The loops that packing spends its time in. A short run is copied by two moves of a fixed size,
// one from each of its ends, which may overlap. That takes a third of the time of a call to copy.

func copyBytes(to, from unsafe.Pointer, n int) {
	copy(unsafe.Slice((*byte)(to), n), unsafe.Slice((*byte)(from), n))
}

// copyStrided copies count runs of size bytes.
func copyStrided(to, from unsafe.Pointer, toStride, fromStride, count, size int) {
	switch crowded := toStride%sameCacheSets == 0; {
	case crowded && size == 4:
		copyPaced[[4]byte](to, from, toStride, fromStride, count)
	case crowded && size == 8:
		copyPaced[[8]byte](to, from, toStride, fromStride, count)
	case crowded && size == 16:
		copyPaced[[16]byte](to, from, toStride, fromStride, count)
	case size == 1:
		copyEach[[1]byte](to, from, toStride, fromStride, count)
	case size < 4:
		copyEnds[[2]byte](to, from, toStride, fromStride, count, size-2)
	case size == 4:
		copyEach[[4]byte](to, from, toStride, fromStride, count)
	case size < 8:
		copyEnds[[4]byte](to, from, toStride, fromStride, count, size-4)
	case size == 8:
		copyEach[[8]byte](to, from, toStride, fromStride, count)
	case size < 16:
		copyEnds[[8]byte](to, from, toStride, fromStride, count, size-8)
	case size == 16:
		copyEach[[16]byte](to, from, toStride, fromStride, count)
	case size <= 32:
		copyEnds[[16]byte](to, from, toStride, fromStride, count, size-16)
	case size <= 64:
		for i := range count {
			to, from := unsafe.Add(to, i*toStride), unsafe.Add(from, i*fromStride)
			moveAt[[16]byte](to, from, 0)
			moveAt[[16]byte](to, from, 16)
			moveAt[[16]byte](to, from, size-32)
			moveAt[[16]byte](to, from, size-16)
		}
	default:
		for i := range count {
			copyBytes(unsafe.Add(to, i*toStride), unsafe.Add(from, i*fromStride), size)
		}
	}
}

func moveAt[T any](to, from unsafe.Pointer, offset int) {
	*(*T)(unsafe.Add(to, offset)) = *(*T)(unsafe.Add(from, offset))
}

func copyEach[T any](to, from unsafe.Pointer, toStride, fromStride, count int) {
	t, f := 0, 0
	for ; count >= 2; count -= 2 {
		*(*T)(unsafe.Add(to, t)) = *(*T)(unsafe.Add(from, f))
		*(*T)(unsafe.Add(to, t+toStride)) = *(*T)(unsafe.Add(from, f+fromStride))
		t, f = t+2*toStride, f+2*fromStride
	}
	if count > 0 {
		*(*T)(unsafe.Add(to, t)) = *(*T)(unsafe.Add(from, f))
	}
}

// Addresses that lie a multiple of sameCacheSets apart, as in a column of a
// matrix whose width is a power of two, fall into one or two sets of the first-level cache.
const sameCacheSets = 2048

// copyPaced is copyEach to such addresses. A processor fetches the lines of all the stores that it has queued, and
// here they would evict each other before their turn. Spacing them with idle stores, to fill, is 2 to 4 times faster on Zen 2.
//
//go:noinline
func copyPaced[T any](to, from unsafe.Pointer, toStride, fromStride, count int) (fill [4]int) {
	for t, f := 0, 0; count > 0; t, f, count = t+toStride, f+fromStride, count-1 {
		*(*T)(unsafe.Add(to, t)) = *(*T)(unsafe.Add(from, f))
		for i := range fill {
			fill[i] = t
		}
	}
	return fill
}

// copyEnds copies a T at the start of each run, and another tail bytes later.
func copyEnds[T any](to, from unsafe.Pointer, toStride, fromStride, count, tail int) {
	for t, f := 0, 0; count > 0; t, f, count = t+toStride, f+fromStride, count-1 {
		*(*T)(unsafe.Add(to, t)) = *(*T)(unsafe.Add(from, f))
		*(*T)(unsafe.Add(to, t+tail)) = *(*T)(unsafe.Add(from, f+tail))
	}
}

// copyTabled copies runs, whose offsets count from base+at. The first is at wire, which is position start of their table.
func copyTabled(base unsafe.Pointer, at int, wire unsafe.Pointer, runs []run, start int, packing bool) {
	position := start
	for _, r := range runs {
		to, from := unsafe.Add(base, at+r.offset), unsafe.Add(wire, position-start)
		if packing {
			to, from = from, to
		}
		switch n := r.end - position; {
		case n > 32 || n < 4:
			copyBytes(to, from, n)
		case n >= 16:
			moveAt[[16]byte](to, from, 0)
			moveAt[[16]byte](to, from, n-16)
		case n >= 8:
			moveAt[[8]byte](to, from, 0)
			moveAt[[8]byte](to, from, n-8)
		default:
			moveAt[[4]byte](to, from, 0)
			moveAt[[4]byte](to, from, n-4)
		}
		position = r.end
	}
}
