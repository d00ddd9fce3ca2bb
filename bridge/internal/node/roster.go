package node

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"sync"
	"time"

	"github.com/gompirun/gompi/bridge/internal/link"
	"github.com/gompirun/gompi/internal/mesh"
)

// owner is what a roster needs of the rest of its node. Only accept may use the roster.
type owner interface {
	lanesChanged(site int)
	retry(site int)
	outageBegan()
	linkEnded(site int)
	accept(p *peer, label []byte, stream *link.Reader)
}

// A roster knows which run of each site is linked to this one, and which sites are lost.
type roster struct {
	*common
	run    string // this node's
	owner  owner
	events *eventQueue
	met    chan struct{} // closed once members or meetErr is set

	mu          sync.Mutex
	sites       []siteState
	members     []mesh.Member
	meetErr     error
	incarnation int
	held        []mesh.Event  // of optional sites, until the meeting
	changed     chan struct{} // closed and replaced when a peer greets or ends
	leaving     bool
}

// siteState is what a roster knows of another site, through all its runs.
type siteState struct {
	peer      *peer
	endedRuns map[string]error
	lost      error // why a required site cannot come back
	latest    mesh.Member
	assigned  int      // incarnations given out, at the first site
	unsent    [][]byte // notices for its first run
	past      mesh.LinkStats
	lanes     string // its setting
	refusal   string // why it last refused a lane
}

func newRoster(c *common, run string, o owner) *roster {
	r := &roster{
		common: c, run: run, owner: o, events: newEventQueue(),
		met: make(chan struct{}), changed: make(chan struct{}), sites: make([]siteState, len(c.config.Sites)),
	}
	for site := range r.sites {
		r.sites[site] = siteState{endedRuns: map[string]error{}, latest: mesh.Member{Site: site}}
	}
	return r
}

func (r *roster) start() {
	r.running.Go(func() { r.events.deliver(r.ctx) })
	r.mu.Lock()
	defer r.mu.Unlock()
	r.checkMet()
}

// A standing is a site's state at one moment.
type standing struct {
	peer    *peer
	greeted bool // the peer has introduced itself
	lost    bool
	// wanted says that lanes to the site are of use.
	wanted         bool
	lanes, refusal string
}

func (r *roster) standing(site int) standing {
	r.mu.Lock()
	defer r.mu.Unlock()
	s := &r.sites[site]
	return standing{
		peer: s.peer, greeted: s.introduced(), lost: s.lost != nil, lanes: s.lanes, refusal: s.refusal,
		wanted: s.lost == nil && (s.peer != nil || !r.leaving && r.meetErr == nil),
	}
}

func (s *siteState) introduced() bool { return s.peer != nil && s.peer.member != nil }

func (r *roster) hasEnded(site int, run string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.sites[site].endedRuns[run] != nil
}

func (r *roster) noteRefusal(site int, refusal string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.sites[site].refusal = refusal
}

func (r *roster) noteLanes(site int, lanes string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.sites[site].lanes = lanes
}

// linkedRuns returns the run of each site that this one is linked to.
func (r *roster) linkedRuns() map[int]string {
	r.mu.Lock()
	defer r.mu.Unlock()
	runs := map[int]string{}
	for site, s := range r.sites {
		if s.peer != nil {
			runs[site] = s.peer.run
		}
	}
	return runs
}

// vet judges a lane from another site.
func (r *roster) vet(other hello, route link.Route) verdict {
	r.mu.Lock()
	defer r.mu.Unlock()
	c, s := &r.config, &r.sites[other.Site]
	self := c.title(c.Self)
	if cause := s.endedRuns[other.Run]; cause != nil && !r.leaving {
		return verdict{Refusal: fmt.Sprintf("%s has given this one up, saying: %v", self, cause), Expelled: true}
	}
	if p := s.peer; p != nil && p.run != other.Run {
		if stats := p.link.Stats(); stats.HungUp || stats.Silence > suspectAfter {
			p.link.Abort(exitError("its " + c.Words.Program + " was started again"))
		}
		return verdict{Refusal: "it is still linked to another run of " + c.title(other.Site)}
	}
	s.lanes = other.Lanes
	switch run, linked := other.Peers[c.Self]; {
	case linked && run != r.run:
		return verdict{Refusal: self + " was started again"}
	case s.lost != nil || s.peer == nil && (r.leaving || r.meetErr != nil):
		return verdict{Refusal: "an earlier run of " + self + " has yet to end"}
	case s.peer == nil && s.assigned == math.MaxUint16:
		return verdict{Refusal: fmt.Sprintf("a %s may join at most %d times", c.Words.Site, math.MaxUint16), Expelled: true}
	case !c.allows(route, s.lanes):
		return verdict{Refusal: fmt.Sprintf("it takes no %v lanes", route)}
	}
	return verdict{}
}

