package relay

import (
	"encoding/binary"
	"net"
	"net/netip"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A trainSocket moves a train of datagrams of one flow with one system call each way (UDP GRO and GSO).
type trainSocket struct {
	conn    *net.UDPConn
	data    [64 << 10]byte
	control []byte
	segment int // the size of each datagram in the last train, or 0 for a lone one
}

func newTrainSocket(conn *net.UDPConn) *trainSocket {
	if raw, err := conn.SyscallConn(); err == nil {
		// A kernel that refuses delivers datagrams one at a time.
		_ = raw.Control(func(fd uintptr) { _ = unix.SetsockoptInt(int(fd), unix.IPPROTO_UDP, unix.UDP_GRO, 1) })
	}
	return &trainSocket{conn: conn, control: make([]byte, unix.CmsgSpace(4))}
}

func (s *trainSocket) read() ([]byte, netip.AddrPort, error) {
	n, controlSize, _, from, err := s.conn.ReadMsgUDPAddrPort(s.data[:], s.control)
	if err != nil {
		return nil, from, err
	}
	s.segment = 0
	if controlSize > 0 { // UDP_GRO is the only control message asked for
		s.segment = int(binary.NativeEndian.Uint32(s.control[unix.CmsgLen(0):]))
	}
	return s.data[:n], from, nil
}

// forward sends on the train that read returned.
func (s *trainSocket) forward(train []byte, to netip.AddrPort) {
	if s.segment == 0 {
		_, _ = s.conn.WriteToUDPAddrPort(train, to)
		return
	}
	header := (*unix.Cmsghdr)(unsafe.Pointer(&s.control[0]))
	header.Level, header.Type = unix.IPPROTO_UDP, unix.UDP_SEGMENT
	header.SetLen(unix.CmsgLen(2))
	binary.NativeEndian.PutUint16(s.control[unix.CmsgLen(0):], uint16(s.segment))
	if _, _, err := s.conn.WriteMsgUDPAddrPort(train, s.control, to); err == nil {
		return
	}
	// Not every device can cut a train up.
	for ; len(train) > 0; train = train[min(s.segment, len(train)):] {
		_, _ = s.conn.WriteToUDPAddrPort(train[:min(s.segment, len(train))], to)
	}
}
