package bridge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/gompirun/gompi/bridge/internal/link"
	"github.com/gompirun/gompi/internal/control"
)

// The first byte of a message that gateways post on a link.
const (
	messageGreeting = 'g' // always the first
	messageMet      = 'm' // the sender's ranks may be running
	messageLost     = 'l' // from the first facet to an optional one: do not wait for this facet
	messageNotice   = 'n'
)

const (
	watchEvery = 100 * time.Millisecond
	// suspectAfter is the silence that is told to the user, and after which another run may take a facet's place.
	suspectAfter = 5 * time.Second
	// deliveryGrace is how long the news of a facet's leaving waits for its last data to reach the ranks.
	deliveryGrace = time.Second
)

type greeting struct {
	Hosts       []string `json:"hosts"`
	Incarnation int      `json:"incarnation,omitempty"`
	// Assigned is the incarnation that the first facet gives to an optional one.
	Assigned int `json:"assigned,omitempty"`
}

type lostFacet struct {
	Facet int      `json:"facet"`
	Hosts []string `json:"hosts"`
	Cause string   `json:"cause"`
}

// These ends of a peer are no loss while the job has not begun: its user may start it again.
var (
	errExited    = errors.New("its gompirun was killed or crashed")
	errRestarted = errors.New("its gompirun was started again")
)

// A peer is one run of another facet's gateway, and the link to it.
type peer struct {
	site   *site
	run    string
	link   *link.Link
	ctx    context.Context // ends with the link
	cancel context.CancelFunc
	known  chan struct{} // closed once facet is set

	// Guarded by Gateway.mu.
	facet      *control.Facet
	greeted    bool
	begun      bool // it has met, or sent a notice
	delivering int  // streams on their way to local ranks
}

// newPeer is called with g.mu held.
func newPeer(s *site, run string) *peer {
	g := s.g
	p := &peer{site: s, run: run, known: make(chan struct{})}
	p.ctx, p.cancel = context.WithCancel(g.ctx)
	p.link = link.New(link.Config{
		Window:       g.config.window(),
		MaxRate:      g.config.MaxRate,
		Local:        g.config.Loopback,
		Heartbeat:    min(2*time.Second, g.config.OutageLimit/4),
		Accept:       func(r *link.Reader) { g.ranks.deliver(p, r) },
		Message:      p.handle,
		Ended:        p.ended,
		LanesChanged: s.review,
	})
	g.running.Go(p.watch)
	// An optional facet shows itself only once it can run.
	if !g.config.Facets[g.config.Self].Optional || g.facets != nil {
		p.greet()
	}
	if g.facets != nil {
		p.link.Post([]byte{messageMet})
	}
	return p
}

func (p *peer) post(kind byte, v any) {
	body, _ := json.Marshal(v) // strings and numbers always encode
	p.link.Post(append([]byte{kind}, body...))
}

func (p *peer) greet() {
	if p.greeted {
		return
	}
	p.greeted = true
	s, g := p.site, p.site.g
	hello := greeting{Hosts: g.config.Hosts, Incarnation: g.incarnation}
	if g.config.Self == 0 && s.Optional {
		s.assigned++
		hello.Assigned = s.assigned
	}
	p.post(messageGreeting, hello)
	for other := range g.others {
		p.tellOfLoss(other)
	}
	for _, message := range s.unsent {
		p.link.Post(message)
	}
	s.unsent = nil
}

// tellOfLoss lets an optional facet join a job that has outlived a required one.
func (p *peer) tellOfLoss(lost *site) {
	if p.site.g.config.Self == 0 && p.site.Optional && lost.gone {
		p.post(messageLost, lostFacet{Facet: lost.index, Hosts: lost.hosts, Cause: lost.cause})
	}
}

func (p *peer) handle(message []byte) {
	g := p.site.g
	g.mu.Lock()
	defer g.mu.Unlock()
	var err error
	switch {
	case len(message) == 0 || (p.facet == nil) != (message[0] == messageGreeting):
		err = errors.New("a message is out of turn")
	case message[0] == messageGreeting:
		err = p.handleGreeting(message[1:])
	case message[0] == messageLost:
		err = g.handleLoss(message[1:])
	case message[0] == messageMet:
		p.begun = true
	case message[0] == messageNotice:
		p.begun = true
		p.site.emit(Event{Notice: message[1:]})
	}
	if err != nil {
		p.link.Abort(fmt.Errorf("its gateway broke the protocol: %w", err))
	}
}

