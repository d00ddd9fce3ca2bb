package engine

import (
	"fmt"

	"github.com/gompirun/gompi/internal/wire"
)

// stage is how far a rank has come in leaving.
type stage uint8

const (
	staying       stage = iota
	draining            // started transfers finish
	sayingGoodbye       // each peer confirms that it has read everything
	closed
)

// departure is the state of Drain.
type departure struct {
	step            *request // finished at each event that may end a stage
	unreceived      int
	firstUnreceived envelope
}

// Drain refuses further calls, and returns once all that this rank sent has
// arrived. Closing a socket any earlier could drop data.
func (e *Engine) Drain() error {
	e.mu.Lock()
	defer e.leave()
	if e.stopped != nil {
		return e.stopped
	}
	e.stopped, e.leaving = ErrClosed, draining
	e.failRequests()
	for _, c := range e.contexts {
		for entry := c.channels[PointToPoint].arrived.First(); entry != nil; entry = entry.Next() {
			e.noteUnreceived(c, PointToPoint, &entry.Value.envelope)
		}
		c.dropArrived(Recovery+1, wire.RefusedFinalized)
	}
	e.refuseSetAside()
	e.awaitStage()
	if e.leaving == draining {
		e.leaving = sayingGoodbye
		for _, p := range e.peers {
			e.sayGoodbye(p)
		}
		e.awaitStage()
	}
	if e.leaving == closed {
		return e.stopped
	}
	return nil
}

// refuseSetAside releases the senders of messages that Mprobe took and nobody received.
func (e *Engine) refuseSetAside() {
	for _, p := range e.peers {
		for _, m := range p.in.offered {
			e.noteUnreceived(m.context, Channel(m.Context%(1<<channelBits)), &m.envelope)
			e.refuse(&m.envelope, wire.RefusedFinalized)
		}
	}
}

func (e *Engine) awaitStage() {
	for e.leaving != closed && e.holdingUp() != nil {
		step := e.newRequest()
		step.phase, step.call = external, "Finalize"
		e.departure.step = step
		_ = e.complete(nil, step) //nolint:staticcheck // a nil context never ends
	}
}

// holdingUp returns a peer that keeps this stage from ending, or nil.
func (e *Engine) holdingUp() *Peer {
	for _, p := range e.peers {
		if p.failure != nil || p.broken && p.heardGoodbye {
			continue
		}
		busy := p.out.queue.head != nil || p.out.frame.request != nil || p.in.request != nil ||
			len(p.out.unanswered)+len(p.in.accepted) > 0
		unconfirmed := (p.out.envelopes > 0 || p.out.accepted) && !p.heardFarewell
		if busy || e.leaving == sayingGoodbye && unconfirmed {
			return p
		}
	}
	return nil
}

func (e *Engine) checkLeaving() {
	if step := e.departure.step; step != nil {
		e.departure.step = nil
		e.finish(step, nil)
	}
}

func (e *Engine) sayGoodbye(p *Peer) {
	if !p.saidGoodbye && (p.in.stream != nil || p.out.connecting) {
		p.saidGoodbye = true
		e.sendControl(p, &wire.Header{Kind: wire.Goodbye}, nil)
	}
}

func (e *Engine) onGoodbye(p *Peer) {
	p.heardGoodbye = true
	e.sendControl(p, &wire.Header{Kind: wire.Farewell}, nil)
	e.failRequests()
}

func (e *Engine) noteUnreceived(c *Context, channel Channel, v *envelope) {
	if d := &e.departure; channel == PointToPoint && c.deadMember == nil {
		if d.unreceived++; d.unreceived == 1 {
			d.firstUnreceived = *v
		}
	}
}

// Stop fails every call with cause and closes every stream.
func (e *Engine) Stop(cause error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.leaving == closed {
		return
	}
	if d := &e.departure; d.unreceived > 0 && cause == ErrClosed { //nolint:errorlint // Close passes it bare
		first := &d.firstUnreceived
		fmt.Fprintf(e.config.Log, "gompi: %s finalized without receiving %d of the messages sent to it; the first has tag %d and came from %v\n",
			e.describe(e.config.Self), d.unreceived, first.Tag, first.from)
	}
	e.stopped, e.leaving = cause, closed
	e.end()
	e.failRequests()
	e.checkLeaving()
	for _, p := range e.peers {
		e.disconnect(p)
	}
	e.backlog, e.lenders, e.hasSockets, e.pools = nil, nil, false, pools{}
	e.Wake()
}

// Close stops the engine, if need be, and waits for its goroutines.
func (e *Engine) Close() {
	e.Stop(ErrClosed)
	e.running.Wait()
}
