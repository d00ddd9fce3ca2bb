package abi

import (
	"cmp"
	"slices"
	"sync"

	"github.com/gompirun/gompi/internal/buffer"
	"github.com/gompirun/gompi/internal/comm"
	"github.com/gompirun/gompi/mpi"
)

// outbox holds buffered sends under way. Their copies are on Go's heap, and the attached buffer only limits their size.
type outbox struct {
	mu         sync.Mutex
	attached   bool
	at         address
	size, used int
	messages   []bufferedMessage
	sweepAt    int   // the number of messages at which to look for finished ones
	err        error // of a message whose call has returned
}

type bufferedMessage struct {
	request mpi.Request
	size    int
}

var (
	processOutbox outbox
	// ownOutbox has no limit, and takes the copies that the library sends for reasons of its own.
	ownOutbox = outbox{attached: true, at: bufferAutomatic}
)

func (o *outbox) attach(at address, size int) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	switch {
	case o.attached:
		return errorf(classBuffer, "a buffer is already attached")
	case at == bufferAutomatic:
		size = 0
	case at == 0 && size > 0:
		return errNullPointer
	case size < 0:
		return errorf(classArg, "the size %d is negative", size)
	}
	o.attached, o.at, o.size = true, at, size
	return nil
}

func (o *outbox) isAttached() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.attached
}

func (o *outbox) detach() (address, int, error) {
	err := o.flush()
	o.mu.Lock()
	defer o.mu.Unlock()
	at, size := o.at, o.size
	o.attached, o.at, o.size = false, 0, 0
	return at, size, err
}

// take returns a function that waits for the messages that are there now.
func (o *outbox) take() func() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	pending, err := o.messages, o.err
	o.messages, o.used, o.err = nil, 0, nil
	return func() error {
		for _, m := range pending {
			err = cmp.Or(err, mpi.WaitAll(m.request))
		}
		return err
	}
}

func (o *outbox) flush() error { return o.take()() }

func (o *outbox) iflush(on *object) (handle, error) {
	return inBackground(on, "Buffer_iflush", o.take()), nil
}

func (o *outbox) send(b buffer.Desc, dest, tag int, c *communicator) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.attached {
		return errorf(classBuffer, "none is attached: call MPI_Buffer_attach first")
	}
	fits := func() bool { return o.at == bufferAutomatic || b.Size() <= o.size-o.used }
	if !fits() || len(o.messages) >= o.sweepAt {
		o.sweep()
	}
	if !fits() {
		return errorf(classBuffer, "the message has %d bytes, and %d of the attached %d are free", b.Size(), o.size-o.used, o.size)
	}
	packed, err := mpi.Pack(nil, mpi.Buffer(b))
	if err != nil {
		return err
	}
	o.messages = append(o.messages, bufferedMessage{c.Isend(mpi.Slice(packed), dest, tag), b.Size()})
	o.used += b.Size()
	return nil
}

func (o *outbox) sweep() {
	o.messages = slices.DeleteFunc(o.messages, func(m bufferedMessage) bool {
		_, done, err := m.request.Test()
		if done {
			o.used, o.err = o.used-m.size, cmp.Or(o.err, err)
		}
		return done
	})
	o.sweepAt = 2 * len(o.messages)
}

// mpiBsend uses the communicator's buffer, or else its session's, or else the process's.
func mpiBsend(b buffer.Desc, dest, tag int, c *communicator) error {
	switch err := bufferedSend.check(dest, tag, c); {
	case err != nil || dest == mpi.ProcNull:
		return err
	case c.outbox.isAttached():
		return c.outbox.send(b, dest, tag, c)
	case c.session != nil && c.session.outbox.isAttached():
		return c.session.outbox.send(b, dest, tag, c)
	}
	return processOutbox.send(b, dest, tag, c)
}

// mpiIsendrecv sends a copy, so that the request is the receive alone and the two buffers may be one.
func mpiIsendrecv(send buffer.Desc, dest, sendTag int, recv buffer.Desc, source, recvTag int, c *communicator) (handle, error) {
	err := cmp.Or(bufferedSend.check(dest, sendTag, c), receive.check(source, recvTag, c))
	if err == nil && dest != mpi.ProcNull {
		err = ownOutbox.send(send, dest, sendTag, c)
	}
	if err != nil {
		return requestNull, err
	}
	return newRequest(&c.object, comm.Request(c.Irecv(mpi.Buffer(recv), source, recvTag))), nil
}

func mpiIsendrecvReplace(b buffer.Desc, dest, sendTag, source, recvTag int, c *communicator) (handle, error) {
	return mpiIsendrecv(b, dest, sendTag, b, source, recvTag, c)
}

func mpiBufferIflush() (handle, error) { return processOutbox.iflush(defaultObject()) }

func mpiCommAttachBuffer(c *communicator, at address, size int) error {
	return c.outbox.attach(at, size)
}
func mpiCommDetachBuffer(c *communicator) (address, int, error) { return c.outbox.detach() }
func mpiCommFlushBuffer(c *communicator) error                  { return c.outbox.flush() }
func mpiCommIflushBuffer(c *communicator) (handle, error)       { return c.outbox.iflush(&c.object) }

func mpiSessionAttachBuffer(s *session, at address, size int) error { return s.outbox.attach(at, size) }
func mpiSessionDetachBuffer(s *session) (address, int, error)       { return s.outbox.detach() }
func mpiSessionFlushBuffer(s *session) error                        { return s.outbox.flush() }
func mpiSessionIflushBuffer(s *session) (handle, error)             { return s.outbox.iflush(&s.object) }
