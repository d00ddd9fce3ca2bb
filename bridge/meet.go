package bridge

import (
	"context"
	"fmt"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/gompirun/gompi/internal/control"
)

// Meet waits for all required facets, and describes the job's facets in order.
func (g *Gateway) Meet(ctx context.Context) ([]control.Facet, error) {
	select {
	case <-g.met:
		return slices.Clone(g.facets), g.meetErr
	case <-ctx.Done():
		return nil, fmt.Errorf("gave up waiting for %s: %w", g.awaited(), context.Cause(ctx))
	}
}

// meeting reports whether Meet has yet to succeed or fail. The caller holds g.mu.
func (g *Gateway) meeting() bool { return g.facets == nil && g.meetErr == nil }

func (g *Gateway) failMeeting(err error) {
	if g.meeting() {
		g.meetErr = err
		close(g.met)
	}
}

// checkMet ends the meeting if every required facet has introduced itself. The caller holds g.mu.
func (g *Gateway) checkMet() {
	if !g.meeting() || len(g.missing()) > 0 {
		return
	}
	for i, f := range g.config.Facets {
		facet := control.Facet{Index: i, Name: f.Name, Optional: f.Optional}
		if i == g.config.Self {
			facet.Hosts, facet.Incarnation = g.config.Hosts, g.incarnation
		} else if !f.Optional {
			facet.Hosts = g.sites[i].hosts
		}
		g.facets = append(g.facets, facet)
	}
	for s := range g.others {
		if s.peer != nil {
			s.peer.greet()
			s.peer.link.Post([]byte{messageMet})
		}
	}
	g.ranks.serve(g.facets[g.config.Self])
	g.events.add(g.held...)
	g.held = nil
	close(g.met)
}

func (g *Gateway) missing() []*site {
	var missing []*site
	for s := range g.others {
		if !s.Optional && !s.gone && (s.peer == nil || s.peer.facet == nil) {
			missing = append(missing, s)
		}
	}
	return missing
}

func (g *Gateway) awaited() string {
	g.mu.Lock()
	defer g.mu.Unlock()
	var parts []string
	for _, s := range g.missing() {
		parts = append(parts, fmt.Sprintf("facet %s (%s)", s.Name, s.whereabouts()))
	}
	return strings.Join(parts, " and ")
}

// reportWaiting says for whom the gateway waits: soon, whenever that changes, and now and then.
func (g *Gateway) reportWaiting() {
	const remindEvery = time.Minute
	patience := time.Second
	if g.config.Loopback {
		patience = 10 * time.Second
	}
	var last string
	var lastAt time.Time
	for g.sleep(patience, g.met) {
		select {
		case <-g.met:
			if last != "" && g.meetErr == nil {
				g.config.Logf("all facets have met")
			}
			return
		default:
		}
		if awaited := g.awaited(); awaited != "" && (awaited != last || time.Since(lastAt) > remindEvery) {
			g.config.Logf("waiting for %s", awaited)
			last, lastAt = awaited, time.Now()
		}
		patience = 2 * time.Second
	}
}

// whereabouts says why the facet has not been met. The caller holds g.mu.
func (s *site) whereabouts() string {
	c := &s.g.config
	switch {
	case s.peer != nil:
		return "connected, but not ready"
	case s.refusal != "":
		return s.refusal
	case s.card() != nil:
		return "it is at the relay; looking for a path"
	case c.Relay != "" && s.g.relayErr != nil:
		return fmt.Sprintf("cannot reach the relay %s: %s", c.Relay, explain(s.g.relayErr))
	case c.Relay != "":
		return "it has not come to the relay " + c.Relay
	case s.Listen != "":
		return s.listenTrouble()
	case c.Facets[c.Self].Listen != "":
		return "it has not dialled " + c.Facets[c.Self].Listen
	case len(s.introduced) > 0:
		return fmt.Sprintf("no answer at %v; if a NAT or firewall is in the way, add `relay` or `listen` to the job file", s.introduced)
	}
	return "its address is not known yet"
}

// listenTrouble is called with g.mu held.
func (s *site) listenTrouble() string {
	host, _, _ := splitListen(s.Listen) // complete has checked it
	if host == "" || net.ParseIP(host).IsUnspecified() {
		return fmt.Sprintf("its listen is %s, which names no host: make it the address that other sites dial", s.Listen)
	}
	if s.lookupErr != nil {
		return explain(s.lookupErr)
	}
	return "no answer at " + s.Listen
}
