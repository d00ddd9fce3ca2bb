package engine

import (
	"context"
	"slices"

	"github.com/gompirun/gompi/internal/match"
	"github.com/gompirun/gompi/internal/wire"
)

// Message is one that arrived before its receive.
type Message struct {
	envelope
	entry     match.Entry[*Message]
	context   *Context
	queue     *match.Arrived[*Message] // nil once Mprobe has taken it
	body      []byte
	withdrawn bool
}

// hold keeps a message that no receive has matched.
func (e *Engine) hold(c *Context, channel Channel, v *envelope) {
	switch {
	case c.freed:
		e.refuse(v, wire.RefusedFreed)
		return
	case c.revoked != nil && channel != Recovery:
		e.refuse(v, wire.RefusedAbandoned)
		return
	case e.stopped != nil:
		e.noteUnreceived(c, channel, v)
		e.refuse(v, wire.RefusedFinalized)
		return
	}
	in := &v.from.in
	m := e.newMessage(v.Length)
	m.envelope, m.context, m.queue = *v, c, &c.channels[channel].arrived
	m.entry.Key = match.Key{Source: v.Source, Tag: v.Tag}
	m.queue.Push(&m.entry)
	if v.Kind == wire.Loan {
		copy(m.body, in.loan[:])
	} else {
		in.message, in.into = m, m.body
	}
	if v.ID != 0 {
		if in.offered == nil {
			in.offered = map[uint32]*Message{}
		}
		in.offered[v.ID] = m
	}
	for i := len(c.probes) - 1; i >= 0; i-- {
		if probe := c.probes[i]; probe.channel == channel && probe.entry.Key.Fits(m.entry.Key) {
			e.fail(probe, nil) // its caller looks again
		}
	}
}

func (m *Message) unqueue() {
	if m.queue != nil {
		m.queue.Remove(&m.entry)
		m.queue = nil
	}
}

// leaveInbox stops filling m, and returns as much of its body as has arrived.
func (m *Message) leaveInbox() []byte {
	in := &m.from.in
	if m.ID != 0 {
		delete(in.offered, m.ID)
	}
	if in.message != m {
		return m.body
	}
	missing := len(in.into)
	in.message, in.into = nil, nil
	return m.body[:len(m.body)-missing]
}

func (e *Engine) dropMessage(m *Message, why wire.Refusal) {
	m.unqueue()
	m.leaveInbox()
	e.refuse(&m.envelope, why)
	e.recycleMessage(m)
}

// claim starts r on a held message. One that arrived whole outlives its sender.
func (e *Engine) claim(r *request, m *Message) {
	e.pair(r, &m.envelope, m.leaveInbox())
	if r.phase != done {
		if m.withdrawn {
			e.fail(r, withdrawnError(m.from))
		} else if err := e.doom(r); err != nil {
			e.fail(r, err)
		}
	}
	e.recycleMessage(m)
}

// Probe describes the message that d would receive, and reports whether there is one.
func (e *Engine) Probe(ctx context.Context, d *Recv, block bool, status *Status) (bool, error) {
	e.mu.Lock()
	defer e.leave()
	m, err := e.probe(ctx, d, block)
	if m != nil {
		m.report(status)
	}
	return m != nil, err
}

// Oldest describes a channel's oldest unmatched message, if it has one. Unlike Probe it neither polls nor yields.
func (c *Context) Oldest(channel Channel, status *Status) bool {
	c.engine.mu.Lock()
	defer c.engine.mu.Unlock()
	entry := c.channels[channel].arrived.First()
	if entry != nil {
		entry.Value.report(status)
	}
	return entry != nil
}

// Mprobe is Probe, but sets the message aside for Imrecv.
func (e *Engine) Mprobe(ctx context.Context, d *Recv, block bool, status *Status) (*Message, error) {
	e.mu.Lock()
	defer e.leave()
	m, err := e.probe(ctx, d, block)
	if m != nil {
		m.unqueue()
		m.report(status)
	}
	return m, err
}

// Imrecv starts receiving a message from Mprobe, which must not be used again. Of d it takes Data, Stamp and Call.
func (e *Engine) Imrecv(m *Message, d *Recv) Request {
	e.mu.Lock()
	defer e.leave()
	r := e.newReceive(d, posted)
	r.context, r.channel = m.context, Destination(m.Context).channel()
	e.claim(r, m)
	return r.handle()
}

func (e *Engine) probe(ctx context.Context, d *Recv, block bool) (*Message, error) {
	c := d.Context
	arrived := &c.channels[d.Channel].arrived
	if !block && arrived.Find(d.pattern()) == nil {
		e.pollOnce()
	}
	for {
		if entry := arrived.Find(d.pattern()); entry != nil {
			return entry.Value, nil
		}
		r := e.newReceive(d, probing)
		err := e.breakdown(r)
		if block && err == nil {
			err = e.doom(r)
		}
		if block && err == nil {
			c.probes = append(c.probes, r)
			err = e.complete(ctx, r)
		}
		e.recycleRequest(r)
		if err != nil || !block {
			return nil, err
		}
	}
}

func (c *Context) removeProbe(r *request) {
	i := slices.Index(c.probes, r)
	c.probes = slices.Delete(c.probes, i, i+1)
	if c.freed {
		c.forgetIfIdle()
	}
}
