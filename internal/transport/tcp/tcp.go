// Package tcp connects ranks of one facet on different hosts. A pair shares one
// connection, so that acknowledgements ride on replies.
package tcp

import (
	"context"
	"io"
	"net"
	"net/netip"
	"sync"

	"github.com/gompirun/gompi/internal/lan"
	"github.com/gompirun/gompi/internal/transport"
	"github.com/gompirun/gompi/internal/transport/poller"
	"github.com/gompirun/gompi/internal/transport/socket"
	"github.com/gompirun/gompi/internal/wire"
)

type state uint8

const (
	dialling state = iota + 1
	connected
)

// The listener's last word in the handshake.
const (
	crossed byte = iota // it is dialling too, and its connection is the one kept
	accepted
)

// Transport is one rank's TCP connections. Set its fields before use.
type Transport struct {
	Self   wire.Addr
	Secret []byte
	Host   transport.Host
	Poller *poller.Poller
	// Addrs holds where each rank of the facet listens.
	Addrs [][]netip.AddrPort

	mu     sync.Mutex
	states map[uint32]state
}

// Traits implements transport.Transport.
func (t *Transport) Traits() transport.Traits {
	return transport.Traits{EagerLimit: 256 << 10, Window: transport.LocalWindow(len(t.Addrs)), Batch: 32 << 10, Socket: true}
}

// Connect implements transport.Transport.
func (t *Transport) Connect(ctx context.Context, peer wire.Addr) error {
	if !t.advance(peer, dialling) {
		return nil
	}
	conn, err := lan.Dial(ctx, t.Addrs[peer.Rank], t.Secret, lan.Hello{Purpose: lan.RankToRank, From: t.Self, To: peer})
	if err != nil {
		return err
	}
	var verdict [1]byte
	if err := lan.Guard(ctx, conn, func() error { _, err := io.ReadFull(conn, verdict[:]); return err }); err != nil {
		return err
	}
	if verdict[0] == crossed {
		conn.Close()
		return nil
	}
	return t.attach(peer, conn)
}

// Serve accepts connections until ctx ends.
func (t *Transport) Serve(ctx context.Context, listener net.Listener) error {
	return lan.Serve(ctx, listener, t.Secret, t.Self, func(conn net.Conn, hello lan.Hello) {
		verdict := crossed
		if t.advance(hello.From, connected) {
			verdict = accepted
		}
		_, _ = conn.Write([]byte{verdict}) // the engine finds a connection broken when it reads
		if verdict == crossed {
			conn.Close()
		} else if err := t.attach(hello.From, conn); err != nil {
			t.Host.Broken(hello.From, err)
		}
	})
}

// advance starts a dial or accepts one, unless the pair has a better. When both dial, the lower rank's is kept.
func (t *Transport) advance(peer wire.Addr, to state) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if from := t.states[peer.Rank]; from >= to || from == dialling && t.Self.Rank < peer.Rank {
		return false
	}
	if t.states == nil {
		t.states = map[uint32]state{}
	}
	t.states[peer.Rank] = to
	return true
}

func (t *Transport) attach(peer wire.Addr, conn net.Conn) error {
	watch, err := t.Poller.Adopt(conn)
	if err != nil {
		return err
	}
	stream := socket.New(watch)
	t.Host.Attach(peer, stream, stream)
	return nil
}
