package lan

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/netip"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/gompirun/gompi/internal/limits"
	"github.com/gompirun/gompi/internal/wire"
)

// Listen opens a port as c allows, and returns the addresses to publish for it.
func Listen(c Config) (net.Listener, []netip.AddrPort, error) {
	bind, published, err := c.addresses()
	if err != nil {
		return nil, nil, err
	}
	span := int(c.HighPort-c.LowPort) + 1
	first := rand.IntN(span) // ranks that start together would otherwise all try the same ports
	for i := range span {
		port := int(c.LowPort) + (first+i)%span
		listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: bind.AsSlice(), Port: port})
		if errors.Is(err, syscall.EADDRINUSE) {
			continue
		}
		if err != nil {
			return nil, nil, err
		}
		bound := netip.MustParseAddrPort(listener.Addr().String()).Port()
		addrs := make([]netip.AddrPort, len(published))
		for j, a := range published {
			addrs[j] = netip.AddrPortFrom(a, bound)
		}
		return listener, addrs, nil
	}
	return nil, nil, fmt.Errorf("no free port in %d-%d: each rank of a host needs one, so widen %s", c.LowPort, c.HighPort, EnvPorts)
}

// addresses returns the address to bind, zero for all, and those to publish.
func (c Config) addresses() (netip.Addr, []netip.Addr, error) {
	if loopback := netip.AddrFrom4([4]byte{127, 0, 0, 1}); c.Local || c.Net.Contains(loopback) && c.Net.Bits() > 0 {
		return loopback, []netip.Addr{loopback}, nil
	}
	all, err := hostAddrs()
	if err != nil {
		return netip.Addr{}, nil, err
	}
	if len(all) == 0 {
		return netip.Addr{}, nil, errors.New("this host has only loopback addresses, but the job spans hosts: bring up its network")
	}
	if !c.Net.IsValid() {
		return netip.Addr{}, all, nil
	}
	i := slices.IndexFunc(all, c.Net.Contains)
	if i < 0 {
		return netip.Addr{}, nil, fmt.Errorf("none of this host's addresses %v is in %v: correct %s", all, c.Net, EnvNet)
	}
	return all[i], all[i : i+1], nil
}

// maxUnproven bounds the descriptors that strangers can hold. Further diallers wait in the kernel's queue.
const maxUnproven = 128

// Serve accepts connections until ctx ends, and then closes listener. It calls
// handle, on a goroutine of its own, with each that proves secret and asks for
// self; handle owns the connection. When ctx ends, Serve returns once every
// handle has. If accepting fails, it returns the error at once.
func Serve(ctx context.Context, listener net.Listener, secret []byte, self wire.Addr, handle func(net.Conn, Hello)) error {
	var running sync.WaitGroup
	defer listener.Close()
	defer context.AfterFunc(ctx, func() { listener.Close() })()
	unproven := make(chan struct{}, maxUnproven)
	for {
		unproven <- struct{}{} // the end of ctx frees every place
		conn, err := listener.Accept()
		if err != nil {
			if ctx.Err() != nil {
				running.Wait()
				return nil
			}
			return limits.Explain(fmt.Errorf("accepting a connection: %w", err))
		}
		running.Go(func() {
			var hello Hello
			err := Guard(ctx, conn, func() (err error) {
				hello, err = Verify(conn, secret, self)
				return err
			})
			if <-unproven; err == nil {
				handle(conn, hello)
			}
		})
	}
}

// Guard is Await with a time limit, for an exchange with somebody who may be a stranger.
func Guard(ctx context.Context, conn net.Conn, exchange func() error) error {
	ctx, cancel := context.WithTimeout(ctx, handshakeTimeout)
	defer cancel()
	return Await(ctx, conn, exchange)
}

// Await runs an exchange on conn under ctx, and closes conn if it fails.
func Await(ctx context.Context, conn net.Conn, exchange func() error) error {
	stop := context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Unix(1, 0)) })
	err := exchange()
	if !stop() {
		err = fmt.Errorf("no answer: %w", context.Cause(ctx))
	}
	if err != nil {
		conn.Close()
	}
	return err
}
