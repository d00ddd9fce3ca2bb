// Package driver is the part of CUDA that package gpu needs. With -tags cuda it
// calls NVIDIA's driver; without, it reports that there is no GPU. Everything
// here is safe from any goroutine.
package driver

import (
	"errors"

	"github.com/gompirun/gompi/internal/device"
)

// The errors that package gpu exports.
var (
	ErrUnavailable = errors.New("no GPU is available")
	ErrOutOfMemory = errors.New("out of memory")
)

// The errors of cuBLAS itself.
var (
	ErrNoCuBLAS = errors.New("cuBLAS is not installed: put the folder of libcublas.so.12 or .13 in LD_LIBRARY_PATH")
	ErrCuBLAS   = errors.New("cuBLAS failed")
)

// Ptr is an address in a device's memory.
type Ptr uint64

// Properties are the fixed facts about a device.
type Properties struct {
	Name            string
	Memory          int // bytes
	Major, Minor    int // compute capability
	Multiprocessors int
	SharedMemory    int // the most bytes that one block may ask for
}

// Rect is the shape of a copy: Rows rows of Width bytes, whose starts lie
// HostPitch bytes apart on the host and DevicePitch bytes apart on the device.
type Rect struct{ Rows, Width, HostPitch, DevicePitch int }

// Gemm is C = Alpha*op(A)*op(B) + Beta*C on row-major matrices.
type Gemm struct {
	Double         bool
	TransA, TransB bool
	M, N, K        int
	Alpha, Beta    float64
	A, B, C        Ptr
	LDA, LDB, LDC  int
}

// Context is an open device. Closing it releases all that was made from it.
type Context interface {
	FreeMemory() (int, error)
	Alloc(bytes int) (p Ptr, free func() error, err error)
	AllocPinned(bytes int) (host []byte, free func() error, err error)
	// Upload and Download run after all work queued on the device, and wait for the copy.
	Upload(dst Ptr, src []byte) error
	Download(dst []byte, src Ptr) error
	// Sync waits for all work queued on the device.
	Sync() error
	// Holds reports why the bytes at p are not memory of this device, whoever allocated them.
	Holds(p Ptr, bytes, alignment int) error
	// Shareable returns the memory at p for copies between processes, or nil.
	Shareable(p Ptr) device.Shareable
	NewStream() (Stream, error)
	NewEvent() (Event, error)
	Load(ptx string) (Module, error)
	// CuBLAS loads cuBLAS and returns its GEMM.
	CuBLAS() (func(Stream, Gemm) error, error)
	Close() error
}

// Stream is a queue of work. Only Sync waits for it. Host memory must be pinned.
type Stream interface {
	Upload(dst Ptr, src []byte, shape Rect) error
	Download(dst []byte, src Ptr, shape Rect) error
	Copy(dst, src Ptr, bytes int) error
	Zero(dst Ptr, bytes int) error
	Record(Event) error
	// Await holds later work back until the event's latest Record has been reached.
	Await(Event) error
	Handle() uintptr
	Sync() error
	Close() error
}

// Event marks a point in a stream. One that was never recorded counts as reached.
type Event interface {
	Sync() error
	Close() error
}

// Module is loaded PTX.
type Module interface {
	// Launch queues a kernel. Each argument is at the start of its word.
	Launch(s Stream, l Launch, args ...uint64) error
}

// Launch is a kernel and its geometry.
type Launch struct {
	Kernel          string
	Blocks, Threads [3]int
	SharedBytes     int
}
