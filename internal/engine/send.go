package engine

import (
	"context"
	"fmt"

	"github.com/gompirun/gompi/internal/buffer"
	"github.com/gompirun/gompi/internal/match"
	"github.com/gompirun/gompi/internal/wire"
)

const (
	// maxUnanswered bounds the envelopes that a receiver holds beyond the window.
	maxUnanswered = 128 << 10
	// copyLimit is the largest message that is copied, rather than waited for, when its stream is busy.
	copyLimit = 64 << 10
	// A burst of Isends no larger than batchLimit shares one write, from its third on.
	batchLimit = 256
)

// Send describes a message to send.
type Send struct {
	Context  *Context // the sender's own
	To       *Peer
	RemoteID uint64 // the receiver's Context.ID
	Source   int    // the sender's rank, as the receiver should see it
	Tag      int
	Stamp    uint64 // comes out in Status.Stamp
	Data     []byte
	Call     string // names it in stall reports
	Channel  Channel
	Sync     bool // finish only once matched
	Staged   bool // send only as much as Request.Supply has released
	// Ticket, for a Staged send to a rank of this host, is offered in place of the bytes.
	Ticket *Ticket
	// Strided is host memory with gaps, to be packed as it is sent. It takes the place of Data.
	Strided buffer.Desc
	// Task is woken when the send finishes, unless that is before Isend returns.
	Task *Task
}

// Send returns once s.Data may be reused. If ctx, which may be nil, ends first, it abandons the send.
func (e *Engine) Send(ctx context.Context, s *Send) error {
	e.mu.Lock()
	sent, err := e.trySend(s, false)
	if !sent && err == nil {
		r := e.enqueue(s)
		err = r.complete(ctx)
		e.pools.recycleRequest(r)
	}
	e.leave()
	return err
}

// TrySend sends a message if that can be finished at once, which spares a request.
func (e *Engine) TrySend(s *Send) (sent bool, err error) {
	e.mu.Lock()
	sent, err = e.trySend(s, false)
	e.leave()
	return sent, err
}

// Isend starts a send.
func (e *Engine) Isend(s *Send) Request {
	e.mu.Lock()
	var r *request
	if sent, err := e.trySend(s, true); sent {
		r = e.newSend(s)
	} else if err != nil {
		r = e.newSend(s)
		r.err = err
	} else if r = e.enqueue(s); r.phase != done {
		r.notify(s.Task)
		e.background.needed = true
	}
	h := r.handle()
	e.leave()
	return h
}

// Exchange is a Send and a Recv at the same time. If the receive fails, the send is abandoned.
func (e *Engine) Exchange(ctx context.Context, s *Send, d *Recv, status *Status) error {
	e.mu.Lock()
	sent, err := e.trySend(s, false)
	if sent {
		err = e.receive(ctx, d, status)
	} else if err == nil {
		r := e.enqueue(s)
		if err = e.receive(ctx, d, status); err != nil {
			r.abandon(err)
		} else {
			err = r.complete(ctx)
		}
		e.pools.recycleRequest(r)
	}
	e.leave()
	return err
}

func (e *Engine) trySend(s *Send, mayBatch bool) (sent bool, err error) {
	if !s.Context.healthy(s.To) {
		if err := e.sendError(s.Context, s.Channel, s.To); err != nil || s.To.broken {
			return false, err
		}
	}
	key := match.Key{Source: int32(s.Source), Tag: int32(s.Tag)}
	return !s.Sync && !s.Staged && s.Strided.Size() == 0 && s.To.out.sendAtOnce(To(s.RemoteID, s.Channel), key, s.Stamp, s.Data, mayBatch), nil
}

// sendAtOnce sends a small message, which needs no request, and reports whether it did.
func (out *outbox) sendAtOnce(to Destination, key match.Key, stamp uint64, data []byte, mayBatch bool) bool {
	p, n := out.peer, len(data)
	if n > min(p.traits.EagerLimit, copyLimit) || out.credit.affordable(false) < n && !out.lookForCredit(n) ||
		out.queue.head != nil || out.spill.len() > spillLimit {
		return false
	}
	out.envelopes++
	p.trace.Moved(n)
	p.trace.Sent(n, int(key.Tag), out.envelopes)
	flags := out.credit.spend(n)
	if mayBatch && n <= batchLimit && p.traits.Batch > 0 && out.inBurst(p.engine.activity.calls) {
		head, room := out.spill.extend(n)
		wire.PutWhole(head, flags, n, key.Source, key.Tag, uint64(to), stamp)
		if copy(room, data); out.spill.len() >= p.traits.Batch {
			out.flush()
		} else if !out.inBacklog {
			out.scheduleFlush()
		}
		return true
	}
	wire.PutWhole(&out.header, flags, n, key.Source, key.Tag, uint64(to), stamp)
	out.writeOrSpill(data)
	return true
}

// lookForCredit looks once for credit that has come back, which a rank that only sends has not done.
func (out *outbox) lookForCredit(n int) bool {
	out.peer.engine.progress()
	return out.credit.affordable(false) >= n && !out.peer.broken
}

