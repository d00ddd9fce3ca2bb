package gateway

import (
	"bufio"
	"context"
	"time"

	"github.com/gompirun/gompi/internal/scatter"
	frames "github.com/gompirun/gompi/internal/transport/gateway"
)

const (
	// readBuffer takes headers and small frames. The rest of a large one is read straight into its stream, a piece at a time.
	readBuffer = 4 << 10
	pieceSize  = 512 << 10
	// lastWords is the silence that ends the connection of a rank that is still there when the gateway closes.
	lastWords = 100 * time.Millisecond
)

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
func (k *rank) read(draining context.Context, conn *scatter.Conn) {
	defer context.AfterFunc(draining, func() { _ = conn.SetReadDeadline(time.Now().Add(lastWords)) })()
	in := &frameReader{conn: conn, draining: draining}
	in.buffered = bufio.NewReaderSize(in, readBuffer)
	for fill := in.fill; ; {
		h, err := in.header()
		if err != nil || h.Kind != frames.Data {
			return
		}
		for left := h.Count; left > 0; left -= pieceSize {
			if k.out.push(h.Peer, min(left, pieceSize), fill) != nil {
				return
			}
		}
	}
}

type frameReader struct {
	conn     *scatter.Conn
	draining context.Context
	buffered *bufio.Reader
}

func (r *frameReader) header() (frames.Header, error) {
	raw, err := r.buffered.Peek(frames.HeaderSize)
	if err != nil {
		return frames.Header{}, err
	}
	_, _ = r.buffered.Discard(len(raw)) // they stay valid until the next read
	return frames.ParseHeader(raw)
}

func (r *frameReader) fill(room [][]byte) (err error) {
	for n := 0; len(room) > 0 && err == nil; room = scatter.Skip(room, n) {
		if r.buffered.Buffered() > 0 {
			n, err = r.buffered.Read(room[0])
		} else {
			n, err = r.readBuffers(room)
		}
	}
	return err
}

// Read is for r.buffered alone.
func (r *frameReader) Read(p []byte) (int, error) { return r.readBuffers([][]byte{p}) }

func (r *frameReader) readBuffers(room [][]byte) (int, error) {
	if r.draining.Err() != nil {
		_ = r.conn.SetReadDeadline(time.Now().Add(lastWords)) // if conn is closed, the read says so
	}
	return r.conn.ReadBuffers(room)
}

// write sends the rank its credit and its streams, until it is gone. While it
// is stopped this waits, and only its own streams back up.
func (k *rank) write(conn *scatter.Conn) {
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
