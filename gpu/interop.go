package gpu

import (
	"unsafe"

	"github.com/gompirun/gompi/gpu/internal/driver"
)

// Pointer returns the array's address on its device, a CUdeviceptr, for use with other
// CUDA code. A [Device] works in the GPU's primary context, as the CUDA runtime does.
func (a Array[T]) Pointer() uintptr { return uintptr(a.address) }

// Handle returns the stream as a CUstream or cudaStream_t, so that other CUDA code can
// queue work on it. It is valid until the stream or its device is closed.
func (s *Stream) Handle() uintptr { return s.queue.Handle() }

// Wrap returns the n elements at a device pointer that other CUDA code has allocated on d.
// The memory stays that code's: neither the array's Free nor the device's Close frees it.
// Calls that wait for the device's queued work do not wait for streams made non-blocking.
func Wrap[T Element](d *Device, pointer uintptr, n int) (Array[T], error) {
	bytes, err := bytesFor[T](n)
	if err == nil && n > 0 {
		err = d.context.Holds(driver.Ptr(pointer), bytes, int(unsafe.Alignof(T(0))))
	}
	if err != nil {
		return Array[T]{}, d.failed("Wrap", err)
	}
	return Array[T]{&allocation{device: d, free: func() error { return nil }}, driver.Ptr(pointer), n}, nil
}
