package engine

import (
	"context"
	"fmt"

	"github.com/gompirun/gompi/internal/control"
	"github.com/gompirun/gompi/internal/match"
	"github.com/gompirun/gompi/internal/wire"
)

const (
	// envelopeCost is what a message costs its receiver's window beyond its bytes.
	envelopeCost = 256
	// maxUnanswered bounds the envelopes that a receiver holds beyond the window.
	maxUnanswered = 128 << 10
	// copyLimit is the largest message that is copied, rather than waited for, when its stream is busy.
	copyLimit = 64 << 10
	// smallReserve is the end of the window, which larger messages leave so that small sends need not wait for their match.
	smallReserve = 128 << 10
	// A burst of Isends no larger than batchLimit shares one write, from its third on.
	batchLimit = 256
)

// Send describes a message to send.
type Send struct {
	Context  *Context // the sender's own
	Channel  Channel
	To       *Peer
	RemoteID uint64 // the receiver's Context.ID
	Source   int    // the sender's rank, as the receiver should see it
	Tag      int
	Stamp    uint64 // comes out in Status.Stamp
	Data     []byte
	Sync     bool   // finish only once matched
	Staged   bool   // send only as much as Request.Supply has released
	Call     string // names it in stall reports
}

// Send returns once s.Data may be reused. If ctx, which may be nil, ends first, it abandons the send.
func (e *Engine) Send(ctx context.Context, s *Send) error {
	e.mu.Lock()
	err := e.sendError(s.Context, s.Channel, s.To)
	if err == nil && !s.atOnce(e, false) {
		r := e.enqueue(s)
		err = e.complete(ctx, r)
		e.recycleRequest(r)
	}
	e.leave()
	return err
}

// Isend starts a send.
func (e *Engine) Isend(s *Send) Request {
	e.mu.Lock()
	var r *request
	if err := e.sendError(s.Context, s.Channel, s.To); err != nil || s.atOnce(e, true) {
		r = e.newSend(s)
		r.err = err
	} else {
		r = e.enqueue(s)
	}
	h := r.handle()
	e.leave()
	return h
}

// Exchange is a Send and a Recv at the same time. If the receive fails, the send is abandoned.
func (e *Engine) Exchange(ctx context.Context, s *Send, d *Recv, status *Status) error {
	e.mu.Lock()
	err := e.sendError(s.Context, s.Channel, s.To)
	switch {
	case err != nil:
	case s.atOnce(e, false):
		err = e.receive(ctx, d, status)
	default:
		r := e.enqueue(s)
		if err = e.receive(ctx, d, status); err != nil {
			e.abandon(r, err)
		} else {
			err = e.complete(ctx, r)
		}
		e.recycleRequest(r)
	}
	e.leave()
	return err
}

// inBurst counts a small Isend, and reports whether it should wait for more.
func (e *Engine) inBurst(out *outbox) bool {
	if out.burstPoll != e.callerPolls {
		out.burstPoll, out.burst = e.callerPolls, 0
	}
	out.burst++
	return out.burst > 2
}

func (s *Send) atOnce(e *Engine, mayBatch bool) bool {
	key := match.Key{Source: int32(s.Source), Tag: int32(s.Tag)}
	return !s.Sync && !s.Staged && e.sendAtOnce(s.To, To(s.RemoteID, s.Channel), key, s.Stamp, s.Data, mayBatch)
}

// sendAtOnce sends a small message, which needs no request. It reports whether it did.
func (e *Engine) sendAtOnce(p *Peer, to Destination, key match.Key, stamp uint64, data []byte, mayBatch bool) bool {
	out, n := &p.out, len(data)
	if n > min(p.traits.EagerLimit, copyLimit) || p.broken {
		return false
	}
	if out.credit < n+envelopeCost {
		// A rank that only sends has not looked for the credit that came back.
		if e.pollOnce(); out.credit < n+envelopeCost || p.broken {
			return false
		}
	}
	if out.queue.head != nil || out.spill.len() > spillLimit {
		return false
	}
	out.credit -= n + envelopeCost
	e.countEnvelope(p)
	if mayBatch && n <= batchLimit && p.traits.Batch > 0 && e.inBurst(out) {
		head, body := out.spill.extend(n)
		wire.PutWhole(head, n, key.Source, key.Tag, uint64(to), stamp)
		copy(body, data)
		if out.spill.len() >= p.traits.Batch {
			e.flush(p)
		} else if !out.inBacklog {
			e.scheduleFlush(p)
		}
		return true
	}
	wire.PutWhole(&out.header, n, key.Source, key.Tag, uint64(to), stamp)
	e.writeOrSpill(p, data)
	return true
}

func (e *Engine) countEnvelope(p *Peer) {
	p.out.envelopes++
	if e.config.Trace != nil {
		e.config.Trace.Arrow(control.TraceSend, e.config.Self, p.addr, p.out.envelopes)
	}
}

