package gpu

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"sync/atomic"
	"unsafe"

	"github.com/gompirun/gompi/gpu/internal/driver"
)

// Element is a type that an [Array] can hold.
type Element interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64 |
		~float32 | ~float64 | ~complex64 | ~complex128
}

// Array is a run of elements in a device's memory. Like a slice, it is a small
// value that refers to storage which other arrays may share. The zero Array is empty.
type Array[T Element] struct {
	storage *allocation
	address driver.Ptr
	length  int
}

type allocation struct {
	device *Device
	free   func() error
	freed  atomic.Bool
}

func sizeOf[T Element]() int {
	var element T
	return int(unsafe.Sizeof(element))
}

func asBytes[T Element](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*sizeOf[T]())
}

// bytesFor returns the size of an allocation of n elements. The driver refuses empty ones.
func bytesFor[T Element](n int) (int, error) {
	if n < 0 || n > math.MaxInt/sizeOf[T]() {
		return 0, fmt.Errorf("%d is not a possible length", n)
	}
	return max(n, 1) * sizeOf[T](), nil
}

// NewArray allocates n zeros on a device.
func NewArray[T Element](d *Device, n int) (Array[T], error) {
	a, err := allocate[T](d, n)
	if err != nil {
		return a, err
	}
	if err = a.Clear(d.stream); err == nil {
		err = d.stream.Sync()
	}
	if err != nil {
		return Array[T]{}, cmp.Or(err, a.Free())
	}
	return a, nil
}

// allocate is NewArray without the clearing.
func allocate[T Element](d *Device, n int) (Array[T], error) {
	bytes, err := bytesFor[T](n)
	if err != nil {
		return Array[T]{}, d.failed("allocating", err)
	}
	address, free, err := d.context.Alloc(bytes)
	if errors.Is(err, ErrOutOfMemory) && d.pool.trim(nil) == nil {
		address, free, err = d.context.Alloc(bytes)
	}
	if errors.Is(err, ErrOutOfMemory) {
		if left, unknown := d.context.FreeMemory(); unknown == nil {
			err = fmt.Errorf("%w: %s free", err, byteSize(left))
		}
	}
	if err != nil {
		return Array[T]{}, d.failed("allocating "+byteSize(bytes), err)
	}
	return Array[T]{&allocation{device: d, free: free}, address, n}, nil
}

// Len returns the number of elements.
func (a Array[T]) Len() int { return a.length }

// Slice returns elements i up to j, which share a's storage. Like a[i:j], it
// panics if they are out of range.
func (a Array[T]) Slice(i, j int) Array[T] {
	if i < 0 || j < i || j > a.length {
		panic(fmt.Sprintf("gpu: slice bounds [%d:%d] out of range with length %d", i, j, a.length))
	}
	return Array[T]{a.storage, a.address + driver.Ptr(i*sizeOf[T]()), j - i}
}

// Free waits for the device's queued work, then frees the storage that a shares
// with its slices. Freeing twice does nothing. See also [NewPooledArray] and [Wrap].
func (a Array[T]) Free() error {
	if a.storage == nil || a.storage.freed.Swap(true) {
		return nil
	}
	return a.storage.device.failed("freeing an array", a.storage.free())
}

// Upload copies src to the start of the array, after all work queued on the
// device, and waits for the copy.
func (a Array[T]) Upload(src []T) error {
	return a.transfer("Upload", len(src), func(d *Device) error { return d.upload(a.address, asBytes(src)) })
}

// Download fills dst from the start of the array, after all work queued on the
// device, and waits for the copy.
func (a Array[T]) Download(dst []T) error {
	return a.transfer("Download", len(dst), func(d *Device) error { return d.download(asBytes(dst), a.address) })
}

func (a Array[T]) transfer(operation string, n int, move func(*Device) error) error {
	if a.storage == nil {
		if n > 0 {
			return fmt.Errorf("gpu: %s of %d elements with the zero Array: make one with NewArray", operation, n)
		}
		return nil
	}
	d := a.storage.device
	err := a.check(d, "the array", n)
	if err == nil && n > 0 {
		err = move(d)
	}
	return d.failed(operation, err)
}

// UploadAsync queues a copy of src to the start of the array. src must be
// [Pinned] memory, and must not change until the stream has done the copy.
func (a Array[T]) UploadAsync(s *Stream, src []T) error {
	return a.transferAsync("UploadAsync", s, src, func(host []byte, shape driver.Rect) error {
		return s.queue.Upload(a.address, host, shape)
	})
}

// DownloadAsync queues a copy from the start of the array that fills dst, which
// must be [Pinned] memory.
func (a Array[T]) DownloadAsync(s *Stream, dst []T) error {
	return a.transferAsync("DownloadAsync", s, dst, func(host []byte, shape driver.Rect) error {
		return s.queue.Download(host, a.address, shape)
	})
}

func (a Array[T]) transferAsync(operation string, s *Stream, elements []T, move func([]byte, driver.Rect) error) error {
	d, host := s.device, asBytes(elements)
	if err := a.check(d, "the array", len(elements)); err != nil || len(host) == 0 {
		return d.failed(operation, err)
	}
	if !d.pinned.holds(host) {
		return d.failed(operation, errors.New("the host slice is not pinned: get it from gpu.Pinned on this device"))
	}
	return d.failed(operation, move(host, driver.Rect{Rows: 1, Width: len(host)}))
}

// CopyFrom queues a copy of src to the start of the array. The two must not overlap.
func (a Array[T]) CopyFrom(s *Stream, src Array[T]) error {
	err := errors.Join(a.check(s.device, "the destination", src.length), src.check(s.device, "the source", 0))
	if err == nil && src.length > 0 {
		if a.Slice(0, src.length).overlaps(src) {
			err = errors.New("the source and the destination overlap")
		} else {
			err = s.queue.Copy(a.address, src.address, src.length*sizeOf[T]())
		}
	}
	return s.device.failed("CopyFrom", err)
}

// Clear queues the zeroing of every element.
func (a Array[T]) Clear(s *Stream) error {
	err := a.check(s.device, "the array", 0)
	if err == nil && a.length > 0 {
		err = s.queue.Zero(a.address, a.length*sizeOf[T]())
	}
	return s.device.failed("Clear", err)
}

// check reports why d cannot use the first n elements of the array.
func (a Array[T]) check(d *Device, name string, n int) error {
	switch {
	case n > a.length:
		return fmt.Errorf("%s has %d elements and needs %d", name, a.length, n)
	case a.storage == nil:
		return nil
	case a.storage.freed.Load():
		return fmt.Errorf("%s has been freed", name)
	case a.storage.device != d:
		return fmt.Errorf("%s belongs to another Device, opened on %v", name, a.storage.device)
	}
	return nil
}

func (a Array[T]) overlaps(b Array[T]) bool {
	end := func(x Array[T]) driver.Ptr { return x.Slice(x.length, x.length).address }
	return max(a.address, b.address) < min(end(a), end(b))
}
