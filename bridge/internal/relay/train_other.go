//go:build !linux

package relay

import (
	"net"
	"net/netip"
)

// Outside Linux, every train is one datagram long.
type trainSocket struct {
	conn *net.UDPConn
	data [64 << 10]byte
}

func newTrainSocket(conn *net.UDPConn) *trainSocket { return &trainSocket{conn: conn} }

func (s *trainSocket) read() ([]byte, netip.AddrPort, error) {
	n, from, err := s.conn.ReadFromUDPAddrPort(s.data[:])
	return s.data[:max(n, 0)], from, err
}

func (s *trainSocket) forward(train []byte, to netip.AddrPort) {
	_, _ = s.conn.WriteToUDPAddrPort(train, to)
}
