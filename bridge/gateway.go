package bridge

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gompirun/gompi/bridge/internal/nat"
	"github.com/gompirun/gompi/internal/control"
	"github.com/gompirun/gompi/internal/wire"
)

// Gateway carries one facet's traffic to the others. Its methods are safe from many goroutines.
type Gateway struct {
	config  Config
	self    identity
	tls     *tls.Config
	udp     *nat.Socket
	tcp     *net.TCPListener
	ranks   *ranks
	sites   []*site // by facet; nil for this one
	events  *eventQueue
	ctx     context.Context // ends when the links are closed
	cancel  context.CancelFunc
	running sync.WaitGroup
	closing sync.Once

	handshakes atomic.Int32 // incoming, over QUIC
	publishing sync.Mutex   // keeps an older card from overtaking a newer; it is taken before mu

	met        chan struct{} // closed once facets or meetErr is set
	discovered chan struct{} // closed once STUN has had its first chance
	rediscover chan struct{}

	// mu also guards what changes in sites and peers. It is taken before a link's lock.
	mu          sync.Mutex
	leaving     bool
	facets      []control.Facet
	meetErr     error
	incarnation int
	held        []Event // of optional facets, until the meeting
	changed     chan struct{}
	said        map[string]bool
	rendezvous
}

// Event is news of another facet. Exactly one of Notice, Joined and Lost is set.
type Event struct {
	Facet  int
	Notice []byte
	// Joined tells of an optional facet, and never comes before this facet's own meeting.
	Joined *control.Facet
	// Lost follows a facet's last notice: it closed, restarted, or was unreachable past the limit.
	Lost *control.FacetLost
}

// LinkStats describes the link to one facet, with the bytes of all its incarnations.
type LinkStats struct {
	Facet          int
	Sent, Received int64
	// Relayed is how much this side sent through the relay.
	Relayed int64
	Path    string
	RTT     time.Duration
}

