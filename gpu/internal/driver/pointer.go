//go:build cuda

package driver

import (
	"fmt"

	"github.com/gompirun/gompi/internal/device"
	"github.com/gompirun/gompi/internal/device/cudaptr"
)

func (c *context) Holds(p Ptr, bytes, alignment int) error {
	memory, found := cudaptr.Find(uintptr(p)).(cudaptr.Memory)
	switch {
	case !found:
		return fmt.Errorf("%#x is not a pointer to device memory", p)
	case memory.Device() != int(c.device):
		return fmt.Errorf("%#x is on GPU %d", p, memory.Device())
	case p%Ptr(alignment) != 0:
		return fmt.Errorf("%#x is not a multiple of %d, as the elements need", p, alignment)
	case memory.Len() < bytes:
		return fmt.Errorf("the elements take %d bytes, and the allocation ends %d bytes after %#x", bytes, memory.Len(), p)
	}
	return nil
}

func (c *context) Shareable(p Ptr) device.Shareable {
	memory, _ := cudaptr.Find(uintptr(p)).(device.Shareable)
	return memory
}