// inBurst counts a small Isend, and reports whether it should wait for more. A call that waits or tests ends a burst.
func (out *outbox) inBurst(calls uint64) bool {
	if out.burstAfter != calls {
		out.burstAfter, out.burst = calls, 0
	}
	out.burst++
	return out.burst > 2
}

func (e *Engine) newSend(s *Send) *request {
	r := e.newRequest()
	r.role, r.peer, r.call, r.entry.Key.Tag = Sender, s.To, s.Call, int32(s.Tag)
	return r
}

func (e *Engine) enqueue(s *Send) *request {
	r := e.newSend(s)
	r.phase, r.context, r.channel, r.entry.Key.Source = queued, s.Context, s.Channel, int32(s.Source)
	r.remoteID, r.stamp, r.sync, r.staged = s.RemoteID, s.Stamp, s.Sync, s.Staged
	r.moved = 0
	r.setBuffer(s.Data, s.Strided)
	if r.supplied = r.room; s.Staged {
		r.supplied, r.ticket, r.hasRare = 0, s.Ticket, true
	}
	s.To.out.queue.push(r)
	e.peers.markBusy(s.To)
	if err := r.obstacle(); err != nil {
		r.fail(err)
	} else {
		s.To.out.flush()
	}
	return r
}

func (r *request) setBuffer(data []byte, strided buffer.Desc) {
	r.data, r.room = data, len(data)
	if size := strided.Size(); size > 0 {
		r.strided, r.room, r.hasRare = strided, size, true
	}
}

func (r *request) isStrided() bool { return len(r.data) != r.room }

// beginSend makes r's envelope the frame in progress. Without credit the envelope
// goes alone, so that a later message can still be matched ahead of this one.
func (out *outbox) beginSend(r *request) {
	out.queue.remove(r)
	size, eagerLimit := r.room, out.peer.traits.EagerLimit
	h := wire.Header{
		Kind: wire.Message, Size: size, Source: r.entry.Key.Source, Tag: r.entry.Key.Tag,
		Context: uint64(To(r.remoteID, r.channel)), Stamp: r.stamp,
	}
	r.phase, r.limit = sending, size
	if r.ticket != nil {
		h.Kind, h.Length = wire.Loan, len(r.ticket.Bytes)
	} else if size > eagerLimit && !r.staged && !r.isStrided() && out.lend(r) {
		h.Kind, h.Length = wire.Loan, len(r.loan)
	} else {
		affordable := out.credit.affordable(size > min(eagerLimit, copyLimit))
		h.Length = max(0, min(r.supplied, eagerLimit, affordable))
		r.matched = h.Length == size && !r.sync && affordable >= 0
		if affordable < min(r.supplied, eagerLimit) && out.credit.window > 0 && !r.sync {
			h.Flags = wire.Starved
		}
	}
	if !r.matched {
		r.id = out.awaitAnswer(r)
		h.ID = r.id
	}
	out.envelopes++
	out.peer.trace.Moved(size)
	out.peer.trace.Sent(size, int(h.Tag), out.envelopes)
	h.Flags |= out.credit.spend(h.Length)
	out.begin(&h, r)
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

func (out *outbox) onAccept(h *wire.Header) error {
	r := out.unanswered[h.ID]
	if r == nil {
		return nil // withdrawn
	}
	if h.Size > r.room {
		return fmt.Errorf("asked for %d bytes of a message of %d", h.Size, r.room)
	}
	if out.endLoan(r); r.endExposure() {
		return nil
	}
	r.matched, r.moved, r.limit = true, h.Offset(), h.Size
	if r.ticket != nil && r.moved < r.limit {
		go r.ticket.Declined(r.handle())
	}
	out.advance(r)
	out.scheduleFlush()
	return nil
}

// advance finishes a send, or lines it up to send more, if either is due.
func (out *outbox) advance(r *request) {
	switch {
	case !r.matched || r.inFIFO || out.frame.request == r:
	case r.moved >= r.limit:
		if r.id != 0 {
			delete(out.unanswered, r.id)
		}
		r.succeed()
	case r.moved < r.supplied:
		out.bulk.push(r)
	}
}

func (out *outbox) onRefuse(h *wire.Header) {
	r, p := out.unanswered[h.ID], out.peer
	if r == nil {
		return
	}
	if r.endRegistration(); r.endExposure() {
		return
	}
	switch wire.Refusal(h.Tag) {
	case wire.RefusedFinalized:
		r.fail(finalizedError(p))
	case wire.RefusedFreed:
		r.fail(&RevokedError{Cause: p.name + " freed it without receiving this message"})
	default:
		r.fail(&RevokedError{Cause: p.name + " gave up receiving on it"})
	}
}

// withdraw takes back a begun send, so that its buffer is no longer read.
func (out *outbox) withdraw(r *request) {
	if r.inFIFO {
		out.bulk.remove(r)
	}
	if out.frame.request == r {
		out.frame.detach()
	}
	if r.lent && out.lender != nil {
		out.lender.Recall()
	}
	out.endLoan(r)
	if r.id != 0 {
		delete(out.unanswered, r.id)
		out.sendControl(&wire.Header{Kind: wire.Withdraw, ID: r.id}, nil)
	}
}
