package node

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/gompirun/gompi/bridge/internal/link"
	"github.com/gompirun/gompi/internal/mesh"
)

const (
	// sendBuffer is how much of a connection may wait for the link before Write does.
	sendBuffer = 1 << 20
	// connections keeps their names as senders and receivers apart from those of one-way streams.
	connections = 1 << 63
)

// An address is a site's name.
type address struct{ site string }

func (address) Network() string  { return "bridge" }
func (a address) String() string { return a.site }

// ends says which link a connection crosses.
type ends struct {
	link          *link.Link
	ctx           context.Context // ends with the link
	local, remote address
}

// A conn is a net.Conn made of a stream in each direction.
type conn struct {
	ends
	closed atomic.Bool

	reading direction
	in      *link.Reader
	pieces  [][]byte // taken from in, and not all read
	next    int      // the first piece with bytes left

	writing     direction
	out         *link.Writer
	queued      atomic.Int64
	writeClosed atomic.Bool
}

// A direction lets one call at a time wait for news or its deadline.
type direction struct {
	sync.Mutex
	bell     chan struct{}
	deadline atomic.Pointer[time.Time]
}

func (d *direction) setDeadline(t time.Time) {
	d.deadline.Store(&t)
	ring(d.bell)
}

// left returns the time to the deadline, and false if there is none.
func (d *direction) left() (time.Duration, bool) {
	if t := d.deadline.Load(); t != nil && !t.IsZero() {
		return time.Until(*t), true
	}
	return 0, false
}

func (d *direction) wait() {
	var expiry <-chan time.Time
	if left, ok := d.left(); ok {
		expiry = time.After(left)
	}
	select {
	case <-d.bell:
	case <-expiry:
	}
}

// openConn opens this end's stream. attach gives the conn the other end's.
func openConn(e ends, number uint64, label []byte) (c *conn, err error) {
	c = &conn{ends: e}
	c.reading.bell, c.writing.bell = make(chan struct{}, 1), make(chan struct{}, 1)
	c.out, err = e.link.Open(mesh.StreamOptions{
		Label: label, Sender: connections | number, Receiver: connections | number,
		Drained: func(bytes int) {
			if c.queued.Add(-int64(bytes)) <= sendBuffer/2 {
				ring(c.writing.bell)
			}
		},
	})
	return c, err
}

func (c *conn) attach(in *link.Reader) {
	c.in = in
	in.OnReady(func() { ring(c.reading.bell) })
}

// usable returns why a call in one direction must fail, if it must.
func (c *conn) usable(d *direction) error {
	if c.closed.Load() {
		return net.ErrClosed
	}
	if left, ok := d.left(); ok && left <= 0 {
		return os.ErrDeadlineExceeded
	}
	return nil
}

// failure words an error as package net does.
func (c *conn) failure(op string, err error) error {
	switch {
	case err == nil || errors.Is(err, io.EOF):
		return err
	case errors.Is(err, link.ErrClosed):
		err = net.ErrClosed
	case errors.Is(err, link.ErrStopped):
		err = syscall.EPIPE
	}
	return &net.OpError{Op: op, Net: c.remote.Network(), Source: c.local, Addr: c.remote, Err: err}
}

func (c *conn) Read(p []byte) (int, error) {
	c.reading.Lock()
	defer c.reading.Unlock()
	for {
		err := c.usable(&c.reading)
		if err == nil && len(c.pieces) == 0 && len(p) > 0 {
			c.pieces, err = c.in.Take(c.pieces, len(p))
		}
		if err != nil {
			return 0, c.failure("read", err)
		}
		if n := c.copyOut(p); n > 0 || len(p) == 0 {
			return n, nil
		}
		c.reading.wait()
	}
}

func (c *conn) copyOut(p []byte) (total int) {
	for ; c.next < len(c.pieces); c.next++ {
		n := copy(p[total:], c.pieces[c.next])
		total += n
		if c.pieces[c.next] = c.pieces[c.next][n:]; len(c.pieces[c.next]) > 0 {
			return total
		}
	}
	if len(c.pieces) > 0 {
		clear(c.pieces)
		c.pieces, c.next = c.pieces[:0], 0
		c.in.Release()
	}
	return total
}

func (c *conn) Write(p []byte) (written int, err error) {
	c.writing.Lock()
	defer c.writing.Unlock()
	for {
		if err = c.usable(&c.writing); err == nil && c.writeClosed.Load() {
			err = syscall.EPIPE
		}
		if err != nil || written == len(p) {
			return written, c.failure("write", err)
		}
		if c.queued.Load() > sendBuffer/2 {
			c.writing.wait()
			continue
		}
		piece := p[written:min(len(p), written+sendBuffer/2)]
		c.queued.Add(int64(len(piece)))
		if err := c.out.Push(piece); err != nil {
			c.queued.Add(-int64(len(piece)))
			return written, c.failure("write", err)
		}
		if written += len(piece); written == len(p) {
			return written, nil
		}
	}
}

// CloseWrite gives the other end io.EOF after what has been written. Reading goes on.
func (c *conn) CloseWrite() error {
	if c.closed.Load() {
		return c.failure("close", net.ErrClosed)
	}
	c.writeClosed.Store(true)
	ring(c.writing.bell)
	c.out.Close()
	return nil
}

// Close does not wait. What has been written is still delivered.
func (c *conn) Close() error {
	if c.closed.Swap(true) {
		return c.failure("close", net.ErrClosed)
	}
	ring(c.writing.bell)
	ring(c.reading.bell)
	c.out.Close()
	c.reading.Lock()
	defer c.reading.Unlock()
	if c.pieces = nil; c.in != nil {
		c.in.Release()
		c.in.Close()
	}
	return nil
}

func (c *conn) LocalAddr() net.Addr  { return c.local }
func (c *conn) RemoteAddr() net.Addr { return c.remote }

func (c *conn) SetDeadline(t time.Time) error { return c.setDeadline(t, &c.reading, &c.writing) }

func (c *conn) SetReadDeadline(t time.Time) error { return c.setDeadline(t, &c.reading) }

func (c *conn) SetWriteDeadline(t time.Time) error { return c.setDeadline(t, &c.writing) }

func (c *conn) setDeadline(t time.Time, directions ...*direction) error {
	if c.closed.Load() {
		return c.failure("set", net.ErrClosed)
	}
	for _, d := range directions {
		d.setDeadline(t)
	}
	return nil
}
