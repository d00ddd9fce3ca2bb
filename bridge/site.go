package bridge

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"os"
	"slices"
	"time"

	"github.com/gompirun/gompi/bridge/internal/link"
	"github.com/gompirun/gompi/bridge/internal/nat"
)

const (
	shortestPause = 20 * time.Millisecond
	// The longest pause between attempts at a route: while no lane works, and while others do.
	urgentPause = time.Second
	calmPause   = 30 * time.Second
)

// A site is another facet, through all its runs. It finds lanes for the link to the current one.
type site struct {
	Facet
	g     *Gateway
	index int
	// One of each for every route's goroutine, and a last for the puncher's.
	lanesChanged [link.Routes + 1]chan struct{}
	news         [link.Routes + 1]chan struct{}
	signals      chan signal

	// Guarded by g.mu.
	peer     *peer
	dead     map[string]string // why each earlier run ended
	gone     bool              // it is required and was lost, so it cannot come back
	cause    string
	hosts    []string
	latest   int // incarnation
	assigned int // incarnations, at the first facet
	unsent   [][]byte
	past     LinkStats

	introduced  []netip.AddrPort
	cards       []card           // oldest first
	lastHost    []netip.AddrPort // from its last card, which goes when either end loses the relay
	lanes       string           // its setting
	known       [link.Routes]netip.AddrPort
	relaySocket *nat.Socket
	attempts    []Attempt
	refusal     string
	lookupErr   error // of Listen
}

// Attempt is the last outcome of dialling an address.
type Attempt struct {
	Route   string
	Address string
	// Failure is empty if it worked.
	Failure string
}

func newSite(g *Gateway, index int) *site {
	s := &site{Facet: g.config.Facets[index], g: g, index: index, dead: map[string]string{}, signals: make(chan signal, 8)}
	for i := range s.news {
		s.lanesChanged[i], s.news[i] = make(chan struct{}, 1), make(chan struct{}, 1)
	}
	return s
}

func (s *site) start() {
	for route := range link.Routes {
		if !route.Relayed() || s.g.config.Relay != "" {
			s.g.running.Go(func() { s.keep(route) })
		}
	}
	if s.g.config.Relay != "" && !s.g.config.Loopback {
		s.g.running.Go(s.punch)
	}
}

// review has the site look at what its link lacks.
func (s *site) review() {
	for _, bell := range s.lanesChanged {
		ring(bell)
	}
}

// announce also has it try at once what failed before.
func (s *site) announce() {
	s.review()
	for _, bell := range s.news {
		ring(bell)
	}
}

// leads reports whether this gateway is the one of the pair to do what only one should.
func (s *site) leads() bool { return s.g.config.Self < s.index }

// allows is called with g.mu held.
func (s *site) allows(route link.Route) bool {
	c := &s.g.config
	return permits(c.Lanes, route) && permits(s.lanes, route) && (c.forbid == nil || !c.forbid(route))
}

func (s *site) stats() LinkStats {
	total := s.past
	total.Facet = s.index
	if s.peer != nil {
		now := s.peer.link.Stats()
		total.Sent += now.Sent
		total.Received += now.Received
		total.Relayed += now.Relayed
		total.Path, total.RTT = now.Path, now.RTT
	}
	return total
}

// A demand is a link's state as one route's goroutine sees it.
type demand struct {
	have, need int
	linked     bool // some lane, of any route, works
	rtt        time.Duration
	known      netip.AddrPort // where the route's last lane led
}

func (s *site) demand(route link.Route) demand {
	s.g.mu.Lock()
	defer s.g.mu.Unlock()
	if s.gone || !s.allows(route) || s.peer == nil && (s.g.leaving || s.g.meetErr != nil) {
		return demand{}
	}
	if s.peer == nil {
		return demand{need: 1}
	}
	stats := s.peer.link.Stats()
	d := demand{have: stats.Lanes[route], need: s.peer.link.Shortfall(route), rtt: stats.RTT, known: s.known[route]}
	d.linked = stats.Silence < suspectAfter && stats.Lanes != [link.Routes]int{}
	if route == link.RelayedQUIC && stats.Lanes[link.DirectQUIC] > 0 {
		d.need = 0
	}
	return d
}

// keep gives the link the lanes of one route that it asks for, for the gateway's life.
func (s *site) keep(route link.Route) {
	g := s.g
	for pause := shortestPause; g.ctx.Err() == nil; {
		d := s.demand(route)
		if d.need == 0 {
			pause = shortestPause
			g.sleep(time.Hour, s.lanesChanged[route])
			continue
		}
		if wait := s.deference(route, d); wait > 0 {
			if g.sleep(wait, nil) {
				d = s.demand(route)
			}
			if d.need == 0 {
				continue
			}
		}
		open := s.openDirect
		if route.Relayed() {
			open = s.openRelayed
		}
		if open(route, d) {
			pause = shortestPause
			g.sleep(time.Millisecond, nil)
			continue
		}
		select {
		case <-g.ctx.Done():
		case <-s.news[route]:
			pause = shortestPause
		case <-time.After(pause):
			if pause = min(2*pause, calmPause); !d.linked {
				pause = min(pause, urgentPause)
			}
		}
	}
}

// deference is how long to leave a shortfall alone, since it may well go away.
func (s *site) deference(route link.Route, d demand) time.Duration {
	var wait time.Duration
	if d.have > 0 && !s.leads() {
		wait += 50*time.Millisecond + 4*d.rtt // the other end is probably dialling too
	}
	if d.have == 1 && route.QUIC() && s.g.config.Lanes == "auto" {
		wait += 100*time.Millisecond + 4*d.rtt // TCP may be about to take the bulk
	}
	return wait
}

// record notes how dialling addr went.
func (s *site) record(route link.Route, addr netip.AddrPort, err error) {
	if err == nil {
		s.g.mu.Lock()
		s.known[route] = addr
		s.g.mu.Unlock()
		ring(s.lanesChanged[route])
		ring(s.news[route])
	}
	s.note(route.String(), addr.String(), err)
}

func (s *site) note(route, address string, err error) {
	const most = 64
	if errors.Is(err, context.Canceled) {
		return
	}
	a := Attempt{Route: route, Address: address}
	if err != nil {
		a.Failure = explain(err)
	}
	s.g.mu.Lock()
	defer s.g.mu.Unlock()
	s.attempts = slices.DeleteFunc(s.attempts, func(b Attempt) bool { return b.Route == route && b.Address == address })
	s.attempts = append(s.attempts[max(len(s.attempts)-most, 0):], a)
}

// explain shortens a network error to its cause.
func explain(err error) string {
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return "cannot look up " + lookup.Name
	}
	if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() {
		return "no answer"
	}
	if call, ok := errors.AsType[*os.SyscallError](err); ok {
		return call.Err.Error()
	}
	return err.Error()
}
