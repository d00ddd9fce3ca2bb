package nat

import (
	"encoding/binary"
	"net"
	"slices"
	"sync/atomic"

	"golang.org/x/sys/unix"
)

// A fallbackConn sends plain datagrams where the host refuses segmentation offload or ECN marks.
// quic-go does so itself for one error only, and kernels, drivers and sandboxes give many.
type fallbackConn struct {
	*net.UDPConn
	write  func(b, oob []byte, addr *net.UDPAddr) (n, oobn int, err error)
	failed atomic.Bool
}

func withFallback(conn *net.UDPConn) net.PacketConn {
	return &fallbackConn{UDPConn: conn, write: conn.WriteMsgUDP}
}

func (c *fallbackConn) WriteMsgUDP(b, oob []byte, addr *net.UDPAddr) (n, oobn int, err error) {
	tried := !c.failed.Load()
	if tried {
		if n, oobn, err = c.write(b, oob, addr); err == nil {
			return n, oobn, nil
		}
	}
	plain, segment := withoutOffloads(oob)
	if segment == 0 {
		segment = max(len(b), 1)
	}
	for datagram := range slices.Chunk(b, segment) {
		if _, _, err := c.write(datagram, plain, addr); err != nil {
			return 0, 0, err // so the offloads are not to blame
		}
	}
	if tried && len(plain) < len(oob) {
		c.failed.Store(true)
	}
	return len(b), len(oob), nil
}

// withoutOffloads keeps only the control message that chooses the source address, and returns the size of segment that oob asks for.
func withoutOffloads(oob []byte) (plain []byte, segment int) {
	for len(oob) > 0 {
		header, data, rest, err := unix.ParseOneSocketControlMessage(oob)
		if err != nil {
			break
		}
		switch [2]int32{header.Level, header.Type} {
		case [2]int32{unix.IPPROTO_UDP, unix.UDP_SEGMENT}:
			segment = int(binary.NativeEndian.Uint16(data))
		case [2]int32{unix.IPPROTO_IP, unix.IP_PKTINFO}, [2]int32{unix.IPPROTO_IPV6, unix.IPV6_PKTINFO}:
			plain = append(plain, oob[:len(oob)-len(rest)]...)
		}
		oob = rest
	}
	return plain, segment
}
