package lan

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gompirun/gompi/internal/limits"
)

const (
	// headStart is how long an address has to itself before the next is tried beside it.
	headStart = 100 * time.Millisecond
	// connectTimeout waits for the other host's kernel, not for its process.
	connectTimeout = 20 * time.Second
)

type attempt struct {
	addr  netip.AddrPort
	conn  net.Conn
	proof []byte
	err   error
}

// Dial connects to the first of addrs at which hello.To answers and proves secret.
// Once a host has accepted the connection there is no time limit: the process may be stopped, as under a debugger.
// The error matches [syscall.ECONNREFUSED] if some address refused.
func Dial(ctx context.Context, addrs []netip.AddrPort, secret []byte, hello Hello) (net.Conn, error) {
	ctx, cancel := context.WithCancel(ctx)
	results := make(chan attempt, len(addrs))
	var running sync.WaitGroup
	defer func() {
		cancel()
		running.Wait()
		close(results)
		for late := range results {
			if late.err == nil {
				late.conn.Close()
			}
		}
	}()

	untried := foreignFirst(addrs)
	var failures attemptErrors
	for len(failures) < len(addrs) {
		var next <-chan time.Time
		if len(untried) > 0 {
			addr := untried[0]
			untried = untried[1:]
			running.Go(func() { results <- try(ctx, addr, secret, hello) })
			next = time.After(headStart)
		}
		select {
		case <-next:
		case r := <-results:
			if r.err == nil {
				if _, r.err = r.conn.Write(r.proof); r.err == nil {
					return r.conn, nil
				}
				r.conn.Close()
			}
			failures = append(failures, fmt.Errorf("%v: %w", r.addr, limits.Explain(r.err)))
		}
	}
	return nil, fmt.Errorf("cannot connect (%w): if a firewall is in the way, choose the network and ports with %s and %s",
		failures, EnvNet, EnvPorts)
}

// attemptErrors is errors.Join on one line.
type attemptErrors []error

func (e attemptErrors) Error() string {
	return strings.ReplaceAll(fmt.Sprint(errors.Join(e...)), "\n", "; ")
}
func (e attemptErrors) Unwrap() []error { return e }

func try(ctx context.Context, addr netip.AddrPort, secret []byte, hello Hello) attempt {
	a := attempt{addr: addr}
	dialer := net.Dialer{Timeout: connectTimeout}
	if a.conn, a.err = dialer.DialContext(ctx, "tcp", addr.String()); a.err == nil {
		a.err = Await(ctx, a.conn, func() (err error) {
			a.proof, err = greet(a.conn, secret, hello)
			return err
		})
	}
	return a
}

// foreignFirst puts last the addresses that this host has too, as with a docker0 bridge.
func foreignFirst(addrs []netip.AddrPort) []netip.AddrPort {
	if len(addrs) < 2 {
		return addrs
	}
	mine, _ := hostAddrs() // without them the order is merely slower
	var foreign, shared []netip.AddrPort
	for _, a := range addrs {
		if slices.Contains(mine, a.Addr()) {
			shared = append(shared, a)
		} else {
			foreign = append(foreign, a)
		}
	}
	return append(foreign, shared...)
}
