package node

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"sync"

	"github.com/gompirun/gompi/bridge/internal/link"
)

const (
	// maxBacklog bounds the connections that wait to be accepted, over all services.
	maxBacklog = 4096
	// A connection's two labels begin with its number at the dialler. The dialler's goes on with the service, the other with a refusal or nothing.
	numberSize = 8
)

// services joins the connections that other sites dial to those who listen for them.
type services struct {
	mu       sync.Mutex
	count    uint64                 // of connections made or taken
	dialling map[uint64]chan answer // by number
	byName   map[string]*service
	backlog  int
	closed   bool
}

type answer struct {
	stream  *link.Reader
	refusal string
}

// A service is the net.Listener for one name. Its calls wait in it even before it is offered.
type service struct {
	all  *services
	addr address
	bell chan struct{}

	// Guarded by all.mu.
	offered, closed bool
	unanswered      []call
	waiting         []*conn
}

// A call is a connection that has yet to be answered.
type call struct {
	ends
	number []byte
	stream *link.Reader
}

func newServices() *services {
	return &services{dialling: map[uint64]chan answer{}, byName: map[string]*service{}}
}

func (s *services) dial(ctx context.Context, e ends, name string) (*conn, error) {
	answered := make(chan answer, 1)
	s.mu.Lock()
	s.count++
	number := s.count
	s.dialling[number] = answered
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		delete(s.dialling, number)
		s.mu.Unlock()
		if len(answered) > 0 { // too late
			(<-answered).stream.Close()
		}
	}()

	c, err := openConn(e, number, append(binary.LittleEndian.AppendUint64([]byte{labelDial}, number), name...))
	if err != nil {
		return nil, err
	}
	select {
	case a := <-answered:
		if c.attach(a.stream); a.refusal == "" {
			return c, nil
		}
		err = errors.New(a.refusal)
	case <-ctx.Done():
		err = context.Cause(ctx)
	case <-e.ctx.Done():
		err = context.Cause(e.ctx)
	}
	c.Close()
	return nil, err
}

// answered takes the other half of a connection that this node has dialled.
func (s *services) answered(label []byte, stream *link.Reader) {
	if len(label) >= numberSize {
		number := binary.LittleEndian.Uint64(label)
		s.mu.Lock()
		waiting := s.dialling[number]
		if delete(s.dialling, number); waiting != nil {
			waiting <- answer{stream, string(label[numberSize:])}
			stream = nil
		}
		s.mu.Unlock()
	}
	if stream != nil {
		stream.Close()
	}
}

// dialled takes a connection from another site.
func (s *services) dialled(e ends, label []byte, stream *link.Reader) {
	if len(label) < numberSize {
		stream.Close()
		return
	}
	c := call{e, label[:numberSize], stream}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.backlog >= maxBacklog {
		c.refuse(fmt.Sprintf("%d connections are waiting to be accepted there", maxBacklog))
		return
	}
	v := s.named(string(label[numberSize:]))
	s.backlog++
	v.unanswered = append(v.unanswered, c)
	v.answer()
}

func (c call) open(number uint64, refusal string) (*conn, error) {
	conn, err := openConn(c.ends, number, append(append([]byte{labelAnswer}, c.number...), refusal...))
	if err != nil {
		c.stream.Close()
		return nil, err
	}
	conn.attach(c.stream)
	return conn, nil
}

func (c call) refuse(why string) {
	if conn, err := c.open(0, "connection refused: "+why); err == nil {
		conn.Close()
	}
}

func (s *services) named(name string) *service {
	if s.byName[name] == nil {
		s.byName[name] = &service{all: s, bell: make(chan struct{}, 1), closed: s.closed}
	}
	return s.byName[name]
}

func (s *services) listen(name string, addr address) *service {
	s.mu.Lock()
	defer s.mu.Unlock()
	v := s.named(name)
	if v.offered && !v.closed {
		panic(fmt.Sprintf("bridge: the service %q already has a listener", name))
	}
	if v.offered {
		delete(s.byName, name)
		v = s.named(name)
	}
	v.offered, v.addr = true, addr
	v.answer()
	return v
}

func (s *services) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	for _, v := range s.byName {
		v.shut()
	}
}

// answer is called with all.mu held, as is shut.
func (v *service) answer() {
	if !v.offered && !v.closed {
		return
	}
	for _, c := range v.unanswered {
		v.all.count++
		if v.closed {
			c.refuse("its listener is closed")
		} else if conn, err := c.open(v.all.count, ""); err == nil {
			v.waiting = append(v.waiting, conn)
			continue
		}
		v.all.backlog--
	}
	v.unanswered = nil
	ring(v.bell)
}

func (v *service) shut() {
	v.closed = true
	v.answer()
	for _, c := range v.waiting {
		c.Close()
	}
	v.all.backlog -= len(v.waiting)
	v.waiting = nil
}

// Accept implements net.Listener.
func (v *service) Accept() (net.Conn, error) {
	defer ring(v.bell) // for any other caller
	for ; ; <-v.bell {
		if c, closed := v.take(); c != nil {
			return c, nil
		} else if closed {
			return nil, &net.OpError{Op: "accept", Net: v.addr.Network(), Addr: v.addr, Err: net.ErrClosed}
		}
	}
}

func (v *service) take() (c *conn, closed bool) {
	v.all.mu.Lock()
	defer v.all.mu.Unlock()
	if len(v.waiting) > 0 {
		c, v.waiting[0], v.waiting = v.waiting[0], nil, v.waiting[1:]
		v.all.backlog--
	}
	return c, v.closed
}

// Close implements net.Listener.
func (v *service) Close() error {
	v.all.mu.Lock()
	defer v.all.mu.Unlock()
	v.shut()
	return nil
}

// Addr implements net.Listener.
func (v *service) Addr() net.Addr { return v.addr }
