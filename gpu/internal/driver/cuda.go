//go:build cuda

package driver

/*
#cgo CFLAGS: -I/usr/local/cuda/include -I/opt/cuda/include
#cgo LDFLAGS: -ldl -lpthread
#include <cuda.h>

int gompi_load_driver(const char **why);
*/
import "C"

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"
	"unsafe"

	"gorgonia.org/cu"
)

// The PTX is from CUDA 12.0.
const oldestDriver = 12000

// check turns the result of a call that package cu lacks into one of its errors.
func check(result C.CUresult) error {
	if result == C.CUDA_SUCCESS {
		return nil
	}
	return asErrorLike(cu.Success, int(result))
}

// asErrorLike converts a code to cu's unexported error type.
func asErrorLike[E interface {
	~int
	error
}](_ E, code int) error {
	return E(code)
}

// Devices lists the GPUs.
func Devices() ([]Properties, error) { return discover() }

var discover = sync.OnceValues(func() ([]Properties, error) {
	var why *C.char
	err := check(C.CUresult(C.gompi_load_driver(&why)))
	if reason := C.GoString(why); reason != "" {
		return nil, fmt.Errorf("%w: NVIDIA's driver is not installed (%s)", ErrUnavailable, reason)
	}
	count := 0
	if err == nil {
		count, err = cu.NumDevices()
	}
	switch version := cu.Version(); {
	case errors.Is(err, cu.NoDevice) || err == nil && count == 0:
		return nil, fmt.Errorf("%w: NVIDIA's driver sees none; check nvidia-smi and CUDA_VISIBLE_DEVICES", ErrUnavailable)
	case err != nil:
		return nil, fmt.Errorf("%w: NVIDIA's driver failed to start (%w); check nvidia-smi", ErrUnavailable, err)
	case version < oldestDriver:
		return nil, fmt.Errorf("%w: the driver supports CUDA %d.%d; update it to one for 12.0 or later", ErrUnavailable, version/1000, version%1000/10)
	}
	all := make([]Properties, count)
	for i := range all {
		if all[i], err = properties(i); err != nil {
			return nil, fmt.Errorf("querying GPU %d: %w", i, err)
		}
	}
	return all, nil
})

func properties(index int) (Properties, error) {
	device, err := cu.GetDevice(index)
	if err != nil {
		return Properties{}, err
	}
	name, errName := device.Name()
	memory, errMemory := device.TotalMem()
	major, errMajor := device.Attribute(cu.ComputeCapabilityMajor)
	minor, errMinor := device.Attribute(cu.ComputeCapabilityMinor)
	multiprocessors, errCount := device.Attribute(cu.MultiprocessorCount)
	shared, errShared := device.Attribute(C.CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)
	return Properties{name, int(memory), major, minor, multiprocessors, shared},
		cmp.Or(errName, errMemory, errMajor, errMinor, errCount, errShared)
}

// context shares the device's primary context with the rest of the process, so
// it must itself keep track of what it has made.
type context struct {
	device  cu.Device
	primary cu.CUContext

	open   sync.RWMutex // held for reading during every call
	closed bool

	mu       sync.Mutex
	releases map[int]func() error // by age
	made     int
}

var errClosed = errors.New("the device is closed")

// Open opens one of Devices.
func Open(index int) (Context, error) {
	device, err := cu.GetDevice(index)
	if err != nil {
		return nil, err
	}
	primary, err := device.RetainPrimaryCtx()
	if err != nil {
		return nil, explain(err)
	}
	return &context{device: device, primary: primary, releases: map[int]func() error{}}, nil
}

func explain(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, cu.OutOfMemory):
		return ErrOutOfMemory
	case errors.As(err, zeroLike(cu.Success)):
		return fmt.Errorf("CUDA error %w", err)
	}
	return err
}

func zeroLike[T any](T) *T { return new(T) }

// do runs f with the context current. CUDA keeps that per thread, and setting it
// is cheap; so callers use their own thread, and one that waits blocks no other.
func (c *context) do(f func() error) error {
	c.open.RLock()
	defer c.open.RUnlock()
	return c.whileCurrent(f)
}

func (c *context) whileCurrent(f func() error) error {
	if c.closed {
		return errClosed
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := cu.SetCurrentContext(c.primary); err != nil {
		return explain(err)
	}
	return explain(f())
}

// own runs create, and arranges for release to run once: from the returned function or from Close.
func (c *context) own(create, release func() error) (func() error, error) {
	var id int
	err := c.do(func() error {
		if err := create(); err != nil {
			return err
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		c.made++
		id = c.made
		c.releases[id] = release
		return nil
	})
	return func() error {
		err := c.do(func() error {
			c.mu.Lock()
			_, owned := c.releases[id]
			delete(c.releases, id)
			c.mu.Unlock()
			if !owned {
				return nil
			}
			return release()
		})
		if errors.Is(err, errClosed) {
			return nil
		}
		return err
	}, err
}

func (c *context) Close() error {
	c.open.Lock()
	defer c.open.Unlock()
	if c.closed {
		return nil
	}
	err := c.whileCurrent(func() error {
		err := cu.Synchronize()
		for _, id := range slices.Backward(slices.Sorted(maps.Keys(c.releases))) {
			err = cmp.Or(err, c.releases[id]())
		}
		return err
	})
	c.closed = true
	return cmp.Or(err, explain(c.device.ReleasePrimaryCtx()))
}

func (c *context) Sync() error { return c.do(cu.Synchronize) }

func (c *context) FreeMemory() (int, error) {
	var free int64
	err := c.do(func() (err error) {
		free, _, err = cu.MemInfo()
		return err
	})
	return int(free), err
}

func (c *context) Alloc(bytes int) (Ptr, func() error, error) {
	var p cu.DevicePtr
	free, err := c.own(
		func() (err error) { p, err = cu.MemAlloc(int64(bytes)); return err },
		func() error { return cmp.Or(cu.Synchronize(), cu.MemFree(p)) })
	return Ptr(p), free, err
}

func (c *context) AllocPinned(bytes int) ([]byte, func() error, error) {
	var p unsafe.Pointer
	free, err := c.own(
		func() error { return check(C.cuMemHostAlloc(&p, C.size_t(bytes), C.CU_MEMHOSTALLOC_PORTABLE)) },
		func() error { return cmp.Or(cu.Synchronize(), cu.MemFreeHost(p)) })
	if err != nil {
		return nil, nil, err
	}
	return unsafe.Slice((*byte)(p), bytes), free, nil
}

// Upload and Download use the null stream, which waits for all of our streams.
func (c *context) Upload(dst Ptr, src []byte) error {
	return c.do(func() error {
		// From ordinary memory, the first call may return before the data has arrived.
		return cmp.Or(cu.MemcpyHtoD(cu.DevicePtr(dst), unsafe.Pointer(&src[0]), int64(len(src))), cu.NoStream.Synchronize())
	})
}

func (c *context) Download(dst []byte, src Ptr) error {
	return c.do(func() error { return cu.MemcpyDtoH(unsafe.Pointer(&dst[0]), cu.DevicePtr(src), int64(len(dst))) })
}
