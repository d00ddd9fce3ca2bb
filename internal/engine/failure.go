package engine

import (
	"slices"

	"github.com/gompirun/gompi/internal/wire"
)

// Failure returns the *PeerError of a rank that is known dead, or nil.
func (e *Engine) Failure(a wire.Addr) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if p := e.peers[a]; p != nil {
		return p.failure
	}
	return nil
}

// Failures returns a channel that is closed at the next death.
func (e *Engine) Failures() <-chan struct{} {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.newDead
}

// FailRank declares a rank dead, and fails the calls that involve it.
func (e *Engine) FailRank(a wire.Addr, cause string) {
	e.mu.Lock()
	defer e.leave()
	e.bury([]*Peer{e.peer(a)}, cause)
}

// FailFacet declares dead every rank of the facet whose rank 0 is first.
func (e *Engine) FailFacet(first wire.Addr, cause string) {
	e.mu.Lock()
	defer e.leave()
	facet := e.facets[first]
	peers := make([]*Peer, len(facet.Hosts))
	for rank := range peers {
		peers[rank] = e.peer(facet.Addr(rank))
	}
	e.bury(peers, cause)
}

func (e *Engine) bury(peers []*Peer, cause string) {
	peers = slices.DeleteFunc(peers, func(p *Peer) bool { return p.failure != nil })
	if len(peers) == 0 || e.leaving == closed {
		return
	}
	for _, p := range peers {
		e.readRest(p)
		e.disconnect(p)
		death := &PeerError{Peer: p, Cause: cause}
		p.failure = death
		e.dead = append(e.dead, death)
		for _, c := range e.contexts {
			c.noteDeath(death)
		}
	}
	e.failRequests()
	e.checkLeaving()
	close(e.newDead)
	e.newDead = make(chan struct{})
}

// readRest reads what a departed rank sent before it went. The bound is for one that is not dead after all.
func (e *Engine) readRest(p *Peer) {
	if e.network.PollSockets != nil {
		e.network.PollSockets()
	}
	for range 1 << 16 {
		if !e.read(p) {
			return
		}
	}
}

// sendError returns why no message can go to a rank, or nil.
func (e *Engine) sendError(c *Context, channel Channel, to *Peer) error {
	switch {
	case e.stopped != nil:
		return e.stopped
	case to.failure != nil:
		return to.failure
	}
	return c.channelError(channel)
}

func (c *Context) channelError(channel Channel) error {
	switch {
	case c.deadMember != nil && channel == Collective:
		return c.deadMember
	case c.revoked != nil && channel != Recovery:
		return c.revoked
	}
	return nil
}

// breakdown returns the death, revocation or end of the world that stops r, or nil.
func (e *Engine) breakdown(r *request) error {
	switch {
	case e.stopped != nil && (e.leaving != draining || r.phase == posted || r.phase == probing):
		return e.stopped
	case r.peer != nil && r.peer.failure != nil:
		return r.peer.failure
	}
	if err := r.context.channelError(r.channel); err != nil {
		return err
	}
	if r.peer == nil && r.context.unacknowledged != nil && r.channel == PointToPoint && !r.idle {
		return r.context.unacknowledged
	}
	return nil
}

// doom returns why r can never finish, or nil. A rank that has said goodbye sends
// nothing more, but answers sends itself for as long as it is connected.
func (e *Engine) doom(r *request) error {
	if err := e.breakdown(r); err != nil {
		return err
	}
	if p := r.peer; p != nil && p.heardGoodbye && (p.broken || r.phase == posted || r.phase == probing) {
		return finalizedError(p)
	}
	return nil
}

// fail finishes r, wherever it is, so that its buffer is no longer touched.
func (e *Engine) fail(r *request, err error) {
	switch r.phase {
	case done:
		return
	case external:
	case queued:
		r.peer.out.queue.remove(r)
	case sending:
		e.stopSending(r)
	case posted:
		e.unpost(r)
	case probing:
		r.context.removeProbe(r)
	case receiving:
		e.stopReceiving(r)
	}
	e.finish(r, err)
}

// failRequests fails every request that is doomed.
func (e *Engine) failRequests() {
	for _, r := range e.pending() {
		if r.phase == done {
			continue
		}
		if err := e.doom(r); err != nil {
			e.fail(r, err)
		}
	}
}

// pending lists each unfinished transfer once.
func (e *Engine) pending() []*request {
	var all []*request
	for _, c := range e.contexts {
		all = append(all, c.probes...)
		for i := range c.channels {
			for entry := c.channels[i].posted.First(); entry != nil; entry = entry.Next() {
				all = append(all, entry.Value)
			}
		}
	}
	for _, p := range e.peers {
		for r := p.out.queue.head; r != nil; r = r.next {
			all = append(all, r)
		}
		for _, r := range p.out.unanswered {
			all = append(all, r)
		}
		for _, r := range p.in.accepted {
			all = append(all, r)
		}
		for _, r := range []*request{p.out.frame.request, p.in.request} {
			if r != nil && r.id == 0 {
				all = append(all, r)
			}
		}
	}
	return all
}
