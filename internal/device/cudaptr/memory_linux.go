//go:build cgo

package cudaptr

// #cgo LDFLAGS: -ldl -lpthread
// #include "cudaptr.h"
import "C"

import (
	"fmt"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/gompirun/gompi/internal/device"
)

var suspicion = (*unsafe.Pointer)(unsafe.Pointer(&C.cudaptr_suspicion))

// Find returns the device memory from an address to the end of its allocation, or nil
// if the address is the host's. Offsets into it may be negative.
func Find(address uintptr) device.Memory {
	if atomic.LoadUintptr((*uintptr)(atomic.LoadPointer(suspicion))) == 0 {
		return nil
	}
	return find(address)
}

func find(address uintptr) device.Memory {
	r := C.cudaptr_find(C.uint64_t(address))
	if r.size == 0 {
		return nil
	}
	return Memory{r.home, C.uint64_t(address), int(r.start + r.size - C.uint64_t(address))}
}

// Suspicion returns the address of a pointer to a word that is zero while the process cannot have device
// pointers. It lets C code that touches a program's buffers know when to leave them to [Find].
func Suspicion() **uintptr { return (**uintptr)(unsafe.Pointer(suspicion)) }

// Supported reports whether NVIDIA's driver is installed. It loads the driver, but does not start it.
func Supported() bool { return installed() }

var installed = sync.OnceValue(func() bool { return C.cudaptr_installed() != 0 })

// Memory is what [Find] returns. Its copies follow the work on the context's default
// stream, and on the streams that the default one waits for.
type Memory struct {
	home    C.cudaptr_home
	address C.uint64_t
	length  int
}

var _ device.Shareable = Memory{}

// Device returns the number of the GPU.
func (m Memory) Device() int { return int(m.home.device) }

// Len implements [device.Memory].
func (m Memory) Len() int { return m.length }

func (m Memory) at(offset int) C.uint64_t { return m.address + C.uint64_t(offset) }

// CopyOut implements [device.Memory].
func (m Memory) CopyOut(dst []byte, offset int) error {
	return m.check(C.cudaptr_download(m.home, unsafe.Pointer(unsafe.SliceData(dst)), m.at(offset), C.size_t(len(dst))), offset+len(dst))
}

// CopyIn implements [device.Memory].
func (m Memory) CopyIn(offset int, src []byte) error {
	return m.check(C.cudaptr_upload(m.home, m.at(offset), unsafe.Pointer(unsafe.SliceData(src)), C.size_t(len(src))), offset+len(src))
}

func (m Memory) check(status C.int, end int) error {
	switch {
	case status == 0:
		return nil
	case end > m.length:
		return fmt.Errorf("the allocation on GPU %d ends %d bytes after the pointer %#x: check the count", m.Device(), m.length, m.address)
	}
	return fmt.Errorf("CUDA error %d on GPU %d", status, m.Device())
}

var idleStages sync.Pool

// Stage implements [device.Memory], with ordinary memory: pinned memory would belong to the
// program's context, and vanish whenever the program resets the device.
func (Memory) Stage(n int) (host []byte, release func(), err error) {
	stage, _ := idleStages.Get().(*[]byte)
	if stage == nil || len(*stage) < n {
		stage = new(make([]byte, n))
	}
	return (*stage)[:n], func() { idleStages.Put(stage) }, nil
}

func ticketBytes(t *C.cudaptr_ticket) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(t)), C.sizeof_cudaptr_ticket)
}

// Export implements [device.Shareable].
func (m Memory) Export(offset, n int) []byte {
	ticket := new(C.cudaptr_ticket)
	if C.cudaptr_export(m.home, m.at(offset), C.size_t(n), ticket) != 0 {
		return nil
	}
	return ticketBytes(ticket)
}

// Import implements [device.Shareable].
func (m Memory) Import(offset int, ticket []byte, n int) bool {
	parsed := new(C.cudaptr_ticket)
	return copy(ticketBytes(parsed), ticket) == C.sizeof_cudaptr_ticket && C.cudaptr_import(m.home, m.at(offset), parsed, C.size_t(n)) == 0
}
