package gpu

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/gompirun/gompi/gpu/internal/driver"
	"github.com/gompirun/gompi/gpu/internal/kernels"
)

var (
	// ErrUnavailable means that the program was built without CUDA, or that the
	// machine has no driver, or no GPU that is supported and can be opened.
	// The wrapping error says which.
	ErrUnavailable = driver.ErrUnavailable
	// ErrOutOfMemory means that device or pinned memory has run out.
	ErrOutOfMemory = driver.ErrOutOfMemory
)

// Info describes a GPU.
type Info struct {
	Index        int // among the GPUs that CUDA_VISIBLE_DEVICES leaves visible
	Name         string
	Memory       int // bytes
	Major, Minor int // compute capability
}

// String returns a description such as "GPU 0 (NVIDIA H100 80GB HBM3, 79.2 GiB)".
func (i Info) String() string {
	return fmt.Sprintf("GPU %d (%s, %s)", i.Index, i.Name, byteSize(i.Memory))
}

func describe(index int, p driver.Properties) Info {
	return Info{Index: index, Name: p.Name, Memory: p.Memory, Major: p.Major, Minor: p.Minor}
}

func byteSize(bytes int) string {
	switch {
	case bytes >= 1<<30:
		return fmt.Sprintf("%.1f GiB", float64(bytes)/(1<<30))
	case bytes >= 1<<20:
		return fmt.Sprintf("%.1f MiB", float64(bytes)/(1<<20))
	}
	return fmt.Sprintf("%d bytes", bytes)
}

// Devices lists this machine's GPUs. It returns at least one, or an error.
func Devices() ([]Info, error) {
	all, err := driver.Devices()
	if err != nil {
		return nil, fmt.Errorf("gpu: %w", err)
	}
	infos := make([]Info, len(all))
	for i, p := range all {
		infos[i] = describe(i, p)
	}
	return infos, nil
}

// Device is an open GPU. It is safe for use from many goroutines.
type Device struct {
	info            Info
	multiprocessors int
	context         driver.Context
	image           kernels.Image
	module          driver.Module
	stream          *Stream
	pinned          pinnedMemory
	pool            memoryPool
	transfers       atomic.Int64 // stages that package mpi holds

	// The GEMM that serves each precision, chosen at first use.
	dgemm, sgemm func() (multiplier, error)
	cuBLAS       func() (multiplier, error)
}

// ForRank opens the GPU for a rank, given its index among the ranks of its
// host, w.Place().LocalRank. Ranks take the supported GPUs in turn,
// and share them if there are too few.
func ForRank(localRank int) (*Device, error) {
	if localRank < 0 {
		return nil, fmt.Errorf("gpu: local rank %d is negative", localRank)
	}
	all, err := driver.Devices()
	if err != nil {
		return nil, fmt.Errorf("gpu: %w", err)
	}
	var supported []int
	for index, p := range all {
		if _, ok := kernels.For(p.Major, p.SharedMemory); ok {
			supported = append(supported, index)
		}
	}
	if len(supported) == 0 {
		return Open(0) // which says why not
	}
	return Open(supported[localRank%len(supported)])
}

// Open opens one of [Devices].
func Open(index int) (*Device, error) {
	all, err := driver.Devices()
	if err != nil {
		return nil, fmt.Errorf("gpu: %w", err)
	}
	if index < 0 || index >= len(all) {
		return nil, fmt.Errorf("gpu: there is no GPU %d: this process sees %d, numbered from 0", index, len(all))
	}
	p := all[index]
	d := &Device{info: describe(index, p), multiprocessors: p.Multiprocessors}
	var supported bool
	if d.image, supported = kernels.For(p.Major, p.SharedMemory); !supported {
		return nil, fmt.Errorf("gpu: %w: %v has compute capability %d.%d, and gompi needs 7.0 (Volta) or later",
			ErrUnavailable, d, p.Major, p.Minor)
	}
	choice, err := gemmChoice()
	if err != nil {
		return nil, err
	}
	d.cuBLAS = sync.OnceValues(func() (multiplier, error) { return d.context.CuBLAS() })
	d.dgemm = sync.OnceValues(func() (multiplier, error) { return chooseGemm[float64](d, choice) })
	d.sgemm = sync.OnceValues(func() (multiplier, error) { return chooseGemm[float32](d, choice) })

	if d.context, err = driver.Open(index); err != nil {
		return nil, d.failed("opening", fmt.Errorf("%w: %w", ErrUnavailable, err))
	}
	if d.module, err = d.context.Load(d.image.PTX); err != nil {
		d.Close()
		return nil, d.failed("loading kernels", fmt.Errorf("%w: %w", ErrUnavailable, err))
	}
	if d.stream, err = d.NewStream(); err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

// Info describes the device.
func (d *Device) Info() Info { return d.info }

// String returns the same text as [Info.String].
func (d *Device) String() string { return d.info.String() }

// FreeMemory returns the bytes that no process has allocated on the device.
func (d *Device) FreeMemory() (int, error) {
	free, err := d.context.FreeMemory()
	return free, d.failed("asking for free memory", err)
}

// Close waits for queued work, then frees all the device's arrays, streams and
// pinned memory. It fails, and leaves the device open, while an MPI request on
// one of its arrays is unfinished. Closing twice does nothing.
func (d *Device) Close() error {
	if d.transfers.Load() > 0 {
		return d.failed("closing", errors.New("an MPI request still uses one of its arrays: Wait for it first"))
	}
	d.pinned.forget()
	return d.failed("closing", d.context.Close())
}

// failed adds the device and the operation to an error, if there is one.
func (d *Device) failed(operation string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("gpu: %s on %v: %w", operation, d, err)
}
