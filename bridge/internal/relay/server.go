package relay

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/time/rate"

	"github.com/gompirun/gompi/bridge/internal/jobkey"
	"github.com/gompirun/gompi/bridge/internal/nat"
)

// Anyone can present a wrong token, so only this many refusals a minute are logged.
const loggedRefusals = 10

// Server is a relay.
type Server struct {
	token     string
	logf      func(format string, args ...any)
	tls       *tls.Config
	tcp       *net.TCPListener
	udp       *net.UDPConn
	forwarded atomic.Int64
	refusals  *rate.Limiter

	mu          sync.Mutex
	connections int
	unread      int // the sum of the members'
	perAddress  map[netip.Prefix]int
	rooms       map[string][]*member // by public key; oldest member first
	jobs        map[[32]byte][]*member
	tickets     map[Ticket]*end
	bound       map[netip.AddrPort]*end
}

// Listen binds one port number for TCP and UDP. If token is not empty, gateways must know it.
func Listen(hostPort, token string, logf func(format string, args ...any)) (*Server, error) {
	s := &Server{
		token: token, logf: logf,
		refusals: rate.NewLimiter(rate.Every(time.Minute/loggedRefusals), loggedRefusals),
		tls: &tls.Config{
			MinVersion:             tls.VersionTLS13,
			Certificates:           []tls.Certificate{jobkey.New().RelayIdentity()},
			ClientAuth:             tls.RequireAnyClientCert,
			SessionTicketsDisabled: true,
		},
		perAddress: map[netip.Prefix]int{},
		rooms:      map[string][]*member{},
		jobs:       map[[32]byte][]*member{},
		tickets:    map[Ticket]*end{},
		bound:      map[netip.AddrPort]*end{},
	}
	// With port 0, the number that TCP was given may be taken for UDP.
	for triesLeft := 8; ; triesLeft-- {
		var err error
		if s.tcp, err = nat.ListenTCP(hostPort); err != nil {
			return nil, err
		}
		if s.udp, err = net.ListenUDP("udp", net.UDPAddrFromAddrPort(s.Addr())); err == nil {
			return s, nil
		}
		s.tcp.Close()
		if triesLeft == 0 || !errors.Is(err, syscall.EADDRINUSE) {
			return nil, err
		}
	}
}

// Addr returns the address that the relay is bound to.
func (s *Server) Addr() netip.AddrPort { return nat.AddrPort(s.tcp.Addr()) }

// Forwarded returns how many bytes the relay has passed between gateways.
func (s *Server) Forwarded() int64 { return s.forwarded.Load() }

// Serve runs the relay until ctx ends, and returns when everything is closed.
func (s *Server) Serve(ctx context.Context) {
	var running sync.WaitGroup
	defer running.Wait()
	context.AfterFunc(ctx, func() {
		s.tcp.Close()
		s.udp.Close()
	})
	running.Go(s.serveUDP)
	running.Go(func() { s.expire(ctx) })
	for {
		conn, err := s.tcp.AcceptTCP()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			s.logf("cannot accept a connection: %v (if descriptors ran out, raise ulimit -n)", err)
			time.Sleep(time.Second)
			continue
		}
		source := sourceOf(nat.AddrPort(conn.RemoteAddr()).Addr())
		if !s.admit(source) {
			nat.Reset(conn)
			continue
		}
		running.Go(func() {
			defer s.release(source)
			defer conn.Close()
			defer context.AfterFunc(ctx, func() { conn.Close() })()
			s.serveConn(ctx, conn)
		})
	}
}

// sourceOf counts a whole IPv6 subnet as one address, since one host commands all of it.
func sourceOf(addr netip.Addr) netip.Prefix {
	prefix, _ := addr.Prefix(min(addr.BitLen(), 64)) // the length is in range
	return prefix
}

func (s *Server) admit(source netip.Prefix) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.connections >= maxConnections || s.perAddress[source] >= maxConnectionsPerAddress {
		return false
	}
	s.connections++
	s.perAddress[source]++
	return true
}

func (s *Server) release(source netip.Prefix) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.connections--
	if s.perAddress[source]--; s.perAddress[source] == 0 {
		delete(s.perAddress, source)
	}
}

// serveConn says nothing of connections that fail before they ask to join: anyone can make those.
func (s *Server) serveConn(ctx context.Context, conn *net.TCPConn) {
	if conn.SetDeadline(time.Now().Add(handshakeTimeout)) != nil {
		return
	}
	opening := make([]byte, preambleSize)
	if _, err := io.ReadFull(conn, opening); err != nil || string(opening[1:1+len(magic)]) != magic {
		return
	}
	if opening[0] == version && opening[preambleSize-1] == purposeLane {
		s.serveLane(ctx, conn)
		return
	}
	if _, err := conn.Write(preamble(purposeSession)); err == nil && opening[0] == version {
		s.serveSession(conn)
	}
}

func (m *member) String() string {
	return fmt.Sprintf("facet %d of job %x at %v", m.Facet, m.room[len(m.room)-4:], m.addr.Addr())
}
