package node

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/gompirun/gompi/bridge/internal/nat"
	"github.com/gompirun/gompi/bridge/internal/relay"
)

const (
	rediscoverEvery = 10 * time.Second
	// strangerGrace is how long a site waits for its own job, after learning of one that differs only in its key.
	strangerGrace = 5 * time.Second
)

// A rendezvous keeps a node at the relay, and knows how the outside sees it.
type rendezvous struct {
	node       *Node
	discovered chan struct{} // closed once STUN has had its first chance
	rediscover chan struct{}
	publishing sync.Mutex // keeps an older card from overtaking a newer

	mu      sync.Mutex
	outside outside
}

type outside struct {
	session  *relay.Session
	relayErr error
	nat      nat.Kind
	mapped   []netip.AddrPort
}

// A card tells the other nodes at the relay how to reach this one.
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

func newRendezvous(n *Node) *rendezvous {
	return &rendezvous{node: n, discovered: make(chan struct{}), rediscover: make(chan struct{}, 1)}
}

func (r *rendezvous) start() {
	r.node.running.Go(r.discover)
	if r.node.config.Relay != "" {
		r.node.running.Go(r.keepSession)
	}
}

func (r *rendezvous) view() outside {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.outside
}

// setSession reports whether the session before had failed.
func (r *rendezvous) setSession(session *relay.Session, err error) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	failed := r.outside.relayErr != nil
	r.outside.session, r.outside.relayErr = session, err
	return failed
}

// ownCard returns nothing between sessions.
func (r *rendezvous) ownCard() (*relay.Session, *card) {
	o := r.view()
	if o.session == nil {
		return nil, nil
	}
	c := &card{identity: r.node.self, Host: r.node.sockets.hostAddresses(), NAT: o.nat, Mapped: o.mapped, RelayRTT: o.session.RTT}
	if seen := o.session.Observed; seen.Port() == o.session.Local.Port() {
		c.PublicTCP = seen.Addr()
	}
	return o.session, c
}

func (n *Node) seal(v any) []byte {
	plain, _ := json.Marshal(v) // strings, numbers and addresses always encode
	return n.key.Sealer().Seal(nil, nil, plain, []byte(n.self.Run))
}

func (n *Node) unseal(sealed []byte, run string, v any) bool {
	plain, err := n.key.Sealer().Open(nil, nil, sealed, []byte(run))
	return err == nil && json.Unmarshal(plain, v) == nil
}

func (r *rendezvous) publish() {
	r.publishing.Lock()
	defer r.publishing.Unlock()
	if session, own := r.ownCard(); session != nil {
		for site := range r.node.config.others {
			r.node.retry(site)
		}
		session.Send(relay.Message{Card: r.node.seal(own)})
	}
}

// discover keeps the node's public addresses fresh, and their NAT mappings open.
func (r *rendezvous) discover() {
	n := r.node
	servers := slices.Clone(n.config.STUN)
	if n.config.Relay != "" {
		servers = append(servers, n.config.Relay)
	}
	if len(servers) == 0 || n.config.Loopback {
		close(r.discovered)
		return
	}
	for first := true; first || n.sleep(rediscoverEvery, r.rediscover); first = false {
		kind, mapped := n.sockets.udp.Discover(n.ctx, r.resolve(servers))
		r.mu.Lock()
		changed := kind != r.outside.nat || !slices.Equal(mapped, r.outside.mapped)
		r.outside.nat, r.outside.mapped = kind, mapped
		r.mu.Unlock()
		if first {
			close(r.discovered)
		}
		if changed {
			r.publish()
		}
	}
}

func (r *rendezvous) resolve(servers []string) []netip.AddrPort {
	ctx, cancel := context.WithTimeout(r.node.ctx, laneTimeout)
	defer cancel()
	var all []netip.AddrPort
	for _, server := range servers {
		addrs, err := nat.Resolve(ctx, server)
		if err != nil && server != r.node.config.Relay {
			r.node.sayOnce("STUN server %s: %s", server, explain(err))
		}
		all = union(all, addrs)
	}
	return all[:min(len(all), maxAddresses)]
}

