package comm

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"sync"
	"unsafe"

	"github.com/gompirun/gompi/internal/buffer"
	"github.com/gompirun/gompi/internal/engine"
	"github.com/gompirun/gompi/internal/mpierr"
	"github.com/gompirun/gompi/internal/reduce"
)

// windowServer applies the accesses to one rank's window, one at a time, so each is atomic.
type windowServer struct {
	comm *Comm
	base unsafe.Pointer
	size int
	stop func()

	mu      sync.Mutex // guards the memory and the claims
	claims  []claim    // on the lock, in order of arrival
	granted int        // how many of the first claims hold it
}

type claim struct {
	origin, replyTag int
	exclusive        bool
}

func startWindowServer(c *Comm, base unsafe.Pointer, size int) *windowServer {
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan struct{})
	s := &windowServer{comm: c, base: base, size: size, stop: func() { cancel(); <-ended }}
	c.background(func() {
		defer close(ended)
		defer cancel()
		s.serve(c.Idle().WithContext(ctx))
	})
	c.background(func() { s.evictTheDead(ctx) })
	return s
}

// serve returns when the window is freed or revoked, or the rank finalizes.
func (s *windowServer) serve(c *Comm) {
	const call = "serving a window"
	for {
		m, status, err := c.Mprobe(call, AnySource, accessTag, true)
		if err != nil {
			return
		}
		message := buffer.Scratch(status.Bytes)
		if _, err = m.Irecv(call, buffer.Slice(message.Data)).Wait(); err == nil {
			err = s.handle(status.Source, message.Data)
		}
		message.Release()
		if err != nil && !errors.Is(err, mpierr.ProcFailed) {
			c.revokeAfter(c.fail(call, err))
			return
		}
	}
}

func (s *windowServer) handle(origin int, message []byte) error {
	a, operands, err := parseAccess(message, s.size)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	var previous []byte
	switch a.verb {
	case flush:
	case lockShared, lockExclusive:
		if !s.comm.dead(origin) {
			s.claims = append(s.claims, claim{origin, a.replyTag, a.verb == lockExclusive})
			s.grant()
		}
		return nil
	case unlock:
		if i := slices.IndexFunc(s.claims[:s.granted], func(c claim) bool { return c.origin == origin }); i >= 0 {
			s.drop(i)
			s.grant()
		}
	default:
		if previous, err = s.apply(&a, operands); err != nil {
			return err
		}
	}
	if a.replyTag != 0 {
		s.reply(origin, a.replyTag, previous)
	}
	return nil
}

// apply performs an access to the memory, and returns its previous contents if they may be wanted.
func (s *windowServer) apply(a *access, operands []byte) (previous []byte, err error) {
	size := a.count * a.layout.Size()
	if size == 0 {
		return nil, nil
	}
	at := unsafe.Add(s.base, a.offset)
	if a.verb != put {
		previous = make([]byte, size)
		a.layout.Pack(previous, at, a.count)
	}
	switch {
	case a.verb == put, a.verb == accumulate && a.op == reduce.Replace:
		a.layout.Unpack(at, a.count, operands)
	case a.verb == accumulate && a.op != reduce.NoOp:
		kernel, err := a.layout.Kernel(a.op)
		if err != nil {
			return nil, err
		}
		kernel.Apply(operands, previous, operands)
		a.layout.Unpack(at, a.count, operands)
	case a.verb == compareAndSwap && bytes.Equal(previous, operands[:size]):
		a.layout.Unpack(at, a.count, operands[size:])
	}
	return previous, nil
}

// reply never waits, so a slow origin cannot hold up the others.
func (s *windowServer) reply(origin, tag int, data []byte) {
	var send engine.Send
	s.comm.address(&send, "serving a window", origin, tag)
	send.Data = data
	s.comm.engine.Isend(&send).Free()
}

func (s *windowServer) grant() {
	for s.granted < len(s.claims) {
		next := s.claims[s.granted]
		if s.granted > 0 && (next.exclusive || s.claims[0].exclusive) {
			return
		}
		s.granted++
		s.reply(next.origin, next.replyTag, nil)
	}
}

func (s *windowServer) drop(i int) {
	s.claims = slices.Delete(s.claims, i, i+1)
	if i < s.granted {
		s.granted--
	}
}

// evictTheDead frees the lock from ranks that can no longer unlock it.
func (s *windowServer) evictTheDead(ctx context.Context) {
	for {
		failure := s.comm.engine.Failures()
		s.mu.Lock()
		for i := len(s.claims) - 1; i >= 0; i-- {
			if s.comm.dead(s.claims[i].origin) {
				s.drop(i)
			}
		}
		s.grant()
		s.mu.Unlock()
		select {
		case <-failure:
		case <-ctx.Done():
			return
		}
	}
}
