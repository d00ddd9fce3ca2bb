package engine

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/gompirun/gompi/internal/transport"
	"github.com/gompirun/gompi/internal/wire"
)

// Peer is another rank, or this one.
type Peer struct {
	addr   wire.Addr
	name   string
	route  transport.Transport
	traits transport.Traits

	in  inbox
	out outbox

	failure   error       // set once it is known dead
	broken    bool        // its streams are closed for good
	suspicion *time.Timer // turns broken into failure

	saidGoodbye, heardGoodbye, heardFarewell bool
}

// Addr returns the rank's address.
func (p *Peer) Addr() wire.Addr { return p.addr }

func (p *Peer) String() string { return p.name }

// Peer returns the handle for a rank. Nothing connects until the first message.
func (e *Engine) Peer(a wire.Addr) *Peer {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.peer(a)
}

func (e *Engine) peer(a wire.Addr) *Peer {
	if p := e.peers[a]; p != nil {
		return p
	}
	p := &Peer{addr: a, name: e.describe(a), route: e.network.Route(a)}
	p.traits = p.route.Traits()
	if limit := e.config.EagerLimit; limit != nil {
		p.traits.EagerLimit = min(*limit, p.traits.Window/2)
		if *limit == 0 {
			p.traits.Window = 0 // even an empty message then waits for its match
		}
	}
	p.in.envelope.from, p.out.credit = p, p.traits.Window
	e.peers[a] = p
	return p
}

func (e *Engine) describe(a wire.Addr) string {
	first := wire.Addr{Facet: a.Facet, Incarnation: a.Incarnation}
	if facet, ok := e.facets[first]; ok {
		return facet.Describe(int(a.Rank))
	}
	first.Incarnation = 0 // its first message can overtake the news that it joined
	if facet, ok := e.facets[first]; ok {
		return facet.Describe(int(a.Rank))
	}
	return a.String()
}

func (e *Engine) connect(p *Peer) {
	if p.out.connecting || p.broken {
		return
	}
	p.out.connecting = true
	e.running.Go(func() {
		if err := p.route.Connect(e.life, p.addr); err != nil {
			e.Broken(p.addr, err)
		}
	})
}

// Attach implements transport.Host.
func (e *Engine) Attach(a wire.Addr, r transport.Reader, w transport.Writer) {
	e.mu.Lock()
	defer e.mu.Unlock()
	p := e.peer(a)
	if p.broken || e.leaving == closed || r != nil && p.in.stream != nil || w != nil && p.out.stream != nil {
		closeStreams(r, w)
		return
	}
	e.hasSockets = e.hasSockets || p.traits.Socket
	if r != nil {
		p.in.stream = r
		p.in.borrower, _ = r.(transport.Borrower)
		if e.config.Pace == OwnCore && e.config.Trace == nil {
			p.in.peeker, _ = r.(transport.Peeker)
		}
		e.readers = append(e.readers, p)
	}
	if w != nil {
		p.out.stream, p.out.connecting = w, true
		p.out.lender, _ = w.(transport.Lender)
		e.flush(p)
	}
	if e.leaving == sayingGoodbye {
		e.sayGoodbye(p)
	}
	e.Wake()
}

func closeStreams(r transport.Reader, w transport.Writer) {
	if r != nil {
		r.Close()
	}
	if w != nil {
		w.Close()
	}
}

// Broken implements transport.Host.
func (e *Engine) Broken(a wire.Addr, cause error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.suspect(e.peer(a), cause)
}

// suspect closes a broken path, and declares the rank dead unless the launcher
// does so first: it knows the cause, and by default ends the job over it.
func (e *Engine) suspect(p *Peer, cause error) {
	if p.broken || e.leaving == closed {
		return
	}
	e.disconnect(p)
	if p.heardGoodbye {
		e.failRequests()
		e.checkLeaving()
		return
	}
	reason := fmt.Sprintf("the connection to it failed: %v", cause)
	if errors.Is(cause, io.EOF) {
		reason = "it closed its connection without calling Finalize"
	}
	p.suspicion = time.AfterFunc(e.config.Grace, func() { e.FailRank(p.addr, reason) })
}

func (e *Engine) disconnect(p *Peer) {
	p.broken = true
	if p.out.lender != nil {
		p.out.lender.Recall()
	}
	closeStreams(p.in.stream, p.out.stream)
	p.in.stream, p.in.borrower, p.in.peeker, p.out.stream, p.out.lender = nil, nil, nil, nil, nil
	// A copy, since progress may be walking the list.
	e.readers = slices.DeleteFunc(slices.Clone(e.readers), func(q *Peer) bool { return q == p })
	if p.suspicion != nil {
		p.suspicion.Stop()
	}
}
