package engine

import (
	"context"

	"github.com/gompirun/gompi/internal/control"
	"github.com/gompirun/gompi/internal/match"
	"github.com/gompirun/gompi/internal/reduce"
	"github.com/gompirun/gompi/internal/transport"
	"github.com/gompirun/gompi/internal/wire"
)

// fetchQuantum bounds one copy from a sender's memory, which holds the lock.
const fetchQuantum = 4 << 20

// Recv describes a receive or a probe.
type Recv struct {
	Context *Context
	Channel Channel
	From    *Peer // nil for Any
	Source  int   // the sender's Send.Source, or Any
	Tag     int   // or Any
	// Stamp, on Collective, must equal that of every message with this Tag.
	Stamp uint64
	Data  []byte
	// Fold, if set, is offered pieces of the message. Those that it takes do not reach Data.
	Fold *reduce.Fold
	// Idle marks a service loop's receive. It parks at once, is never a stall, and from Any ignores deaths.
	Idle bool
	Call string // names it in stall reports
}

func (d *Recv) pattern() match.Key { return match.Key{Source: int32(d.Source), Tag: int32(d.Tag)} }

// envelope is a message's header, and what the receiver adds to it.
type envelope struct {
	wire.Header
	from   *Peer
	number uint64 // among those from its sender
}

func (v *envelope) report(s *Status) {
	s.Role, s.Peer, s.Source, s.Tag = Receiver, v.from, int(v.Source), int(v.Tag)
	s.Bytes, s.Sent, s.Stamp = v.Size, v.Size, v.Stamp
}

// Recv waits for a message. If ctx, which may be nil, ends first, it abandons the receive.
func (e *Engine) Recv(ctx context.Context, d *Recv, status *Status) error {
	e.mu.Lock()
	err := e.receive(ctx, d, status)
	e.leave()
	return err
}

func (e *Engine) receive(ctx context.Context, d *Recv, status *Status) error {
	r := e.post(d)
	err := e.complete(ctx, r)
	r.report(status)
	e.recycleRequest(r)
	return err
}

// Irecv starts a receive.
func (e *Engine) Irecv(d *Recv) Request {
	e.mu.Lock()
	h := e.post(d).handle()
	e.leave()
	return h
}

func (e *Engine) newReceive(d *Recv, phase phase) *request {
	r := e.newRequest()
	r.phase, r.role, r.context, r.channel, r.peer = phase, Receiver, d.Context, d.Channel, d.From
	r.stamp, r.data, r.room, r.idle = d.Stamp, d.Data, len(d.Data), d.Idle
	r.call, r.fold = d.Call, d.Fold
	r.entry.Key.Source, r.entry.Key.Tag = int32(d.Source), int32(d.Tag)
	return r
}

func (e *Engine) post(d *Recv) *request {
	r := e.newReceive(d, posted)
	q := &d.Context.channels[d.Channel]
	if entry := q.arrived.Find(r.entry.Key); entry != nil {
		entry.Value.unqueue()
		e.claim(r, entry.Value)
	} else if err := e.doom(r); err != nil {
		e.finish(r, err)
	} else {
		q.posted.Push(&r.entry)
	}
	return r
}

func (e *Engine) unpost(r *request) {
	c := r.context
	c.channels[r.channel].posted.Remove(&r.entry)
	if c.freed {
		c.forgetIfIdle()
	}
}

// onEnvelope matches a message whose body, unless it is a loan, is yet to be read.
func (e *Engine) onEnvelope(p *Peer, h *wire.Header) {
	in := &p.in
	v := &in.envelope
	v.number++
	to := Destination(h.Context)
	c, channel := e.context(to.id()), to.channel()
	if c == nil {
		e.refuse(v, wire.RefusedFreed)
		return
	}
	entry := c.channels[channel].posted.Find(match.Key{Source: h.Source, Tag: h.Tag})
	if entry == nil {
		e.hold(c, channel, v)
		return
	}
	r := entry.Value
	e.unpost(r)
	if h.Kind == wire.Loan {
		e.pair(r, v, in.loan[:])
	} else {
		e.pair(r, v, nil)
	}
}

