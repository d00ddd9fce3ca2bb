// Package gateway reaches ranks of other facets through this facet's gateway,
// over one connection to it for each direction of each pair.
package gateway

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/netip"
	"time"

	"github.com/gompirun/gompi/internal/lan"
	"github.com/gompirun/gompi/internal/transport"
	"github.com/gompirun/gompi/internal/transport/poller"
	"github.com/gompirun/gompi/internal/transport/socket"
	"github.com/gompirun/gompi/internal/wire"
)

// Transport is one rank's connections to its gateway.
type Transport struct {
	Self   wire.Addr
	Addrs  []netip.AddrPort
	Secret []byte
	Host   transport.Host
	Poller *poller.Poller
}

// Traits implements transport.Transport. The eager part of a message keeps a
// 1 Gbit/s path full for the 130 ms in which its Accept can come back.
func (*Transport) Traits() transport.Traits {
	return transport.Traits{EagerLimit: 16 << 20, Window: 32 << 20, Batch: 32 << 10, Socket: true, Far: true}
}

func (t *Transport) dial(ctx context.Context, purpose lan.Purpose, remote wire.Addr) (net.Conn, error) {
	gateway := t.Self
	gateway.Rank = lan.GatewayRank
	conn, err := lan.Dial(ctx, t.Addrs, t.Secret, lan.Hello{Purpose: purpose, From: t.Self, To: gateway, Remote: remote})
	if err != nil {
		return nil, fmt.Errorf("reaching this facet's gateway: %w", err)
	}
	return conn, nil
}

// Connect implements transport.Transport.
func (t *Transport) Connect(ctx context.Context, peer wire.Addr) error {
	conn, err := t.dial(ctx, lan.Outbound, peer)
	if err != nil {
		return err
	}
	watch, err := t.Poller.Adopt(conn, t.Host.Wake)
	if err != nil {
		return err
	}
	t.Host.Attach(peer, nil, socket.New(watch))
	return nil
}

// Serve keeps a connection parked at the gateway for the next incoming stream, until ctx ends.
func (t *Transport) Serve(ctx context.Context) error {
	for {
		if err := t.accept(ctx); err != nil {
			if ctx.Err() != nil {
				return nil //nolint:nilerr // the error is the cancellation
			}
			return err
		}
	}
}

func (t *Transport) accept(ctx context.Context) error {
	conn, err := t.dial(ctx, lan.Inbound, wire.Addr{})
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Unix(1, 0)) })()
	var sender [wire.AddrSize]byte
	if _, err := io.ReadFull(conn, sender[:]); err != nil {
		conn.Close()
		return fmt.Errorf("lost this facet's gateway: %w", err)
	}
	from := wire.ParseAddr(sender[:])
	watch, err := t.Poller.Adopt(conn, func() { t.Host.Ready(from) })
	if err != nil {
		return err
	}
	t.Host.Attach(from, socket.New(watch), nil)
	return nil
}
