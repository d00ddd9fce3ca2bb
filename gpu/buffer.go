package gpu

import (
	"sync"

	"github.com/gompirun/gompi/internal/buffer"
	"github.com/gompirun/gompi/internal/device"
	"github.com/gompirun/gompi/mpi"
)

// Buffer lets any MPI call read or write the array; the other side may use
// device or host memory. The call first waits for all work queued on the device.
func (a Array[T]) Buffer() mpi.Buffer {
	if a.storage == nil {
		return mpi.Slice[T](nil)
	}
	return mpi.Buffer(buffer.OnDevice[T](memory{Array[byte]{a.storage, a.address, a.length * sizeOf[T]()}}))
}

// memory is an array as package mpi sees it. Two are equal if they are the same
// bytes, which is how a call knows that it is in place.
type memory struct{ Array[byte] }

func (m memory) CopyOut(dst []byte, offset int) error { return m.Slice(offset, m.length).Download(dst) }

func (m memory) CopyIn(offset int, src []byte) error { return m.Slice(offset, m.length).Upload(src) }

func (m memory) Export(offset, n int) []byte {
	if shared := m.shareable(); shared != nil {
		return shared.Export(offset, n)
	}
	return nil
}

func (m memory) Import(offset int, ticket []byte, n int) bool {
	shared := m.shareable()
	return shared != nil && shared.Import(offset, ticket, n)
}

func (m memory) shareable() device.Shareable {
	d := m.storage.device
	if m.check(d, "the array", 0) != nil {
		return nil
	}
	return d.context.Shareable(m.address)
}

func (m memory) Stage(n int) (host []byte, release func(), err error) {
	d := m.storage.device
	if err := m.check(d, "the array", 0); err != nil {
		return nil, nil, d.failed("staging", err)
	}
	d.transfers.Add(1)
	host, giveBack, err := d.borrow(n)
	if err != nil {
		d.transfers.Add(-1)
		return nil, nil, d.failed("staging", err)
	}
	return host, sync.OnceFunc(func() {
		giveBack()
		d.transfers.Add(-1)
	}), nil
}
