package abi

import (
	"github.com/gompirun/gompi/internal/buffer"
	"github.com/gompirun/gompi/internal/device/cudaptr"
)

// gpuSupportCUDA is MPIX_GPU_SUPPORT_CUDA.
const gpuSupportCUDA = 0

func mpixGPUQuerySupport(kind int) (bool, error) {
	return kind == gpuSupportCUDA && cudaptr.Supported(), nil
}
func mpixQueryCudaSupport() (bool, error) { return cudaptr.Supported(), nil }
func unsupportedDevice() (bool, error)    { return false, nil }

// A byteRange is bytes of the program's, on the host or on a device.
type byteRange struct {
	at   address
	size int
}

func (r byteRange) read(use func([]byte) error) error {
	memory := cudaptr.Find(r.at)
	if memory == nil || r.size == 0 {
		return use(bytesAt(r.at, r.size))
	}
	stage := buffer.Scratch(r.size)
	defer stage.Release()
	if err := memory.CopyOut(stage.Data, 0); err != nil {
		return errorf(classBuffer, "%v", err)
	}
	return use(stage.Data)
}

func (r byteRange) write(fill func([]byte) error) error {
	memory := cudaptr.Find(r.at)
	if memory == nil || r.size == 0 {
		return fill(bytesAt(r.at, r.size))
	}
	stage := buffer.Scratch(r.size)
	defer stage.Release()
	if err := fill(stage.Data); err != nil {
		return err
	}
	if err := memory.CopyIn(0, stage.Data); err != nil {
		return errorf(classBuffer, "%v", err)
	}
	return nil
}

// checkOnHost refuses device memory as a window, which other ranks load from and store to.
func checkOnHost(base address, size int) error {
	if size > 0 && cudaptr.Find(base) != nil {
		return errorf(classBuffer, "a window cannot be in GPU memory: use host memory, and pass device pointers to MPI_Put and MPI_Get")
	}
	return nil
}