// addLane gives a lane that both ends have accepted to its peer, which may be new.
func (r *roster) addLane(other identity, lane link.Conn, route link.Route, rtt time.Duration) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	s := &r.sites[other.Site]
	if s.peer == nil && s.endedRuns[other.Run] == nil && s.lost == nil && !r.leaving {
		s.peer = newPeer(r, other.Site, other.Run)
		// An optional site shows itself only once it can run.
		if !r.config.Sites[r.config.Self].Optional || r.members != nil {
			r.greet(s.peer)
		}
		if r.members != nil {
			s.peer.link.Post([]byte{messageMet})
		}
	}
	if s.peer == nil || s.peer.run != other.Run {
		return errors.New("the link has ended")
	}
	s.refusal = ""
	s.peer.link.AddLane(lane, route, rtt)
	r.owner.lanesChanged(other.Site)
	return nil
}

// removePeer records the end of p's link, and decides whether that is the loss of its site.
func (r *roster) removePeer(p *peer, cause error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	s, optional := &r.sites[p.site], r.config.Sites[p.site].Optional
	s.past, s.peer = s.stats(), nil
	s.past.SendRate, s.past.ReceiveRate = 0, 0
	s.endedRuns[p.run] = cause
	r.owner.linkEnded(p.site)
	r.broadcast()

	_, left := errors.AsType[*link.GoodbyeError](cause)
	_, exited := errors.AsType[exitError](cause)
	switch {
	case r.leaving || s.lost != nil:
	case optional && p.member != nil:
		r.emit(mesh.Event{Member: *p.member, Lost: cause})
	case optional:
	case (left || exited) && !p.begun && r.isMeeting(): // its user may start it again
	default:
		s.lost = cause
		r.failMeeting(fmt.Errorf("%s was lost before all had met: %w", r.config.title(p.site), cause))
		r.emit(mesh.Event{Member: s.latest, Lost: cause})
		for _, other := range r.sites {
			if other.peer != nil {
				r.tellOfLoss(other.peer, p.site)
			}
		}
	}
}

func (r *roster) emit(e mesh.Event) {
	if r.config.Sites[e.Site].Optional && r.members == nil {
		r.held = append(r.held, e)
	} else {
		r.events.add(e)
	}
}

func (r *roster) broadcast() {
	close(r.changed)
	r.changed = make(chan struct{})
}

func (r *roster) post(site int, message []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if s := &r.sites[site]; s.peer != nil && s.peer.greeted {
		s.peer.link.Post(message)
	} else if !r.config.Sites[site].Optional && s.lost == nil {
		s.unsent = append(s.unsent, message)
	}
}

// awaitPeer waits until a site is linked, and fails once it cannot be.
func (r *roster) awaitPeer(ctx context.Context, site int) (*peer, error) {
	for {
		r.mu.Lock()
		s, changed, leaving, meetErr := r.sites[site], r.changed, r.leaving, r.meetErr
		linked := s.introduced()
		r.mu.Unlock()
		switch {
		case leaving:
			return nil, net.ErrClosed
		case s.lost != nil:
			return nil, s.lost
		case linked:
			return s.peer, nil
		case meetErr != nil:
			return nil, meetErr
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

// incarnationOf returns the peer that is one incarnation of a site.
func (r *roster) incarnationOf(site, incarnation int) (*peer, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch s := &r.sites[site]; {
	case s.introduced() && s.latest.Incarnation == incarnation:
		return s.peer, nil
	case r.config.Sites[site].Optional && incarnation > s.latest.Incarnation && !r.leaving:
		return nil, mesh.ErrNotYet
	}
	return nil, fmt.Errorf("%s has gone", r.config.title(site))
}

func (r *roster) stats(site int) mesh.LinkStats {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.sites[site].stats()
}

func (s *siteState) stats() mesh.LinkStats {
	total := s.past
	total.Site = s.latest.Site
	if s.peer != nil {
		now := s.peer.link.Stats()
		total.Sent += now.Sent
		total.Received += now.Received
		total.Relayed += now.Relayed
		total.SendRate, total.ReceiveRate = 8*now.SendRate, 8*now.ReceiveRate
		total.Path, total.RTT, total.Silence = now.Path, now.RTT, now.Silence
	}
	return total
}

// leave admits no more peers, and returns those that there are.
func (r *roster) leave() []*peer {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.leaving = true
	r.failMeeting(errors.New("the node closed before the sites had met"))
	r.broadcast()
	var peers []*peer
	for _, s := range r.sites {
		if s.peer != nil {
			peers = append(peers, s.peer)
		}
	}
	return peers
}
