package node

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
	"sync/atomic"
	"syscall"
	"time"

	"github.com/quic-go/quic-go"
	"golang.org/x/time/rate"

	"github.com/gompirun/gompi/bridge/internal/jobkey"
	"github.com/gompirun/gompi/bridge/internal/link"
	"github.com/gompirun/gompi/bridge/internal/nat"
	"github.com/gompirun/gompi/internal/limits"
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

// bindAddress is zero, for all addresses, unless the site is to stay on this
// host: the host in Listen may be a public address that no interface has.
func (c *Config) bindAddress(site int) netip.Addr {
	host, _, _ := splitListen(c.Sites[site].Listen) // complete has checked it
	if addr, err := netip.ParseAddr(host); err == nil && addr.IsLoopback() {
		return addr
	}
	if c.Loopback {
		return loopback
	}
	return netip.Addr{}
}

// sockets are where lanes arrive: one port number for TCP and UDP, and a UDP socket for each site that is reached by relayed QUIC.
type sockets struct {
	node       *Node
	tcp        *net.TCPListener
	udp        *nat.Socket
	handshakes atomic.Int32 // incoming, over QUIC

	mu      sync.Mutex
	relayed map[int]*nat.Socket
}

func bind(n *Node) (*sockets, error) {
	s, c := &sockets{node: n, relayed: map[int]*nat.Socket{}}, &n.config
	if _, port, _ := splitListen(c.Sites[c.Self].Listen); port != 0 {
		if err := s.bindPort(port); err != nil {
			return nil, fmt.Errorf("%s cannot listen on port %d: %w: end the program that has it, or change `listen`", c.title(c.Self), port, err)
		}
		return s, nil
	}
	const tries = 64
	span := int(c.HighPort-c.LowPort) + 1
	first := rand.IntN(span)
	var err error
	for i := range max(span, tries) {
		if err = s.bindPort(c.LowPort + uint16((first+i)%span)); !errors.Is(err, syscall.EADDRINUSE) {
			return s, limits.Explain(err)
		}
	}
	return nil, fmt.Errorf("%s found no free port: %w: widen its port range", c.title(c.Self), err)
}

func (s *sockets) bindPort(port uint16) (err error) {
	addr, host := s.node.config.bindAddress(s.node.config.Self), ""
	if addr.IsValid() {
		host = addr.String()
	}
	if s.tcp, err = nat.ListenTCP(net.JoinHostPort(host, strconv.Itoa(int(port)))); err != nil {
		return err
	}
	if s.udp, err = s.openUDP(addr, nat.AddrPort(s.tcp.Addr()).Port()); err != nil {
		s.tcp.Close()
	}
	return err
}

func (s *sockets) openUDP(addr netip.Addr, port uint16) (*nat.Socket, error) {
	socket, err := nat.Open(addr, port)
	if err != nil {
		return nil, err
	}
	unproven := rate.NewLimiter(unprovenPerSecond, unprovenPerSecond)
	socket.QUIC.VerifySourceAddress = func(net.Addr) bool { return !unproven.Allow() }
	socket.QUIC.ConnContext = func(ctx context.Context, client *quic.ClientInfo) (context.Context, error) {
		if s.handshakes.Add(1) > maxQUICHandshakes {
			s.handshakes.Add(-1)
			return nil, errors.New("too many handshakes are in progress")
		}
		over := sync.OnceFunc(func() { s.handshakes.Add(-1) })
		context.AfterFunc(ctx, func() {
			over()
			s.noteFailedHandshake(client.RemoteAddr, context.Cause(ctx))
		})
		return context.WithValue(ctx, handshakeOver{}, over), nil
	}
	socket.Start()
	return socket, nil
}

// handshakeOver is the key, in an incoming connection's context, of the function that stops counting it.
type handshakeOver struct{}

