package bridge

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/gompirun/gompi/bridge/internal/link"
	"github.com/gompirun/gompi/bridge/internal/record"
)

// anyFacet is whom the accepting end of a lane expects.
const anyFacet = -1

// identity is what a gateway says of itself, on a lane and on its card.
type identity struct {
	Version int      `json:"version"`
	Job     string   `json:"job"`
	Digest  [32]byte `json:"digest"`
	Facet   int      `json:"facet"`
	Run     string   `json:"run"` // random: it tells one start of a facet from the next
	Lanes   string   `json:"lanes"`
}

// After TLS, each end of a lane sends a hello, reads the other's, and does the same with a verdict.
type hello struct {
	identity
	// Peers holds the run of each facet that the sender is linked to.
	Peers map[int]string `json:"peers,omitempty"`
}

// A verdict without a Refusal accepts the lane. Refusals are worded for the other site's user.
type verdict struct {
	Refusal string `json:"refusal,omitempty"`
	// Expelled says that the receiver's run is over, as far as the sender is concerned.
	Expelled bool `json:"expelled,omitempty"`
}

// conflict says what keeps two gateways from ever working together.
func (own identity) conflict(other identity) error {
	switch {
	case other.Version != own.Version:
		return fmt.Errorf("it speaks protocol version %d and this gompirun speaks %d: run the same release at every site", other.Version, own.Version)
	case other.Job != own.Job:
		return fmt.Errorf("it has a different job file, for the job %q rather than %q: give every site the same file", other.Job, own.Job)
	case other.Digest != own.Digest:
		return errors.New("it has a different job file (the run, facets or ports differ): give every site the same file")
	case other.Lanes != own.Lanes && other.Lanes != "auto" && own.Lanes != "auto":
		return fmt.Errorf("it allows only %s lanes and this site only %s: use -lanes auto at one of them", other.Lanes, own.Lanes)
	}
	return nil
}

// refuse fails the meeting over a facet that it needs, and otherwise only tells the user. The caller holds g.mu.
func (g *Gateway) refuse(facet int, cause error) {
	s := g.site(facet)
	if s == nil {
		g.sayOnce("refused another site: %v", cause)
	} else if !s.Optional && s.peer == nil && g.meeting() {
		g.failMeeting(fmt.Errorf("cannot join facet %s: %w", s.Name, cause))
	} else {
		g.sayOnce("refused a site that came as facet %s: %v", s.Name, cause)
	}
}

// establish makes conn, whose TLS handshake is complete, a lane of the link to
// the facet at its other end. It aborts conn if that fails.
func (g *Gateway) establish(ctx context.Context, conn laneConn, route link.Route, expected int) (*site, error) {
	stop := context.AfterFunc(ctx, conn.Abort)
	began := time.Now()
	other, err := g.exchangeHellos(conn, route, expected)
	if !stop() {
		err = ctx.Err()
	}
	if err == nil {
		err = g.adopt(other, conn, route, time.Since(began))
	}
	if err != nil {
		conn.Abort()
		return nil, err
	}
	return g.sites[other.Facet], nil
}