// pair starts r on its message, given as much of the envelope's body as has arrived.
func (e *Engine) pair(r *request, v *envelope, body []byte) {
	p := v.from
	if r.channel == Collective && v.Stamp != r.stamp {
		e.refuse(v, wire.RefusedAbandoned)
		e.finish(r, stampError(r, v))
		return
	}
	if e.config.Trace != nil {
		e.config.Trace.Arrow(control.TraceReceive, p.addr, e.config.Self, v.number)
	}
	r.take(v)
	if v.Kind == wire.Loan && r.limit > 0 {
		r.loan, r.lent = transport.Loan(body), true
		e.fetches.push(r)
	} else {
		coming := min(v.Length, r.limit)
		if r.moved = copy(r.data[:coming], body); r.moved < coming {
			p.in.request, p.in.into = r, r.data[r.moved:coming]
		}
		if v.ID != 0 {
			e.accept(p, v.ID, coming, r.limit)
		}
	}
	e.returnCredit(p, v.Length)
	if v.ID != 0 && r.moved < r.limit {
		if p.in.accepted == nil {
			p.in.accepted = map[uint32]*request{}
		}
		r.id, p.in.accepted[v.ID] = v.ID, r
	}
	e.advanceReceive(r)
}

func (r *request) take(v *envelope) {
	r.phase, r.peer, r.limit = receiving, v.from, min(v.Size, r.room)
	r.entry.Key.Source, r.entry.Key.Tag, r.size, r.theirStamp = v.Source, v.Tag, v.Size, v.Stamp
}

func stampError(r *request, v *envelope) error {
	return &StampError{From: v.from, Source: int(v.Source), Theirs: v.Stamp, Ours: r.stamp}
}

func (e *Engine) accept(p *Peer, id uint32, offset, limit int) {
	p.out.accepted = true
	e.sendControl(p, &wire.Header{Kind: wire.Accept, ID: id, Stamp: uint64(offset), Size: limit}, nil)
}

// refuse disposes of a message that will not be received.
func (e *Engine) refuse(v *envelope, why wire.Refusal) {
	if v.ID != 0 {
		e.sendControl(v.from, &wire.Header{Kind: wire.Refuse, ID: v.ID, Tag: int32(why)}, nil)
	}
	e.returnCredit(v.from, v.Length)
}

func (e *Engine) advanceReceive(r *request) {
	if r.moved < r.limit {
		if r.staged {
			r.wakeWaiters()
		}
		return
	}
	r.leaveInbox()
	e.finish(r, nil)
}

func (r *request) leaveInbox() {
	in := &r.peer.in
	if in.request == r {
		in.request, in.into = nil, nil
	}
	if r.id != 0 {
		delete(in.accepted, r.id)
	}
}

// fetch copies the next part of the oldest lent message, or asks its sender for the rest.
func (e *Engine) fetch() {
	r := e.fetches.head
	p := r.peer
	part := r.data[r.moved:min(r.limit, r.moved+fetchQuantum)]
	ok := p.in.borrower != nil && p.in.borrower.Fetch(r.loan, r.moved, part)
	if ok {
		r.moved += len(part)
	}
	if !ok || r.moved == r.limit {
		e.fetches.remove(r)
		r.lent = false
		e.accept(p, r.id, r.moved, r.limit)
	}
	e.advanceReceive(r)
}

// stopReceiving lets go of a matched receive's buffer; the rest of its message is dropped.
func (e *Engine) stopReceiving(r *request) {
	if r.inFIFO {
		e.fetches.remove(r)
	}
	r.leaveInbox()
	if r.id != 0 {
		e.sendControl(r.peer, &wire.Header{Kind: wire.Refuse, ID: r.id, Tag: int32(wire.RefusedAbandoned)}, nil)
	}
}

func withdrawnError(p *Peer) error {
	return &RevokedError{Cause: p.name + " gave up a send that had started"}
}

func (e *Engine) onWithdraw(p *Peer, id uint32) {
	if r := p.in.accepted[id]; r != nil {
		e.fail(r, withdrawnError(p))
	} else if m := p.in.offered[id]; m != nil && m.queue != nil {
		e.dropMessage(m, wire.RefusedAbandoned)
	} else if m != nil {
		m.withdrawn = true
	}
}
