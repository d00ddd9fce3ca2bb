package abi

import (
	"cmp"
	"slices"
	"sync"

	"github.com/gompirun/gompi/internal/buffer"
	"github.com/gompirun/gompi/mpi"
)

type bufferedMessage struct {
	request mpi.Request
	size    int
}

// outbox holds the buffered sends under way. Their copies are on Go's heap, and the attached buffer only limits their size.
var outbox struct {
	sync.Mutex
	attached   bool
	at         address
	size, used int
	messages   []bufferedMessage
	sweepAt    int   // the number of messages at which to look for finished ones
	err        error // of a message whose call has returned
}

func mpiBufferAttach(at address, size int) error {
	outbox.Lock()
	defer outbox.Unlock()
	switch {
	case outbox.attached:
		return errorf(classBuffer, "a buffer is already attached")
	case size < 0:
		return errorf(classArg, "the size %d is negative", size)
	}
	outbox.attached, outbox.at, outbox.size = true, at, size
	return nil
}

func mpiBufferDetach() (address, int, error) {
	err := mpiBufferFlush()
	outbox.Lock()
	defer outbox.Unlock()
	at, size := outbox.at, outbox.size
	outbox.attached, outbox.at, outbox.size = false, 0, 0
	return at, size, err
}

func mpiBufferFlush() error {
	outbox.Lock()
	pending, err := outbox.messages, outbox.err
	outbox.messages, outbox.used, outbox.err = nil, 0, nil
	outbox.Unlock()
	for _, m := range pending {
		err = cmp.Or(err, mpi.WaitAll(m.request))
	}
	return err
}

func mpiBsend(b buffer.Desc, dest, tag int, c *communicator) error {
	if err := bufferedSend.check(dest, tag, c); err != nil || dest == mpi.ProcNull {
		return err
	}
	outbox.Lock()
	defer outbox.Unlock()
	if !outbox.attached {
		return errorf(classBuffer, "none is attached: call MPI_Buffer_attach first")
	}
	fits := func() bool { return outbox.at == bufferAutomatic || b.Size() <= outbox.size-outbox.used }
	if !fits() || len(outbox.messages) >= outbox.sweepAt {
		sweepOutbox()
	}
	if !fits() {
		return errorf(classBuffer, "the message has %d bytes, and %d of the attached %d are free", b.Size(), outbox.size-outbox.used, outbox.size)
	}
	packed, err := mpi.Pack(nil, mpi.Buffer(b))
	if err != nil {
		return err
	}
	outbox.messages = append(outbox.messages, bufferedMessage{c.Isend(mpi.Slice(packed), dest, tag), b.Size()})
	outbox.used += b.Size()
	return nil
}

func sweepOutbox() {
	outbox.messages = slices.DeleteFunc(outbox.messages, func(m bufferedMessage) bool {
		_, done, err := m.request.Test()
		if done {
			outbox.used, outbox.err = outbox.used-m.size, cmp.Or(outbox.err, err)
		}
		return done
	})
	outbox.sweepAt = 2 * len(outbox.messages)
}
