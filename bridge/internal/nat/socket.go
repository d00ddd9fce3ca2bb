package nat

import (
	"context"
	"net"
	"net/netip"
	"os"
	"sync"

	"github.com/quic-go/quic-go"
)

// Socket is a UDP socket that carries QUIC, and beside it requests whose first two bits are zero.
type Socket struct {
	QUIC *quic.Transport
	conn *net.UDPConn
	done chan struct{}

	mu      sync.Mutex
	waiting map[*request]struct{}
}

type request struct {
	accepts func(packet []byte) bool
	reply   chan []byte
}

// Open binds a socket; the zero address stands for all of both families.
func Open(addr netip.Addr, port uint16) (*Socket, error) {
	// Lanes are made to work with an ordinary user's small buffers, so quic-go's advice would be noise.
	if err := os.Setenv("QUIC_GO_DISABLE_RECEIVE_BUFFER_WARNING", "true"); err != nil {
		return nil, err
	}
	conn, err := net.ListenUDP("udp", &net.UDPAddr{IP: addr.AsSlice(), Port: int(port)})
	if err != nil {
		return nil, err
	}
	return &Socket{QUIC: &quic.Transport{Conn: withFallback(conn)}, conn: conn, done: make(chan struct{}), waiting: map[*request]struct{}{}}, nil
}

// Start begins reading. Call it once, after setting QUIC's fields.
func (s *Socket) Start() {
	// The transport drops other packets until it has been asked for one.
	cancelled, cancel := context.WithCancel(context.Background())
	cancel()
	_, _, _ = s.QUIC.ReadNonQUICPacket(cancelled, nil)
	go s.readReplies()
}

// Port returns the local port.
func (s *Socket) Port() uint16 { return AddrPort(s.conn.LocalAddr()).Port() }

// Close ends a started socket's connections and releases its port.
func (s *Socket) Close() {
	s.QUIC.Close()
	s.conn.Close()
	<-s.done
}

func (s *Socket) readReplies() {
	defer close(s.done)
	buffer := make([]byte, 1500)
	for {
		n, _, err := s.QUIC.ReadNonQUICPacket(context.Background(), buffer)
		if err != nil {
			return
		}
		s.mu.Lock()
		for r := range s.waiting {
			if r.accepts(buffer[:n]) {
				r.reply <- append([]byte(nil), buffer[:n]...)
				delete(s.waiting, r)
			}
		}
		s.mu.Unlock()
	}
}

// Prime makes this host's NAT map the socket towards addr, with a packet that
// dies after ttl hops. A packet that reached the far NAT first could take the
// very port that the far host is about to be given.
func (s *Socket) Prime(addr netip.AddrPort, ttl int) {
	if control := ttlControl(ttl); control != nil && addr.Addr().Is4() {
		_, _, _ = s.conn.WriteMsgUDPAddrPort([]byte{0}, control, addr) // punching may well work without it
	}
}

// AddrPort converts the address of a TCP or UDP socket, with IPv4 in its own form.
func AddrPort(addr net.Addr) netip.AddrPort {
	a := addr.(interface{ AddrPort() netip.AddrPort }).AddrPort()
	return netip.AddrPortFrom(a.Addr().Unmap(), a.Port())
}

// Resolve looks up a host:port.
func Resolve(ctx context.Context, hostPort string) ([]netip.AddrPort, error) {
	host, service, err := net.SplitHostPort(hostPort)
	if err != nil {
		return nil, err
	}
	port, err := net.DefaultResolver.LookupPort(ctx, "udp", service)
	if err != nil {
		return nil, err
	}
	hosts, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	addrs := make([]netip.AddrPort, len(hosts))
	for i, h := range hosts {
		addrs[i] = netip.AddrPortFrom(h.Unmap(), uint16(port))
	}
	return addrs, err
}

// HostAddrs lists the addresses at which other hosts might reach this one.
func HostAddrs() []netip.Addr {
	all, _ := net.InterfaceAddrs() // without them, the listen address and the relay remain
	var found []netip.Addr
	for _, a := range all {
		if prefix, err := netip.ParsePrefix(a.String()); err == nil && prefix.Addr().IsGlobalUnicast() {
			found = append(found, prefix.Addr())
		}
	}
	return found
}