func (p *peer) handleGreeting(body []byte) error {
	var hello greeting
	if err := json.Unmarshal(body, &hello); err != nil {
		return err
	}
	s, g := p.site, p.site.g
	p.facet = &control.Facet{Index: s.index, Incarnation: hello.Incarnation, Name: s.Name, Optional: s.Optional, Hosts: hello.Hosts}
	s.hosts, s.latest = hello.Hosts, hello.Incarnation
	close(p.known)
	if s.index == 0 && g.meeting() {
		g.incarnation = hello.Assigned
	}
	if s.Optional {
		joined := *p.facet
		s.emit(Event{Joined: &joined})
	}
	g.checkMet()
	g.broadcast()
	return nil
}

func (g *Gateway) handleLoss(body []byte) error {
	var lost lostFacet
	if err := json.Unmarshal(body, &lost); err != nil {
		return err
	}
	if s := g.site(lost.Facet); s != nil && !s.Optional && !s.gone && g.meeting() {
		s.hosts, s.gone, s.cause = lost.Hosts, true, lost.Cause
		g.held = append(g.held, Event{Facet: s.index, Lost: &control.FacetLost{Index: s.index, Cause: lost.Cause}})
		if s.peer != nil {
			s.peer.link.Abort(errors.New(lost.Cause))
		}
		g.checkMet()
	}
	return nil
}

func (s *site) emit(e Event) {
	e.Facet = s.index
	if s.Optional && s.g.facets == nil {
		s.g.held = append(s.g.held, e)
	} else {
		s.g.events.add(e)
	}
}

// broadcast wakes all who wait for a change in a peer. The caller holds g.mu.
func (g *Gateway) broadcast() {
	close(g.changed)
	g.changed = make(chan struct{})
}

// watch tells the user of outages, and ends the link when one has lasted too long.
func (p *peer) watch() {
	s, g := p.site, p.site.g
	defer p.link.Wait()
	defer p.link.Abort(link.ErrClosed)
	// A hang-up may be a proxy's, so a facet elsewhere gets a moment to come back.
	afterHangUp := suspectAfter
	if g.config.Loopback {
		afterHangUp = watchEvery
	}
	var outage time.Duration
	for g.sleep(watchEvery, p.ctx.Done()) && p.ctx.Err() == nil {
		switch stats := p.link.Stats(); {
		case stats.HungUp && stats.Silence > afterHangUp:
			p.link.Abort(errExited)
		case stats.Silence > g.config.OutageLimit:
			p.link.Abort(fmt.Errorf("it has been unreachable for %v: see that it is running and try `gompirun check`, or raise outage_limit", g.config.OutageLimit))
		case stats.Silence > suspectAfter:
			if outage == 0 {
				g.config.Logf("lost contact with facet %s; trying again for up to %v", s.Name, g.config.OutageLimit)
				ring(g.rediscover)
			}
			if outage < link.LaneTimeout+time.Second {
				s.announce()
			}
			outage = stats.Silence
		case outage > 0:
			g.config.Logf("the link to facet %s resumed after %v", s.Name, outage.Round(time.Second))
			outage = 0
		}
	}
}

func (p *peer) ended(cause error) {
	s, g := p.site, p.site.g
	_, left := errors.AsType[*link.GoodbyeError](cause)
	if left {
		p.awaitDelivery()
	}
	defer p.cancel()
	g.mu.Lock()
	defer g.mu.Unlock()
	s.past, s.peer = s.stats(), nil
	s.dead[p.run] = cause.Error()
	clear(s.known[:])
	s.announce()
	g.broadcast()

	early := !p.begun && g.meeting() && (left || errors.Is(cause, errExited) || errors.Is(cause, errRestarted))
	switch {
	case g.leaving || s.gone:
	case s.Optional && p.facet == nil:
	case s.Optional:
		s.emit(Event{Lost: &control.FacetLost{Index: s.index, Incarnation: p.facet.Incarnation, Cause: cause.Error()}})
	case early:
	default:
		s.gone, s.cause = true, cause.Error()
		g.failMeeting(fmt.Errorf("facet %s was lost before all had met: %w", s.Name, cause))
		s.emit(Event{Lost: &control.FacetLost{Index: s.index, Cause: s.cause}})
		for other := range g.others {
			if other.peer != nil {
				other.peer.tellOfLoss(s)
			}
		}
	}
}

func (p *peer) awaitDelivery() {
	g := p.site.g
	for began := time.Now(); time.Since(began) < deliveryGrace; {
		g.mu.Lock()
		done := p.delivering == 0 || g.leaving
		g.mu.Unlock()
		if done || !g.sleep(2*time.Millisecond, nil) {
			return
		}
	}
}