// Start binds the gateway's sockets and starts meeting the other facets. It does not block.
func Start(c Config) (*Gateway, error) {
	if err := c.complete(); err != nil {
		return nil, err
	}
	g := &Gateway{
		config: c,
		self:   identity{Version: wire.Version, Job: c.JobName, Digest: c.JobDigest, Facet: c.Self, Run: rand.Text(), Lanes: c.Lanes},
		tls:    c.Key.LaneTLS(),
		sites:  make([]*site, len(c.Facets)),
		events: newEventQueue(),
		met:    make(chan struct{}), discovered: make(chan struct{}), rediscover: make(chan struct{}, 1),
		changed: make(chan struct{}),
		said:    map[string]bool{},
	}
	for i := range g.sites {
		if i != c.Self {
			g.sites[i] = newSite(g, i)
		}
	}
	if err := g.bind(); err != nil {
		return nil, err
	}
	g.ctx, g.cancel = context.WithCancel(context.Background())
	var err error
	if g.ranks, err = listenForRanks(g); err == nil {
		err = g.serve()
	}
	if err != nil {
		g.shutDown()
		return nil, err
	}
	g.running.Go(func() { g.events.deliver(g.ctx) })
	g.running.Go(g.discover)
	g.running.Go(g.reportWaiting)
	if c.Relay != "" {
		g.running.Go(g.keepSession)
	}
	for s := range g.others {
		s.start()
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.checkMet()
	return g, nil
}

func (g *Gateway) others(yield func(*site) bool) {
	for _, s := range g.sites {
		if s != nil && !yield(s) {
			return
		}
	}
}

// Addresses lists where other gateways might reach this one. With STUN servers, it waits a moment for their answers.
func (g *Gateway) Addresses() []netip.AddrPort {
	if len(g.config.STUN) > 0 {
		<-g.discovered
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	return union(g.hostAddresses(), g.mapped)
}

// Introduce gives the gateway another facet's Addresses.
func (g *Gateway) Introduce(facet int, addrs []netip.AddrPort) {
	if s := g.site(facet); s != nil {
		g.mu.Lock()
		defer g.mu.Unlock()
		s.introduced = slices.Clone(addrs)
		s.announce()
	}
}

func (g *Gateway) site(facet int) *site {
	if facet < 0 || facet >= len(g.sites) {
		return nil
	}
	return g.sites[facet]
}

// RankAccess returns where the facet's ranks reach the gateway, and the secret that they must prove.
func (g *Gateway) RankAccess() (addrs []netip.AddrPort, secret []byte) {
	return g.ranks.addrs, g.ranks.secret
}

// RankGone drops the streams to a local rank that has died, so that their senders are not held up.
func (g *Gateway) RankGone(rank int) {
	if rank >= 0 && rank < len(g.ranks.local) {
		g.ranks.local[rank].cancel()
	}
}

// Notify sends up to MaxNotice bytes to another facet's launcher: once, in
// order, and ahead of the ranks' data. It does not block. A notice for a
// facet that is lost, or optional and absent, is dropped.
func (g *Gateway) Notify(facet int, payload []byte) {
	if len(payload) > MaxNotice {
		panic(fmt.Sprintf("bridge: a notice of %d bytes is past the limit of %d", len(payload), MaxNotice))
	}
	s := g.site(facet)
	if s == nil {
		return
	}
	message := append([]byte{messageNotice}, payload...)
	g.mu.Lock()
	defer g.mu.Unlock()
	if p := s.peer; p != nil && p.greeted {
		p.link.Post(message)
	} else if !s.Optional && !s.gone {
		s.unsent = append(s.unsent, message)
	}
}

// Events returns the channel of news. It drops nothing while the gateway is open, and is never closed.
func (g *Gateway) Events() <-chan Event { return g.events.out }

// Stats describes every link that there has been. It also works after Close.
func (g *Gateway) Stats() []LinkStats {
	g.mu.Lock()
	defer g.mu.Unlock()
	var all []LinkStats
	for s := range g.others {
		if stats := s.stats(); stats.Path != "" {
			all = append(all, stats)
		}
	}
	return all
}

// Close flushes streams and notices for as long as ctx allows, says goodbye to
// every facet, and releases everything. Later calls only wait for the first.
func (g *Gateway) Close(ctx context.Context) (err error) {
	g.closing.Do(func() {
		g.mu.Lock()
		g.leaving = true
		g.failMeeting(errors.New("the gateway closed before the facets had met"))
		g.mu.Unlock()
		g.ranks.drain(ctx)

		failures := make([]error, len(g.sites))
		var closing sync.WaitGroup
		g.mu.Lock()
		for s := range g.others {
			if p := s.peer; p != nil {
				closing.Go(func() {
					if err := p.link.Close(ctx, "its gompirun has ended"); err != nil {
						failures[s.index] = fmt.Errorf("facet %s did not acknowledge the last data: %w", s.Name, err)
					}
				})
			}
		}
		g.mu.Unlock()
		// A link is done only once its readers are, and they may be waiting for ranks that never come.
		g.ranks.abandon()
		closing.Wait()
		g.shutDown()
		err = errors.Join(failures...)
	})
	return err
}

func (g *Gateway) shutDown() {
	g.cancel()
	g.tcp.Close()
	if g.ranks != nil {
		g.ranks.listener.Close()
	}
	g.running.Wait()
	g.udp.Close()
	for s := range g.others {
		if s.relaySocket != nil {
			s.relaySocket.Close()
		}
	}
}

// sayOnce logs a line unless it has been logged before. The caller holds g.mu.
func (g *Gateway) sayOnce(format string, args ...any) {
	const most = 32 // strangers can cause some of these lines
	if line := fmt.Sprintf(format, args...); !g.said[line] && len(g.said) < most && !g.leaving {
		g.said[line] = true
		g.running.Go(func() { g.config.Logf("%s", line) })
	}
}

// sleep reports whether the gateway is still open after d, or after an earlier ring of bell, which may be nil.
func (g *Gateway) sleep(d time.Duration, bell <-chan struct{}) bool {
	select {
	case <-time.After(d):
	case <-bell:
	case <-g.ctx.Done():
	}
	return g.ctx.Err() == nil
}

func ring(bell chan<- struct{}) {
	select {
	case bell <- struct{}{}:
	default:
	}
}

func union(lists ...[]netip.AddrPort) []netip.AddrPort {
	all := slices.Concat(lists...)
	slices.SortFunc(all, netip.AddrPort.Compare)
	return slices.Compact(all)
}
