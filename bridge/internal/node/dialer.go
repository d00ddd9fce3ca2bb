package node

import (
	"errors"
	"net/netip"
	"syscall"
	"time"

	"github.com/gompirun/gompi/bridge/internal/link"
	"github.com/gompirun/gompi/internal/limits"
)

const (
	shortestPause = 20 * time.Millisecond
	// The longest pause between attempts at a route: while no lane works, and while others do.
	urgentPause = time.Second
	calmPause   = 30 * time.Second
)

// A dialer finds lanes to one other site, through all its runs. It has a goroutine for each route, and one that punches.
type dialer struct {
	node *Node
	site int
	book addressBook
	// One of each for every route's goroutine, and a last for the puncher's.
	lanesChanged [link.Routes + 1]chan struct{}
	news         [link.Routes + 1]chan struct{}
	signals      chan signal
}

func newDialer(n *Node, site int) *dialer {
	d := &dialer{node: n, site: site, signals: make(chan signal, 8)}
	for i := range d.news {
		d.lanesChanged[i], d.news[i] = make(chan struct{}, 1), make(chan struct{}, 1)
	}
	return d
}

func (d *dialer) start() {
	c := &d.node.config
	for route := range link.Routes {
		if route != link.Tunnel && (!route.Relayed() || c.Relay != "") {
			d.node.running.Go(func() { d.keep(route) })
		}
	}
	if c.Relay != "" && !c.Loopback {
		d.node.running.Go(d.punch)
	}
}

// review has the dialer look at what its link lacks.
func (d *dialer) review() {
	for _, bell := range d.lanesChanged {
		ring(bell)
	}
}

// retry also has it try at once what failed before.
func (d *dialer) retry() {
	d.review()
	for _, bell := range d.news {
		ring(bell)
	}
}

// leads reports whether this node is the one of the pair to do what only one should.
func (d *dialer) leads() bool { return d.node.config.Self < d.site }

// card returns that of the run that the node is linked to or, failing that, of the newest.
func (d *dialer) card() *card {
	var newest *card
	p := d.node.roster.standing(d.site).peer
	for _, c := range d.book.allCards() {
		if p != nil && c.Run == p.run {
			return &c
		}
		if newest == nil || !d.node.roster.hasEnded(d.site, c.Run) {
			newest = &c
		}
	}
	return newest
}

// A demand is a link's state as one route's goroutine sees it.
type demand struct {
	have, need int
	linked     bool // some lane, of any route, works
	rtt        time.Duration
	known      netip.AddrPort // where the route's last lane led
}

func (d *dialer) demand(route link.Route) demand {
	s := d.node.roster.standing(d.site)
	if !s.wanted || !d.node.config.allows(route, s.lanes) {
		return demand{}
	}
	if s.peer == nil {
		return demand{need: 1}
	}
	stats := s.peer.link.Stats()
	want := demand{have: stats.Lanes[route], need: s.peer.link.Shortfall(route), rtt: stats.RTT, known: d.book.knownAddress(route)}
	want.linked = stats.Silence < suspectAfter && stats.Lanes != [link.Routes]int{}
	if route == link.RelayedQUIC && stats.Lanes[link.DirectQUIC] > 0 {
		want.need = 0
	}
	return want
}

// keep gives the link the lanes of one route that it asks for, for the node's life.
func (d *dialer) keep(route link.Route) {
	n, open := d.node, d.openDirect
	if route.Relayed() {
		open = d.openRelayed
	}
	for pause := shortestPause; n.ctx.Err() == nil; {
		want := d.demand(route)
		if want.need == 0 {
			pause = shortestPause
			n.sleep(time.Hour, d.lanesChanged[route])
			continue
		}
		if wait := d.holdOff(route, want); wait > 0 {
			if n.sleep(wait, nil) {
				want = d.demand(route)
			}
			if want.need == 0 {
				continue
			}
		}
		if open(route, want) {
			pause = shortestPause
			n.sleep(time.Millisecond, nil)
			continue
		}
		select {
		case <-n.ctx.Done():
		case <-d.news[route]:
			pause = shortestPause
		case <-time.After(pause):
			if pause = min(2*pause, calmPause); !want.linked {
				pause = min(pause, urgentPause)
			}
		}
	}
}

// holdOff is how long to leave a shortfall alone, since it may well go away.
func (d *dialer) holdOff(route link.Route, want demand) time.Duration {
	var wait time.Duration
	if want.have > 0 && !d.leads() {
		wait += 50*time.Millisecond + 4*want.rtt // the other end is probably dialling too
	}
	if want.have == 1 && route.QUIC() && d.node.config.Lanes == "auto" {
		wait += 100*time.Millisecond + 4*want.rtt // TCP may be about to take the bulk
	}
	return wait
}

// record notes how dialling addr went.
func (d *dialer) record(route link.Route, addr netip.AddrPort, err error) {
	if err == nil {
		d.book.remember(route, addr)
		ring(d.lanesChanged[route])
		ring(d.news[route])
	} else if errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE) {
		d.node.sayOnce("cannot connect to another site: %v", limits.Explain(errors.Unwrap(err)))
	}
	d.book.noteAttempt(route.String(), addr.String(), err)
}