// forRelay returns the socket for relayed QUIC to a site. The relay tells
// pairs apart by their source address, so packets need no extra header.
func (s *sockets) forRelay(site int) (*nat.Socket, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if socket := s.relayed[site]; socket != nil {
		return socket, nil
	}
	socket, err := s.openUDP(netip.Addr{}, 0)
	if err != nil {
		return nil, err
	}
	s.relayed[site] = socket
	return socket, s.acceptQUIC(socket, link.RelayedQUIC)
}

// closeUDP is for when the node's goroutines have ended.
func (s *sockets) closeUDP() {
	s.udp.Close()
	for _, socket := range s.relayed {
		socket.Close()
	}
}

func (s *sockets) hostAddresses() []netip.AddrPort {
	hosts := []netip.Addr{s.node.config.bindAddress(s.node.config.Self)}
	if !hosts[0].IsValid() {
		if hosts = nat.HostAddrs(); len(hosts) == 0 {
			hosts = append(hosts, loopback)
		}
	}
	var addrs []netip.AddrPort
	for _, host := range hosts[:min(len(hosts), maxAddresses)] {
		addrs = append(addrs, netip.AddrPortFrom(host, s.udp.Port()))
	}
	return addrs
}

func (s *sockets) serve() error {
	s.node.running.Go(s.acceptTCP)
	return s.acceptQUIC(s.udp, link.DirectQUIC)
}

func (s *sockets) acceptQUIC(socket *nat.Socket, route link.Route) error {
	n := s.node
	listener, err := socket.QUIC.Listen(n.tls, quicConfig)
	if err != nil {
		return err
	}
	n.running.Go(func() {
		defer listener.Close()
		for {
			conn, err := listener.Accept(n.ctx)
			if err != nil {
				return
			}
			conn.Context().Value(handshakeOver{}).(func())()
			n.running.Go(func() { s.admitQUIC(conn, route) })
		}
	})
	return nil
}

func (s *sockets) admitQUIC(conn *quic.Conn, route link.Route) {
	ctx, cancel := context.WithTimeout(s.node.ctx, laneTimeout)
	defer cancel()
	stream, err := conn.AcceptStream(ctx)
	lane := &quicLane{Stream: stream, conn: conn}
	if err != nil {
		lane.Abort()
		return
	}
	// Whatever the NATs in between, more lanes can go back the way that this one came.
	if site, err := s.node.establish(ctx, lane, route, anySite); err == nil {
		s.node.dialers[site].record(route, nat.AddrPort(conn.RemoteAddr()), nil)
	}
}

func (s *sockets) acceptTCP() {
	n := s.node
	var recent [maxHandshakes]context.CancelFunc
	for i := 0; ; i = (i + 1) % maxHandshakes {
		conn, err := s.tcp.AcceptTCP()
		if err != nil {
			n.sayOnce("cannot accept a connection from another site: %v", limits.Explain(err))
			if !n.sleep(100*time.Millisecond, nil) { // the lanes that there are still work
				return
			}
			continue
		}
		if recent[i] != nil {
			recent[i]()
		}
		ctx, cancel := context.WithTimeout(n.ctx, laneTimeout)
		recent[i] = cancel
		n.running.Go(func() {
			defer cancel()
			if lane, err := n.secure(ctx, conn, link.DirectTCP, false); err != nil {
				s.noteFailedHandshake(conn.RemoteAddr(), err)
			} else {
				_, _ = n.establish(ctx, lane, link.DirectTCP, anySite) // the dialler reports a failure
			}
		})
	}
}

// noteFailedHandshake tells a user who is waiting for a site that someone came with another key.
func (s *sockets) noteFailedHandshake(from net.Addr, err error) {
	// crypto/tls gives the alert that it received no type of its own.
	if !errors.Is(err, jobkey.ErrMismatch) && !strings.Contains(err.Error(), "bad certificate") {
		return
	}
	n := s.node
	for site := range n.config.others {
		if standing := n.roster.standing(site); standing.peer == nil && standing.wanted {
			n.sayOnce("refused a site at %v: %v", nat.AddrPort(from).Addr(), n.config.wrongKey())
		}
	}
}
