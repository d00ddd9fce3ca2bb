package buffer

import (
	"unsafe"

	"github.com/gompirun/gompi/internal/datatype"
	"github.com/gompirun/gompi/internal/device"
	"github.com/gompirun/gompi/internal/reduce"
)

const (
	// Mapping another process's device memory takes about as long as staging this much.
	leastExported = 4 << 20
	// Smaller operands are folded on the host sooner than they reach the device.
	leastFoldedOnDevice = 256 << 10
)

// RawOnDevice is [Raw] for the memory at the start of m.
func RawOnDevice(m device.Memory, count int, t *datatype.Type) Desc {
	d := Raw(unsafe.Pointer(&deviceBase{memory: m}), count, t)
	if d.Err() == nil {
		d.bits |= onDevice
	}
	return d
}

func (d Desc) shareable() (memory device.Shareable, offset int) {
	if !d.Streams() {
		return nil, 0
	}
	base := (*deviceBase)(d.at)
	memory, _ = base.memory.(device.Shareable)
	return memory, base.offset
}

// Export returns a ticket with which another process of this host can [Desc.Import] d,
// or nil unless d is large, on a device and in wire form.
func (d Desc) Export() []byte {
	memory, offset := d.shareable()
	if memory == nil || d.Size() < leastExported {
		return nil
	}
	return memory.Export(offset, d.Size())
}

// Import copies n exported bytes straight from their device to d's, and reports whether it could.
func (d Desc) Import(ticket []byte, n int) bool {
	memory, offset := d.shareable()
	return memory != nil && n <= d.Size() && memory.Import(offset, ticket, n)
}

// Folding returns the kernel for reducing d with a built-in operation: host itself, or
// one with the same results that folds large operands on d's device.
func (d Desc) Folding(op reduce.Op, host *reduce.Kernel) *reduce.Kernel {
	if !d.OnDevice() || d.Size() < leastFoldedOnDevice {
		return host
	}
	folder, can := (*deviceBase)(d.at).memory.(device.Folder)
	if !can {
		return host
	}
	kernel, kind := *host, d.typ.Kind()
	kernel.Builtin = false // it waits for the device, so it must not run under a lock
	kernel.Apply = func(dst, left, right []byte) {
		if len(dst) < leastFoldedOnDevice || !folder.Fold(op, kind, dst, left, right) {
			host.Apply(dst, left, right)
		}
	}
	return &kernel
}
