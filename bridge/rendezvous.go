package bridge

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/gompirun/gompi/bridge/internal/nat"
	"github.com/gompirun/gompi/bridge/internal/relay"
)

const (
	rediscoverEvery = 10 * time.Second
	// strangerGrace is how long a site waits for its own job, after learning of one that differs only in its key.
	strangerGrace = 5 * time.Second
)

// rendezvous is the part of a Gateway that knows how the outside sees it.
type rendezvous struct {
	session  *relay.Session
	relayErr error
	nat      nat.Kind
	mapped   []netip.AddrPort
}

// A card tells the other gateways at the relay how to reach this one.
type card struct {
	identity
	Host   []netip.AddrPort `json:"host"`
	NAT    nat.Kind         `json:"nat,omitempty"`
	Mapped []netip.AddrPort `json:"mapped,omitempty"`
	// PublicTCP is set if TCP leaves the site from this address with its port unchanged.
	PublicTCP netip.Addr    `json:"public_tcp,omitzero"`
	RelayRTT  time.Duration `json:"relay_rtt"`

	seen time.Time
}

// ownCard is called with g.mu held, during a session.
func (g *Gateway) ownCard() *card {
	c := &card{identity: g.self, Host: g.hostAddresses(), NAT: g.nat, Mapped: g.mapped, RelayRTT: g.session.RTT}
	if seen := g.session.Observed; seen.Port() == g.session.Local.Port() {
		c.PublicTCP = seen.Addr()
	}
	return c
}

// card returns that of the run that the gateway is linked to or, failing that, of the newest. The caller holds g.mu.
func (s *site) card() *card {
	var newest *card
	for _, c := range s.cards {
		if s.peer != nil && c.Run == s.peer.run {
			return &c
		}
		if _, dead := s.dead[c.Run]; !dead || newest == nil {
			newest = &c
		}
	}
	return newest
}

func (g *Gateway) seal(v any) []byte {
	plain, _ := json.Marshal(v) // strings, numbers and addresses always encode
	return g.config.Key.Sealer().Seal(nil, nil, plain, []byte(g.self.Run))
}

func (g *Gateway) unseal(sealed []byte, run string, v any) bool {
	plain, err := g.config.Key.Sealer().Open(nil, nil, sealed, []byte(run))
	return err == nil && json.Unmarshal(plain, v) == nil
}

func (g *Gateway) publish() {
	g.publishing.Lock()
	defer g.publishing.Unlock()
	g.mu.Lock()
	session := g.session
	if session == nil {
		g.mu.Unlock()
		return
	}
	sealed := g.seal(g.ownCard())
	for s := range g.others {
		s.announce()
	}
	g.mu.Unlock()
	session.Send(relay.Message{Card: sealed})
}

// discover keeps the gateway's public addresses fresh, and their NAT mappings open.
func (g *Gateway) discover() {
	servers := slices.Clone(g.config.STUN)
	if g.config.Relay != "" {
		servers = append(servers, g.config.Relay)
	}
	if len(servers) == 0 || g.config.Loopback {
		close(g.discovered)
		return
	}
	for first := true; ; first = false {
		kind, mapped := g.udp.Discover(g.ctx, g.resolve(servers))
		g.mu.Lock()
		changed := kind != g.nat || !slices.Equal(mapped, g.mapped)
		g.nat, g.mapped = kind, mapped
		g.mu.Unlock()
		if first {
			close(g.discovered)
		}
		if changed {
			g.publish()
		}
		if !g.sleep(rediscoverEvery, g.rediscover) {
			return
		}
	}
}

func (g *Gateway) resolve(servers []string) []netip.AddrPort {
	ctx, cancel := context.WithTimeout(g.ctx, laneTimeout)
	defer cancel()
	var all []netip.AddrPort
	for _, server := range servers {
		addrs, err := nat.Resolve(ctx, server)
		if err != nil && server != g.config.Relay {
			g.mu.Lock()
			g.sayOnce("STUN server %s: %s", server, explain(err))
			g.mu.Unlock()
		}
		all = union(all, addrs)
	}
	return all[:min(len(all), maxAddresses)]
}

