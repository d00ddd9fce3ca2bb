//go:build cuda

package driver

/*
#include <cuda.h>

static CUresult copy_rows(int up, void *host, size_t hostPitch, CUdeviceptr device, size_t devicePitch, size_t width, size_t rows, void *stream) {
	CUDA_MEMCPY2D in = {
		.srcMemoryType = CU_MEMORYTYPE_HOST, .srcHost = host, .srcPitch = hostPitch,
		.dstMemoryType = CU_MEMORYTYPE_DEVICE, .dstDevice = device, .dstPitch = devicePitch,
		.WidthInBytes = width, .Height = rows,
	}, out = {
		.srcMemoryType = CU_MEMORYTYPE_DEVICE, .srcDevice = device, .srcPitch = devicePitch,
		.dstMemoryType = CU_MEMORYTYPE_HOST, .dstHost = host, .dstPitch = hostPitch,
		.WidthInBytes = width, .Height = rows,
	};
	return cuMemcpy2DAsync(up ? &in : &out, stream);
}
*/
import "C"

import (
	"cmp"
	"errors"
	"math"
	"sync/atomic"
	"unsafe"

	"gorgonia.org/cu"
)

type stream struct {
	context *context
	handle  cu.Stream
	release func() error
	closed  atomic.Bool
}

func (c *context) NewStream() (Stream, error) {
	s := &stream{context: c}
	var err error
	s.release, err = c.own(
		func() (err error) { s.handle, err = cu.MakeStream(cu.DefaultStream); return err },
		func() error { handle := s.handle; return cmp.Or(handle.Synchronize(), handle.Destroy()) })
	return s, err
}

func (s *stream) do(f func() error) error {
	if s.closed.Load() {
		return errors.New("the stream is closed")
	}
	return s.context.do(f)
}

func (s *stream) Close() error {
	s.closed.Store(true)
	return s.release()
}

func (s *stream) Handle() uintptr { return uintptr(unsafe.Pointer(s.handle.C())) }

func (s *stream) Sync() error { return s.do(s.handle.Synchronize) }

func (s *stream) Record(e Event) error {
	return s.do(func() error { return e.(*event).handle.Record(s.handle) })
}

func (s *stream) Await(e Event) error {
	return s.do(func() error { return s.handle.Wait(e.(*event).handle, 0) })
}

func (s *stream) Copy(dst, src Ptr, bytes int) error {
	return s.do(func() error { return cu.MemcpyDtoDAsync(cu.DevicePtr(dst), cu.DevicePtr(src), int64(bytes), s.handle) })
}

func (s *stream) Zero(dst Ptr, bytes int) error {
	return s.do(func() error { return cu.MemsetD8Async(cu.DevicePtr(dst), 0, int64(bytes), s.handle) })
}

func (s *stream) Upload(dst Ptr, src []byte, shape Rect) error {
	return s.do(func() error { return s.copyRect(true, src, cu.DevicePtr(dst), shape) })
}

func (s *stream) Download(dst []byte, src Ptr, shape Rect) error {
	return s.do(func() error { return s.copyRect(false, dst, cu.DevicePtr(src), shape) })
}

func (s *stream) copyRect(up bool, host []byte, device cu.DevicePtr, r Rect) error {
	if r.HostPitch == r.Width && r.DevicePitch == r.Width {
		r = Rect{Rows: 1, Width: r.Rows * r.Width}
	}
	// The driver limits the pitch of a two-dimensional copy.
	if r.Rows > 1 && max(r.HostPitch, r.DevicePitch) < math.MaxInt32 {
		var direction C.int
		if up {
			direction = 1
		}
		return check(C.copy_rows(direction, unsafe.Pointer(&host[0]), C.size_t(r.HostPitch), C.CUdeviceptr(device), C.size_t(r.DevicePitch),
			C.size_t(r.Width), C.size_t(r.Rows), unsafe.Pointer(s.handle.C())))
	}
	var err error
	for row := 0; row < r.Rows && err == nil; row++ {
		h, d := unsafe.Pointer(&host[row*r.HostPitch]), device+cu.DevicePtr(row*r.DevicePitch)
		if up {
			err = cu.MemcpyHtoDAsync(d, h, int64(r.Width), s.handle)
		} else {
			err = cu.MemcpyDtoHAsync(h, d, int64(r.Width), s.handle)
		}
	}
	return err
}

type event struct {
	context *context
	handle  cu.Event
	release func() error
}

func (c *context) NewEvent() (Event, error) {
	e := &event{context: c}
	var err error
	e.release, err = c.own(
		func() (err error) { e.handle, err = cu.MakeEvent(cu.DisableTiming); return err },
		func() error { handle := e.handle; return cu.DestroyEvent(&handle) })
	return e, err
}

func (e *event) Sync() error  { return e.context.do(e.handle.Synchronize) }
func (e *event) Close() error { return e.release() }
