package nat

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"net/netip"
	"syscall"
	"time"
)

// DialTCP connects to a host:port with a socket that is tuned for a long path.
func DialTCP(ctx context.Context, hostPort string) (*net.TCPConn, error) {
	return dialFrom(ctx, nil, hostPort, LeastMTU)
}

// dialFrom keeps packets within mtu. That holds for both directions, since the SYN announces it.
func dialFrom(ctx context.Context, local net.Addr, hostPort string, mtu int) (*net.TCPConn, error) {
	dialer := net.Dialer{LocalAddr: local, KeepAlive: -1, Control: func(_, address string, raw syscall.RawConn) error {
		to, _ := netip.ParseAddrPort(address) // the dialer has resolved it
		return raw.Control(func(fd uintptr) {
			tune(int(fd))
			if size := segmentSize(to.Addr(), mtu); size > 0 {
				_ = syscall.SetsockoptInt(int(fd), syscall.IPPROTO_TCP, syscall.TCP_MAXSEG, size) // most paths work without it
			}
		})
	}}
	conn, err := dialer.DialContext(ctx, "tcp", hostPort)
	if err != nil {
		return nil, err
	}
	return conn.(*net.TCPConn), nil
}

// ListenTCP opens a listener whose connections are tuned as DialTCP's are.
func ListenTCP(hostPort string) (*net.TCPListener, error) {
	config := net.ListenConfig{Control: tuneSocket}
	config.SetMultipathTCP(false)
	listener, err := config.Listen(context.Background(), "tcp", hostPort)
	if err != nil {
		return nil, err
	}
	return listener.(*net.TCPListener), nil
}

func tuneSocket(_, _ string, raw syscall.RawConn) error {
	return raw.Control(func(fd uintptr) { tune(int(fd)) })
}

// Reset closes conn with RST. Nodes close in no other way, so that a FIN tells of a process that has exited.
func Reset(conn *net.TCPConn) {
	_ = conn.SetLinger(0) // fails only if conn is closed already
	conn.Close()
}

// HungUp reports whether err, from reading conn, means that the other end sent
// FIN. A reader also sees EOF after RST, if a writer took the error first.
func HungUp(conn *net.TCPConn, err error) bool {
	if !errors.Is(err, io.EOF) {
		return false
	}
	connected := false
	control(conn, func(fd int) {
		_, err := syscall.Getpeername(fd)
		connected = err == nil
	})
	return connected
}

// control calls f with conn's descriptor, unless conn is closed.
func control(conn *net.TCPConn, f func(fd int)) {
	if raw, err := conn.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { f(int(fd)) })
	}
}

// FreePorts returns up to n TCP ports that nothing was using a moment ago.
func FreePorts(n int) []uint16 {
	var ports []uint16
	for range n {
		listener, err := net.ListenTCP("tcp", nil)
		if err != nil {
			break
		}
		defer listener.Close()
		ports = append(ports, AddrPort(listener.Addr()).Port())
	}
	return ports
}

// PunchTCP connects from a local port to addr, whose owner is doing the same:
// each SYN opens its own NAT to the other. A NAT that answers the earlier SYN
// with RST closes the hole again, so a refusal is retried until two SYNs cross.
func PunchTCP(ctx context.Context, port uint16, addr netip.AddrPort) (*net.TCPConn, error) {
	for {
		conn, err := dialFrom(ctx, &net.TCPAddr{Port: int(port)}, addr.String(), LeastMTU)
		if !errors.Is(err, syscall.ECONNREFUSED) {
			return conn, err
		}
		select {
		case <-ctx.Done():
			return nil, err
		case <-time.After(time.Millisecond + rand.N(10*time.Millisecond)):
		}
	}
}