// keepSession stays at the relay for the gateway's life.
func (g *Gateway) keepSession() {
	c := &g.config
	identity := c.Key.RelayIdentity()
	join := relay.Join{ID: g.self.Run, Facet: c.Self, Job: sha256.Sum256(append(c.JobDigest[:], c.JobName...))}
	for pause := shortestPause; ; pause = min(2*pause, urgentPause) {
		session, err := relay.Dial(g.ctx, c.Relay, c.RelayToken, identity, join)
		if err == nil {
			err = g.attend(session)
		}
		g.mu.Lock()
		g.session, g.relayErr = nil, err
		for s := range g.others {
			s.cards = nil
		}
		if _, refused := errors.AsType[*relay.RefusedError](err); refused {
			err = fmt.Errorf("the relay %s refused this site: %w", c.Relay, err)
			if !g.meeting() && g.meetErr == nil {
				g.sayOnce("%v", err)
			}
			g.failMeeting(err)
		}
		g.mu.Unlock()
		if !g.sleep(pause, nil) {
			return
		}
	}
}

func (g *Gateway) attend(session *relay.Session) error {
	defer session.Close()
	defer context.AfterFunc(g.ctx, session.Interrupt)()
	g.mu.Lock()
	returning := g.relayErr != nil
	g.session, g.relayErr = session, nil
	g.mu.Unlock()
	if returning {
		ring(g.rediscover)
	}
	g.publish()
	for {
		message, err := session.Receive()
		if err != nil {
			return err
		}
		g.handleRelayed(session, message)
	}
}

func (g *Gateway) handleRelayed(session *relay.Session, m relay.Message) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if m.Card != nil {
		g.handleCard(m)
		return
	}
	if m.Stranger != nil {
		g.handleStranger(*m.Stranger)
		return
	}
	fromSender := func(c card) bool { return c.Run == m.Peer }
	for s := range g.others {
		if !slices.ContainsFunc(s.cards, fromSender) {
			continue
		}
		var sig signal
		switch {
		case m.Left:
			s.cards = slices.DeleteFunc(s.cards, fromSender)
			if m.HungUp && s.peer != nil && s.peer.run == m.Peer {
				s.peer.link.NoteHangUp()
			}
			s.announce()
		case m.Ticket != nil:
			g.running.Go(func() { s.useTicket(session, m.Pair, *m.Ticket) })
		case g.unseal(m.Signal, m.Peer, &sig) && len(s.signals) < cap(s.signals):
			sig.from = m.Peer
			s.signals <- sig
		}
	}
}

func (g *Gateway) handleCard(m relay.Message) {
	c := card{seen: time.Now()}
	if !g.unseal(m.Card, m.Peer, &c) || c.Run != m.Peer {
		return
	}
	// One key may serve several jobs at once.
	if c.Job != g.self.Job {
		if g.meeting() {
			g.sayOnce("a site with this key is at the relay for the job %q, not %q: if it is one of ours, give every site the same job file", c.Job, g.self.Job)
		}
		return
	}
	if err := g.self.conflict(c.identity); err != nil {
		// The other site is owed this one's card, which must be at the relay before this gateway leaves.
		g.running.Go(func() {
			if g.sleep(refusalLinger, nil) {
				g.mu.Lock()
				defer g.mu.Unlock()
				g.refuse(c.Facet, err)
			}
		})
		return
	}
	s := g.site(c.Facet)
	if s == nil {
		return
	}
	if i := slices.IndexFunc(s.cards, func(old card) bool { return old.Run == c.Run }); i >= 0 {
		c.seen = s.cards[i].seen
		s.cards[i] = c
	} else {
		s.cards = append(s.cards, c)
	}
	s.lanes, s.lastHost = s.card().Lanes, s.card().Host
	s.announce()
}

// handleStranger ends the wait only of the site that came second, so that nobody can end a job that is waiting in good faith.
func (g *Gateway) handleStranger(stranger relay.Stranger) {
	s := g.site(stranger.Facet)
	if s == nil || !g.meeting() || s.peer != nil || s.card() != nil {
		return
	}
	g.sayOnce("a site is at the relay as facet %s, but %v", s.Name, errWrongKey)
	if !stranger.Awaited || s.Optional {
		return
	}
	g.running.Go(func() {
		if !g.sleep(strangerGrace, g.met) {
			return
		}
		g.mu.Lock()
		defer g.mu.Unlock()
		for other := range g.others {
			if other.peer != nil || other.card() != nil {
				return
			}
		}
		g.failMeeting(fmt.Errorf("cannot join facet %s: %w (or, if that is a separate run, give this one another `name`)", s.Name, errWrongKey))
	})
}
