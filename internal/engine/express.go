package engine

import (
	"github.com/gompirun/gompi/internal/match"
	"github.com/gompirun/gompi/internal/reduce"
	"github.com/gompirun/gompi/internal/wire"
)

// The calls here do the commonest case of Send, Recv, Isend, Irecv and Wait with their arguments in
// registers, since filling a Send, Recv or Status is a third of a small message's cost.
// One that reports false has done nothing, and the caller makes the full call.

// Destination names a channel of another rank's context.
type Destination uint64

// To returns the Destination for a receiver's Context.ID.
func To(remoteID uint64, channel Channel) Destination {
	return Destination(remoteID<<channelBits | uint64(channel))
}

func (d Destination) id() uint64       { return uint64(d) >> channelBits }
func (d Destination) channel() Channel { return Channel(d % (1 << channelBits)) }

// sound reports whether nothing has gone wrong that could concern a call between c and p.
func (c *Context) sound(p *Peer) bool {
	return c.engine.stopped == nil && c.deadMember == nil && c.revoked == nil && !p.broken
}

// TrySend sends a small message.
func (c *Context) TrySend(p *Peer, to Destination, key match.Key, stamp uint64, data []byte) bool {
	e := c.engine
	if !e.mu.TryLock() {
		return false
	}
	sent := c.sound(p) && e.sendAtOnce(p, to, key, stamp, data, false)
	e.leave()
	return sent
}

// TryIsend sends a small message, and returns a request that is finished.
func (c *Context) TryIsend(p *Peer, to Destination, key match.Key, stamp uint64, data []byte) (h Request, ok bool) {
	e := c.engine
	if !e.mu.TryLock() {
		return h, false
	}
	if ok = c.sound(p) && e.sendAtOnce(p, to, key, stamp, data, true); ok {
		r := e.newRequest()
		r.role = Sender
		h = r.handle()
	}
	e.leave()
	return h, ok
}

// peeksPerRound keeps a run of lucky receives from starving the other streams.
const peeksPerRound = 64

// TryRecv watches one rank's ring briefly, and takes a point-to-point message that fits data straight from it.
func (c *Context) TryRecv(p *Peer, pattern match.Key, data []byte) (tag int32, size int, stamp uint64, ok bool) {
	e := c.engine
	if !e.mu.TryLock() {
		return 0, 0, 0, false
	}
	body, tag, stamp, ok := c.peek(p, PointToPoint, pattern)
	if ok = ok && len(body) <= len(data); ok {
		copy(data, body)
		e.skip(p, len(body))
	}
	e.leave()
	return tag, len(body), stamp, ok
}

// TryAbsorb is TryRecv for a collective, whose message must have the stamp and fill data. fold is as in Recv.
func (c *Context) TryAbsorb(p *Peer, key match.Key, stamp uint64, data []byte, fold *reduce.Fold) bool {
	e := c.engine
	if !e.mu.TryLock() {
		return false
	}
	body, _, theirStamp, ok := c.peek(p, Collective, key)
	if ok = ok && theirStamp == stamp && len(body) == len(data); ok {
		if !fold.Offer(0, body) {
			copy(data, body)
		}
		e.skip(p, len(body))
	}
	e.leave()
	return ok
}

// peek shows the next frame from p if it is a whole message that a receive of pattern is bound to match.
func (c *Context) peek(p *Peer, channel Channel, pattern match.Key) (body []byte, tag int32, stamp uint64, ok bool) {
	e, in, q := c.engine, &p.in, &c.channels[channel]
	e.callerPolls++
	if in.peeker == nil || in.remaining != 0 || in.headBytes != 0 || q.posted.First() != nil || q.arrived.First() != nil ||
		len(e.backlog) > 0 || len(e.lenders) > 0 || !c.sound(p) {
		return nil, 0, 0, false
	}
	if e.peeks++; e.peeks%peeksPerRound == 0 {
		return nil, 0, 0, false
	}
	head, body := in.peeker.Peek()
	if len(head) < wire.HeaderSize || len(head) > wire.HeaderSize && len(body) > 0 {
		return nil, 0, 0, false
	}
	if len(body) == 0 {
		body = head[wire.HeaderSize:]
	}
	size, source, tag, to, stamp, whole := wire.ParseWhole((*[wire.HeaderSize]byte)(head))
	ok = whole && size == len(body) && Destination(to) == To(c.id, channel) && pattern.Fits(match.Key{Source: source, Tag: tag})
	return body, tag, stamp, ok
}

// skip takes the message that peek showed.
func (e *Engine) skip(p *Peer, size int) {
	p.in.peeker.Skip()
	p.in.envelope.number++
	e.returnCredit(p, size)
}

// TryIrecv posts a point-to-point receive from one rank, while no message waits.
func (c *Context) TryIrecv(p *Peer, pattern match.Key, stamp uint64, data []byte, call string) (h Request, ok bool) {
	e, q := c.engine, &c.channels[PointToPoint]
	if !e.mu.TryLock() {
		return h, false
	}
	if ok = c.sound(p) && !p.heardGoodbye && q.arrived.First() == nil; ok {
		r := e.newRequest()
		r.phase, r.role, r.context, r.peer, r.call = posted, Receiver, c, p, call
		r.entry.Key, r.stamp, r.data, r.room = pattern, stamp, data, len(data)
		h = r.handle()
		q.posted.Push(&r.entry)
	}
	e.mu.Unlock()
	return h, ok
}

// TryWait collects a send that has succeeded, or a receive whose message had its own size and stamp.
// Only a receive has a key, bytes and a stamp. h is not the zero Request.
func (h Request) TryWait() (role Role, key match.Key, bytes int, stamp uint64, ok bool) {
	r := h.r
	e := r.engine
	if !e.mu.TryLock() {
		return
	}
	ok = !h.stale() && r.phase == done && r.err == nil && !r.cancelled && len(e.backlog) == 0 &&
		(r.role == Sender || r.role == Receiver && r.size == r.room && r.theirStamp == r.stamp)
	if ok {
		role, key, bytes, stamp = r.role, r.entry.Key, r.size, r.stamp
		e.callerPolls++
		e.recycleRequest(r)
	}
	e.mu.Unlock()
	return
}
