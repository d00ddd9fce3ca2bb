package bridge

import (
	"bufio"
	"context"
	"crypto/tls"
	"io"
	"net"
	"sync"
	"time"

	"github.com/quic-go/quic-go"

	"github.com/gompirun/gompi/bridge/internal/link"
	"github.com/gompirun/gompi/bridge/internal/nat"
)

// laneTimeout bounds the making of a lane, from the first packet to the verdicts.
const laneTimeout = 6 * time.Second

type laneConn interface {
	link.Conn
	io.Writer
	// prepare is called once the lane is accepted, so that strangers cost no buffers.
	prepare()
}

var quicConfig = &quic.Config{
	InitialPacketSize:              1200, // fits an MTU of 1280, even over IPv6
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

func (q *quicLane) Abort() { _ = q.conn.CloseWithError(0, "") }

// A tcpLane is TLS over a buffered connection.
type tcpLane struct {
	*tls.Conn
	raw *bufferedConn
}

// secure runs the TLS handshake on conn, which it closes on failure.
func (g *Gateway) secure(ctx context.Context, conn *net.TCPConn, route link.Route, client bool) (*tcpLane, error) {
	raw := &bufferedConn{TCPConn: conn, reader: conn, direct: !route.Relayed()}
	lane := &tcpLane{Conn: tls.Server(raw, g.tls), raw: raw}
	if client {
		lane.Conn = tls.Client(raw, g.tls)
	}
	if err := lane.HandshakeContext(ctx); err != nil {
		conn.Close() // not Abort, which could overtake the alert that tells why
		return nil, err
	}
	return lane, nil
}

func (t *tcpLane) prepare() { t.raw.reader = bufio.NewReaderSize(t.raw.TCPConn, 128<<10) }

// WriteFrames makes one system call of what would be one for each TLS record.
func (t *tcpLane) WriteFrames(frames [][]byte) error {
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

func (t *tcpLane) Window() int { return 0 }

func (t *tcpLane) Abort() { nat.Reset(t.raw.TCPConn) }

type bufferedConn struct {
	*net.TCPConn
	reader io.Reader
	direct bool

	mu      sync.Mutex // TLS also writes from within Read
	corked  bool
	pending []byte
}

func (c *bufferedConn) Read(p []byte) (int, error) {
	n, err := c.reader.Read(p)
	if c.direct && nat.HungUp(c.TCPConn, err) {
		err = link.ErrHungUp
	}
	return n, err
}

func (c *bufferedConn) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.corked {
		return c.TCPConn.Write(p)
	}
	c.pending = append(c.pending, p...)
	return len(p), nil
}

func (c *bufferedConn) cork() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.corked = true
}

func (c *bufferedConn) uncork() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	_, err := c.TCPConn.Write(c.pending)
	c.corked, c.pending = false, c.pending[:0]
	return err
}
