package engine

import (
	"context"
	"io"
	"math/rand/v2"
	"net"
	"net/netip"
	"strings"
	"sync"
	"testing"
	"time"
)

// resetter forwards connections, and resets each after a random number of bytes, losing what is in transit.
type resetter struct {
	mu      sync.Mutex
	rng     *rand.Rand
	resets  int
	running sync.WaitGroup
}

func newResetter(t *testing.T) *resetter {
	f := &resetter{rng: rand.New(rand.NewPCG(1, 2))}
	t.Cleanup(f.running.Wait)
	return f
}

func (f *resetter) front(t testing.TB, target netip.AddrPort, within int) netip.AddrPort {
	listener := must(net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}))
	context.AfterFunc(t.Context(), func() { listener.Close() })
	f.running.Go(func() {
		for {
			near, err := listener.AcceptTCP()
			if err != nil {
				return
			}
			far, err := net.DialTCP("tcp", nil, net.TCPAddrFromAddrPort(target))
			if err != nil {
				near.Close()
				continue
			}
			f.running.Go(func() { f.forward(near, far, within) })
			f.running.Go(func() { f.forward(far, near, within) })
		}
	})
	return listener.Addr().(*net.TCPAddr).AddrPort()
}

func (f *resetter) forward(from, to *net.TCPConn, within int) {
	const handshake = 200
	f.mu.Lock()
	limit := handshake + int64(within/2+f.rng.IntN(within/2))
	f.mu.Unlock()
	if _, err := io.CopyN(to, from, limit); err == nil {
		f.mu.Lock()
		f.resets++
		f.mu.Unlock()
	}
	for _, conn := range []*net.TCPConn{from, to} {
		_ = conn.SetLinger(0) // it fails only if the other direction has closed it
		conn.Close()
	}
}

func TestResetConnectionIsMadeAgainWithNothingLost(t *testing.T) {
	faults := newResetter(t)
	config := Config{Suspect: func(_ context.Context, _ *Peer, cause error) { t.Error(cause) }}
	ranks := startJobThrough(t, "tcp", 2, config, func(a netip.AddrPort) netip.AddrPort { return faults.front(t, a, 400_000) })
	together(ranks, func(r *rank) {
		sizes := rand.New(rand.NewPCG(3, 4))
		for i := range 600 {
			data := pattern(sizes.IntN(1<<sizes.IntN(17)), i)
			r.send(1-r.self, 0, data)
			r.expect(1-r.self, 0, data)
		}
		if err := r.Drain(); err != nil {
			t.Error(err)
		}
	})
	faults.mu.Lock()
	defer faults.mu.Unlock()
	if faults.resets < 3 {
		t.Errorf("only %d resets", faults.resets)
	}
}

func TestResetThatLosesBulkDataIsOnlySuspected(t *testing.T) {
	faults, causes := newResetter(t), make(chan error, 2)
	config := Config{Suspect: func(_ context.Context, _ *Peer, cause error) { causes <- cause }}
	ranks := startJobThrough(t, "tcp", 2, config, func(a netip.AddrPort) netip.AddrPort { return faults.front(t, a, 100_000) })
	sent := ranks[0].Isend(ranks[0].to(1, 0, pattern(8<<20, 0)))
	select {
	case cause := <-causes:
		if !strings.Contains(cause.Error(), "large transfer") || finished(sent, true) || ranks[0].Deaths() != 0 {
			t.Errorf("%v; the rank must wait for a verdict", cause)
		}
	case <-time.After(2 * time.Minute):
		t.Error("nobody heard of it")
	}
}