func (e *Engine) newSend(s *Send) *request {
	r := e.newRequest()
	r.role, r.peer, r.call, r.entry.Key.Tag = Sender, s.To, s.Call, int32(s.Tag)
	return r
}

func (e *Engine) enqueue(s *Send) *request {
	r := e.newSend(s)
	r.phase, r.context, r.channel, r.entry.Key.Source = queued, s.Context, s.Channel, int32(s.Source)
	r.remoteID, r.stamp, r.data, r.sync, r.staged = s.RemoteID, s.Stamp, s.Data, s.Sync, s.Staged
	if r.supplied = len(s.Data); s.Staged {
		r.supplied = 0
	}
	s.To.out.queue.push(r)
	if err := e.doom(r); err != nil {
		e.fail(r, err)
	} else {
		e.flush(s.To)
	}
	return r
}

// beginSend makes r's envelope the frame in progress. Without credit the envelope
// goes alone, so that a later message can still be matched ahead of this one.
func (e *Engine) beginSend(p *Peer, r *request) {
	out := &p.out
	out.queue.remove(r)
	e.countEnvelope(p)
	size := len(r.data)
	h := wire.Header{
		Kind: wire.Message, Size: size, Source: r.entry.Key.Source, Tag: r.entry.Key.Tag,
		Context: uint64(To(r.remoteID, r.channel)), Stamp: r.stamp,
	}
	r.phase, r.limit = sending, size

	var body []byte
	if size > p.traits.EagerLimit && !r.staged && out.lender != nil {
		r.loan, r.lent = out.lender.Lend(r.data)
	}
	if r.lent {
		h.Kind, body = wire.Loan, r.loan[:]
		e.addLoan(p)
	} else {
		credit := out.credit - envelopeCost
		if size > min(p.traits.EagerLimit, copyLimit) {
			credit -= smallReserve
		}
		r.moved = max(0, min(r.supplied, p.traits.EagerLimit, credit))
		body = r.data[:r.moved]
		r.matched = r.moved == size && !r.sync && out.credit >= envelopeCost
	}
	h.Length = len(body)
	out.credit -= h.Length + envelopeCost
	if !r.matched {
		r.id = out.awaitAnswer(r)
		h.ID = r.id
	}
	out.begin(&h, body, r)
}

func (out *outbox) awaitAnswer(r *request) uint32 {
	if out.unanswered == nil {
		out.unanswered = map[uint32]*request{}
	}
	for out.lastID++; out.lastID == 0 || out.unanswered[out.lastID] != nil; {
		out.lastID++
	}
	out.unanswered[out.lastID] = r
	return out.lastID
}

func (e *Engine) addLoan(p *Peer) {
	p.out.loans++
	if !p.out.inLenders {
		p.out.inLenders = true
		e.lenders = append(e.lenders, p)
	}
}

func (r *request) endLoan() {
	if r.lent {
		r.lent = false
		r.peer.out.loans--
	}
}

func (e *Engine) onAccept(p *Peer, h *wire.Header) error {
	r := p.out.unanswered[h.ID]
	if r == nil {
		return nil // withdrawn
	}
	if h.Size > len(r.data) {
		return fmt.Errorf("asked for %d bytes of a message of %d", h.Size, len(r.data))
	}
	r.endLoan()
	r.matched, r.moved, r.limit = true, h.Offset(), h.Size
	e.advanceSend(r)
	e.scheduleFlush(p)
	return nil
}

// advanceSend finishes r, or lines it up to send more, if either is due.
func (e *Engine) advanceSend(r *request) {
	out := &r.peer.out
	switch {
	case !r.matched || r.inFIFO || out.frame.request == r:
	case r.moved >= r.limit:
		delete(out.unanswered, r.id)
		e.finish(r, nil)
	case r.moved < r.supplied:
		out.bulk.push(r)
	}
}

func (e *Engine) onRefuse(p *Peer, h *wire.Header) {
	r := p.out.unanswered[h.ID]
	if r == nil {
		return
	}
	var err error
	switch wire.Refusal(h.Tag) {
	case wire.RefusedFinalized:
		err = finalizedError(p)
	case wire.RefusedFreed:
		err = &RevokedError{Cause: p.name + " freed it without receiving this message"}
	default:
		err = &RevokedError{Cause: p.name + " gave up receiving on it"}
	}
	e.fail(r, err)
}

// stopSending takes back a begun send, so that its buffer is no longer read.
func (e *Engine) stopSending(r *request) {
	p := r.peer
	out := &p.out
	if r.inFIFO {
		out.bulk.remove(r)
	}
	if out.frame.request == r {
		out.frame.detach()
	}
	if r.lent && out.lender != nil {
		out.lender.Recall()
	}
	r.endLoan()
	if r.id != 0 {
		delete(out.unanswered, r.id)
		e.sendControl(p, &wire.Header{Kind: wire.Withdraw, ID: r.id}, nil)
	}
}
