package pblas

import (
	"math"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

const hugePage = 2 << 20

// allocate returns n zeros, on huge pages where the kernel grants them: they fault in
// several times faster, and another rank reads them faster too.
func allocate[T Float](n int) []T {
	s := make([]T, n)
	if size := n * sizeOf[T](); size >= 2*hugePage {
		bytes := unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), size)
		toPage := -uintptr(unsafe.Pointer(&s[0])) % uintptr(os.Getpagesize())
		_ = unix.Madvise(bytes[toPage:], unix.MADV_HUGEPAGE)
	}
	return s
}

// hostMemory returns the most bytes that this host could hold.
func hostMemory() float64 {
	var info unix.Sysinfo_t
	if unix.Sysinfo(&info) != nil {
		return math.MaxInt
	}
	return float64(info.Totalram+info.Totalswap) * float64(info.Unit)
}
