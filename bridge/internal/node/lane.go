package node

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/quic-go/quic-go"

	"github.com/gompirun/gompi/bridge/internal/link"
	"github.com/gompirun/gompi/bridge/internal/nat"
)

// laneTimeout bounds the making of a lane, from the first packet to the verdicts.
const laneTimeout = 6 * time.Second

const (
	readBuffer = 256 << 10
	// startBytes is what a TCP lane has carried once its congestion control is past its start.
	startBytes = 2 << 20
)

type laneConn interface {
	link.Conn
	io.Writer
	// prepare is called once the lane is accepted, so that strangers cost no buffers.
	prepare()
}

var quicConfig = &quic.Config{
	// Packets stay this small, since a path's MTU may shrink without a word.
	InitialPacketSize:              nat.LeastMTU - 48,
	DisablePathMTUDiscovery:        true,
	HandshakeIdleTimeout:           laneTimeout,
	MaxIdleTimeout:                 2 * link.LaneTimeout,
	MaxIncomingStreams:             1,
	MaxIncomingUniStreams:          -1,
	InitialStreamReceiveWindow:     4 << 20,
	InitialConnectionReceiveWindow: 4 << 20,
	MaxStreamReceiveWindow:         16 << 20,
	MaxConnectionReceiveWindow:     16 << 20,
}

// A quicLane is one connection with one stream: more streams would share its congestion window.
type quicLane struct {
	*quic.Stream
	conn   *quic.Conn
	joined []byte
}

func (q *quicLane) prepare() {}

func (q *quicLane) WriteFrames(frames [][]byte) error {
	data := frames[0]
	if len(frames) > 1 {
		q.joined = q.joined[:0]
		for _, frame := range frames {
			q.joined = append(q.joined, frame...)
		}
		data = q.joined
	}
	_, err := q.Write(data)
	return err
}

func (q *quicLane) Window() int { return int(q.conn.ConnectionStats().CongestionWindow) }

func (q *quicLane) OnWire() (sent, lost int64) {
	stats := q.conn.ConnectionStats()
	return int64(stats.BytesSent), int64(stats.BytesLost)
}

func (q *quicLane) Abort() { _ = q.conn.CloseWithError(0, "") }

// A tlsLane is TLS over a TCP connection or a tunnel.
type tlsLane struct {
	*tls.Conn
	raw     *corkedConn
	abort   func()
	written atomic.Int64
}

func newTLSLane(raw *corkedConn, config *tls.Config, client bool, abort func()) *tlsLane {
	if client {
		return &tlsLane{Conn: tls.Client(raw, config), raw: raw, abort: abort}
	}
	return &tlsLane{Conn: tls.Server(raw, config), raw: raw, abort: abort}
}

// secure runs the TLS handshake on conn, which it closes on failure.
func (n *Node) secure(ctx context.Context, conn *net.TCPConn, route link.Route, client bool) (*tlsLane, error) {
	raw := &corkedConn{Conn: conn, reader: conn}
	if !route.Relayed() {
		raw.reader = hangUpReader{conn}
	}
	lane := newTLSLane(raw, n.tls, client, func() { nat.Reset(conn) })
	if err := lane.HandshakeContext(ctx); err != nil {
		conn.Close() // not Abort, which could overtake the alert that tells why
		return nil, err
	}
	return lane, nil
}

func (t *tlsLane) prepare() { t.raw.reader = bufio.NewReaderSize(t.raw.reader, readBuffer) }

// WriteFrames makes one system call of what would be one for each TLS record.
func (t *tlsLane) WriteFrames(frames [][]byte) error {
	before := t.written.Load()
	for _, frame := range frames {
		t.written.Add(int64(len(frame)))
	}
	if conn, ok := t.raw.Conn.(*net.TCPConn); ok && before < startBytes && t.written.Load() >= startBytes {
		nat.AllowBacklog(conn)
	}
	if len(frames) == 1 {
		_, err := t.Write(frames[0])
		return err
	}
	t.raw.cork()
	for _, frame := range frames {
		if _, err := t.Write(frame); err != nil {
			return err
		}
	}
	return t.raw.uncork()
}

func (t *tlsLane) Window() int { return 0 }

func (t *tlsLane) OnWire() (sent, lost int64) {
	if conn, ok := t.raw.Conn.(*net.TCPConn); ok {
		sent, lost = nat.BytesSent(conn)
	}
	return cmp.Or(sent, t.written.Load()), lost
}

func (t *tlsLane) Abort() { t.abort() }

// A hangUpReader tells the link when the other end's process has exited.
type hangUpReader struct{ conn *net.TCPConn }

func (r hangUpReader) Read(p []byte) (int, error) {
	n, err := r.conn.Read(p)
	if nat.HungUp(r.conn, err) {
		err = link.ErrHungUp
	}
	return n, err
}

// A corkedConn can gather writes into one.
type corkedConn struct {
	net.Conn
	reader io.Reader

	mu      sync.Mutex // TLS also writes from within Read
	corked  bool
	pending []byte
}

func (c *corkedConn) Read(p []byte) (int, error) { return c.reader.Read(p) }

func (c *corkedConn) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.corked {
		return c.Conn.Write(p)
	}
	c.pending = append(c.pending, p...)
	return len(p), nil
}

func (c *corkedConn) cork() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.corked = true
}

func (c *corkedConn) uncork() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	_, err := c.Conn.Write(c.pending)
	c.corked, c.pending = false, c.pending[:0]
	return err
}
