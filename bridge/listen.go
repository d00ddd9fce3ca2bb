package bridge

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/quic-go/quic-go"
	"golang.org/x/time/rate"

	"github.com/gompirun/gompi/bridge/internal/jobkey"
	"github.com/gompirun/gompi/bridge/internal/link"
	"github.com/gompirun/gompi/bridge/internal/nat"
)

const (
	// maxHandshakes bounds the TCP connections that have yet to prove the key. A new one pushes out the oldest.
	maxHandshakes = 256
	// Past this many QUIC handshakes a second, a sender must first prove its address.
	unprovenPerSecond = 200
	// maxQUICHandshakes bounds the memory of those in progress. Unproven senders who fall silent cannot reach it.
	maxQUICHandshakes = 2048
	maxAddresses      = 16
)

var loopback = netip.AddrFrom4([4]byte{127, 0, 0, 1})

// bindAddress is zero, for all addresses, unless the gateway is to stay on this
// host: the host in Listen may be a public address that no interface has.
func (c *Config) bindAddress() netip.Addr {
	host, _, _ := splitListen(c.Facets[c.Self].Listen) // complete has checked it
	if addr, err := netip.ParseAddr(host); err == nil && addr.IsLoopback() {
		return addr
	}
	if c.Loopback {
		return loopback
	}
	return netip.Addr{}
}

// bind opens one port number for UDP and TCP.
func (g *Gateway) bind() (err error) {
	c := &g.config
	_, port, _ := splitListen(c.Facets[c.Self].Listen)
	if port != 0 {
		if err := g.bindPort(port); err != nil {
			return fmt.Errorf("facet %s cannot listen on port %d: %w: end the program that has it, or change `listen`", c.Facets[c.Self].Name, port, err)
		}
		return nil
	}
	const tries = 64
	span := int(c.LAN.HighPort-c.LAN.LowPort) + 1
	first := rand.IntN(span)
	for i := range max(span, tries) {
		if err = g.bindPort(c.LAN.LowPort + uint16((first+i)%span)); !errors.Is(err, syscall.EADDRINUSE) {
			return err
		}
	}
	return fmt.Errorf("the gateway found no free port: %w: widen the facet's port range", err)
}

func (g *Gateway) bindPort(port uint16) (err error) {
	addr, host := g.config.bindAddress(), ""
	if addr.IsValid() {
		host = addr.String()
	}
	if g.tcp, err = nat.ListenTCP(net.JoinHostPort(host, strconv.Itoa(int(port)))); err != nil {
		return err
	}
	if g.udp, err = g.openSocket(addr, nat.AddrPort(g.tcp.Addr()).Port()); err != nil {
		g.tcp.Close()
	}
	return err
}

func (g *Gateway) openSocket(addr netip.Addr, port uint16) (*nat.Socket, error) {
	socket, err := nat.Open(addr, port)
	if err != nil {
		return nil, err
	}
	unproven := rate.NewLimiter(unprovenPerSecond, unprovenPerSecond)
	socket.QUIC.VerifySourceAddress = func(net.Addr) bool { return !unproven.Allow() }
	socket.QUIC.ConnContext = func(ctx context.Context, client *quic.ClientInfo) (context.Context, error) {
		if g.handshakes.Add(1) > maxQUICHandshakes {
			g.handshakes.Add(-1)
			return nil, errors.New("too many handshakes are in progress")
		}
		over := sync.OnceFunc(func() { g.handshakes.Add(-1) })
		context.AfterFunc(ctx, func() {
			over()
			g.noteFailedHandshake(client.RemoteAddr, context.Cause(ctx))
		})
		return context.WithValue(ctx, handshakeOver{}, over), nil
	}
	socket.Start()
	return socket, nil
}

// handshakeOver is the key, in an incoming connection's context, of the function that stops counting it.
type handshakeOver struct{}

func (g *Gateway) hostAddresses() []netip.AddrPort {
	hosts := []netip.Addr{g.config.bindAddress()}
	if !hosts[0].IsValid() {
		if hosts = nat.HostAddrs(); len(hosts) == 0 {
			hosts = append(hosts, loopback)
		}
	}
	var addrs []netip.AddrPort
	for _, host := range hosts[:min(len(hosts), maxAddresses)] {
		addrs = append(addrs, netip.AddrPortFrom(host, g.udp.Port()))
	}
	return addrs
}

func (g *Gateway) serve() error {
	g.running.Go(g.acceptTCP)
	return g.acceptQUIC(g.udp, link.DirectQUIC)
}

func (g *Gateway) acceptQUIC(socket *nat.Socket, route link.Route) error {
	listener, err := socket.QUIC.Listen(g.tls, quicConfig)
	if err != nil {
		return err
	}
	g.running.Go(func() {
		defer listener.Close()
		for {
			conn, err := listener.Accept(g.ctx)
			if err != nil {
				return
			}
			conn.Context().Value(handshakeOver{}).(func())()
			g.running.Go(func() { g.admitQUIC(conn, route) })
		}
	})
	return nil
}

func (g *Gateway) admitQUIC(conn *quic.Conn, route link.Route) {
	ctx, cancel := context.WithTimeout(g.ctx, laneTimeout)
	defer cancel()
	stream, err := conn.AcceptStream(ctx)
	lane := &quicLane{Stream: stream, conn: conn}
	if err != nil {
		lane.Abort()
		return
	}
	// Whatever the NATs in between, more lanes can go back the way that this one came.
	if s, err := g.establish(ctx, lane, route, anyFacet); err == nil {
		s.record(route, nat.AddrPort(conn.RemoteAddr()), nil)
	}
}

func (g *Gateway) acceptTCP() {
	var recent [maxHandshakes]context.CancelFunc
	for i := 0; ; i = (i + 1) % maxHandshakes {
		conn, err := g.tcp.AcceptTCP()
		if err != nil {
			if !g.sleep(100*time.Millisecond, nil) { // descriptors may have run out for now
				return
			}
			continue
		}
		if recent[i] != nil {
			recent[i]()
		}
		ctx, cancel := context.WithTimeout(g.ctx, laneTimeout)
		recent[i] = cancel
		g.running.Go(func() {
			defer cancel()
			if lane, err := g.secure(ctx, conn, link.DirectTCP, false); err != nil {
				g.noteFailedHandshake(conn.RemoteAddr(), err)
			} else {
				_, _ = g.establish(ctx, lane, link.DirectTCP, anyFacet) // the dialler reports a failure
			}
		})
	}
}

// noteFailedHandshake tells a user who is waiting for a facet that someone came with another key.
func (g *Gateway) noteFailedHandshake(from net.Addr, err error) {
	// crypto/tls gives the alert that it received no type of its own.
	if !errors.Is(err, jobkey.ErrMismatch) && !strings.Contains(err.Error(), "bad certificate") {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	for s := range g.others {
		if s.peer == nil && !s.gone {
			g.sayOnce("refused a site at %v: %v", nat.AddrPort(from).Addr(), errWrongKey)
		}
	}
}

var errWrongKey = fmt.Errorf("%w: give every site the same GOMPI_KEY or key_file", jobkey.ErrMismatch)
