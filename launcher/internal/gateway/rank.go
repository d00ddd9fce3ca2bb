package gateway

import (
	"bufio"
	"context"
	"io"
	"net"
	"sync"
	"time"

	frames "github.com/gompirun/gompi/internal/transport/gateway"
)

const (
	// Every rank has a small buffer. A frame that outgrows it borrows a large one.
	smallBuffer = 4 << 10
	largeBuffer = 256 << 10
	// lastWords is the silence that ends the connection of a rank that is still there when the gateway closes.
	lastWords = 100 * time.Millisecond
)

var largeBuffers = sync.Pool{New: func() any { return new([largeBuffer]byte) }}

// A rank is the gateway's end of one rank's connection.
type rank struct {
	out       *outbound
	in        *inbound
	credit    *ledger
	bell      chan struct{} // wakes write
	connected bool          // guarded by ranks.mu
}

func newRank(number, budget int, newStream opener, delayed chan<- struct{}) *rank {
	bell := make(chan struct{}, 1)
	credit := newLedger(budget, bell)
	return &rank{out: newOutbound(number, newStream, credit, delayed), in: newInbound(bell), credit: credit, bell: bell}
}

// read takes the rank's frames until its connection ends. It never waits for a link.
// A rank whose connection breaks says so itself.
func (k *rank) read(draining context.Context, conn net.Conn) {
	defer context.AfterFunc(draining, func() { _ = conn.SetReadDeadline(time.Now().Add(lastWords)) })()
	in := bufio.NewReaderSize(drainingReader{conn, draining}, smallBuffer)
	for {
		raw, err := in.Peek(frames.HeaderSize)
		if err != nil {
			return
		}
		h, err := frames.ParseHeader(raw)
		if err != nil || h.Kind != frames.Data {
			return
		}
		_, _ = in.Discard(frames.HeaderSize) // Peek has seen them
		if k.forward(h, in) != nil {
			return
		}
	}
}

func (k *rank) forward(h frames.Header, in *bufio.Reader) error {
	if h.Count <= smallBuffer {
		data, err := in.Peek(h.Count)
		k.out.push(h.Peer, data)
		_, _ = in.Discard(len(data))
		return err
	}
	buffer := largeBuffers.Get().(*[largeBuffer]byte)
	defer largeBuffers.Put(buffer)
	for left := h.Count; left > 0; left -= largeBuffer {
		n, err := io.ReadFull(in, buffer[:min(left, largeBuffer)])
		if k.out.push(h.Peer, buffer[:n]); err != nil {
			return err
		}
	}
	return nil
}

type drainingReader struct {
	conn     net.Conn
	draining context.Context
}

func (r drainingReader) Read(p []byte) (int, error) {
	if r.draining.Err() != nil {
		_ = r.conn.SetReadDeadline(time.Now().Add(lastWords)) // if conn is closed, Read says so
	}
	return r.conn.Read(p)
}

// write sends the rank its credit and its streams, until it is gone. While it
// is stopped this waits, and only its own streams back up.
func (k *rank) write(conn net.Conn) {
	var b batch
	defer b.release()
	for range k.bell {
		b.control = k.credit.collect(b.control[:0])
		if !k.in.collect(&b) || b.writeTo(conn) != nil {
			return
		}
		b.release()
	}
}