// keepSession stays at the relay for the node's life.
func (r *rendezvous) keepSession() {
	n, c := r.node, &r.node.config
	identity := n.key.RelayIdentity()
	join := relay.Join{ID: n.self.Run, Facet: c.Self, Job: sha256.Sum256(append(c.Digest[:], c.Job...))}
	for pause := shortestPause; ; pause = min(2*pause, urgentPause) {
		session, err := relay.Dial(n.ctx, c.Relay, c.RelayToken, identity, join)
		if err == nil {
			err = r.attend(session)
		}
		r.setSession(nil, err)
		for site := range c.others {
			n.dialers[site].book.removeCards(func(card) bool { return true })
		}
		if _, refused := errors.AsType[*relay.RefusedError](err); refused {
			err = fmt.Errorf("the relay %s refused this site: %w", c.Relay, err)
			if n.roster.giveUp(err); n.roster.failure() == nil {
				n.sayOnce("%v", err)
			}
		}
		if !n.sleep(pause, nil) {
			return
		}
	}
}

func (r *rendezvous) attend(session *relay.Session) error {
	defer session.Close()
	defer context.AfterFunc(r.node.ctx, session.Interrupt)()
	if returning := r.setSession(session, nil); returning {
		ring(r.rediscover)
	}
	r.publish()
	for {
		switch m, err := session.Receive(); {
		case err != nil:
			return err
		case m.Card != nil:
			r.handleCard(m)
		case m.Stranger != nil:
			r.handleStranger(*m.Stranger)
		case m.Peer != "":
			for site := range r.node.config.others {
				r.node.dialers[site].handleRelayed(session, m)
			}
		}
	}
}

func (r *rendezvous) handleCard(m relay.Message) {
	n, c := r.node, card{seen: time.Now()}
	if !n.unseal(m.Card, m.Peer, &c) || c.Run != m.Peer {
		return
	}
	switch conflict := n.conflict(c.identity); {
	case c.Job != n.self.Job: // one key may serve several jobs at once
		if n.roster.isMeeting() {
			n.sayOnce("a site with this key is at the relay for the job %q, not %q: if it is one of ours, give every site the same %s", c.Job, n.self.Job, n.config.Words.Settings)
		}
	case conflict != nil:
		// The other site is owed this one's card, which must be at the relay before this node leaves.
		n.running.Go(func() {
			if n.sleep(refusalLinger, nil) {
				n.roster.refuse(c.Site, conflict)
			}
		})
	case n.config.isOther(c.Site):
		d := n.dialers[c.Site]
		d.book.addCard(c)
		n.roster.noteLanes(c.Site, d.card().Lanes)
		d.candidates() // so that they are remembered if the card goes
		d.retry()
	}
}

// handleStranger ends the wait only of the site that came second, so that nobody can end a job that is waiting in good faith.
func (r *rendezvous) handleStranger(stranger relay.Stranger) {
	n, c, site := r.node, &r.node.config, stranger.Facet
	seen := func(site int) bool { return n.roster.standing(site).peer != nil || n.dialers[site].card() != nil }
	if !c.isOther(site) || !n.roster.isMeeting() || seen(site) {
		return
	}
	n.sayOnce("a site is at the relay as %s, but %v", c.title(site), c.wrongKey())
	if !stranger.Awaited || c.Sites[site].Optional {
		return
	}
	n.running.Go(func() {
		if n.sleep(strangerGrace, n.roster.met) && !slices.ContainsFunc(slices.Collect(c.others), seen) {
			n.roster.giveUp(fmt.Errorf("cannot join %s: %w (or, if that is a separate run, give this one another `name`)", c.title(site), c.wrongKey()))
		}
	})
}
