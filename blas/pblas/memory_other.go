//go:build !linux

package pblas

func allocate[T Float](n int) []T { return make([]T, n) }

// hostMemory returns the most bytes that this host could hold.
func hostMemory() float64 { return 1 << 42 }