func (g *Gateway) exchangeHellos(conn laneConn, route link.Route, expected int) (other hello, err error) {
	if err := record.Write(conn, g.hello()); err != nil {
		return other, err
	}
	if err := record.Read(conn, &other); err != nil {
		return other, err
	}
	conflict := g.self.conflict(other.identity)
	var own, theirs verdict
	if conflict == nil {
		own = g.vet(other, route, expected)
	}
	if err = record.Write(conn, own); err == nil {
		err = record.Read(conn, &theirs)
	}
	if conflict != nil || own.Refusal != "" {
		// Closing drops what is unsent, and the other end is owed the reason. It closes when it has it.
		if expected == anyFacet || theirs.Refusal == "" {
			lingerFor(conn, refusalLinger)
		}
	}

	g.mu.Lock()
	defer g.mu.Unlock()
	switch s := g.site(other.Facet); {
	case conflict != nil && other.Job == g.self.Job+checkSuffix:
		// The facet itself may come once its check is over.
		if s != nil {
			s.refusal = "it was running `gompirun check`, not the job"
		}
		return other, conflict
	case conflict != nil:
		// Another job may be at an address by chance, unless it is the one in the job file.
		if other.Job == g.self.Job {
			g.refuse(other.Facet, conflict)
		} else if expected == anyFacet {
			g.sayOnce("refused a site: %v", conflict)
		}
		return other, conflictError{conflict}
	case theirs.Expelled && s != nil && s.peer != nil && s.peer.run == other.Run:
		s.peer.link.Abort(errors.New(theirs.Refusal))
	case theirs.Expelled && s != nil:
		g.refuse(other.Facet, errors.New(theirs.Refusal))
	case theirs.Refusal != "" && s != nil && (expected == anyFacet || expected == other.Facet):
		s.refusal = theirs.Refusal
	}
	if theirs.Refusal != "" {
		return other, errors.New(theirs.Refusal)
	}
	if own.Refusal != "" {
		return other, errors.New("another facet, or another run of it, answers there")
	}
	return other, err
}

// conflictError wraps what identity.conflict returned.
type conflictError struct{ error }

const refusalLinger = 500 * time.Millisecond

// lingerFor waits until the other end closes conn, or for d.
func lingerFor(conn laneConn, d time.Duration) {
	defer time.AfterFunc(d, conn.Abort).Stop()
	_, _ = conn.Read(make([]byte, 1))
}

func (g *Gateway) hello() hello {
	g.mu.Lock()
	defer g.mu.Unlock()
	h := hello{identity: g.self, Peers: map[int]string{}}
	for s := range g.others {
		if s.peer != nil {
			h.Peers[s.index] = s.peer.run
		}
	}
	return h
}

func (g *Gateway) vet(other hello, route link.Route, expected int) verdict {
	g.mu.Lock()
	defer g.mu.Unlock()
	s, name := g.site(other.Facet), g.config.Facets[g.config.Self].Name
	if s == nil || expected != anyFacet && other.Facet != expected {
		return verdict{Refusal: "it was looking for another facet"}
	}
	if cause, dead := s.dead[other.Run]; dead && !g.leaving {
		return verdict{Refusal: fmt.Sprintf("facet %s has given this one up, saying: %s", name, cause), Expelled: true}
	}
	if p := s.peer; p != nil && p.run != other.Run {
		if stats := p.link.Stats(); stats.HungUp || stats.Silence > suspectAfter {
			p.link.Abort(errRestarted)
		}
		return verdict{Refusal: fmt.Sprintf("it is still linked to another run of facet %s", s.Name)}
	}
	s.lanes = other.Lanes
	switch run, linked := other.Peers[g.config.Self]; {
	case linked && run != g.self.Run:
		return verdict{Refusal: fmt.Sprintf("facet %s was started again", name)}
	case s.gone || s.peer == nil && (g.leaving || g.meetErr != nil):
		return verdict{Refusal: fmt.Sprintf("an earlier run of facet %s has yet to end", name)}
	case s.peer == nil && s.assigned == math.MaxUint16:
		return verdict{Refusal: fmt.Sprintf("a facet may join at most %d times", math.MaxUint16), Expelled: true}
	case !s.allows(route):
		return verdict{Refusal: fmt.Sprintf("it takes no %v lanes", route)}
	}
	return verdict{}
}

func (g *Gateway) adopt(other hello, conn laneConn, route link.Route, rtt time.Duration) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	s := g.sites[other.Facet]
	if _, dead := s.dead[other.Run]; s.peer == nil && !dead && !s.gone && !g.leaving {
		s.peer = newPeer(s, other.Run)
	}
	if s.peer == nil || s.peer.run != other.Run {
		return errors.New("the link has ended")
	}
	s.refusal = ""
	conn.prepare()
	s.peer.link.AddLane(conn, route, rtt)
	s.review()
	return nil
}
