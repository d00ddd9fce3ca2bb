package engine

import (
	"context"

	"github.com/gompirun/gompi/internal/match"
	"github.com/gompirun/gompi/internal/reduce"
)

// These are Send, Isend, Recv, Irecv and Wait for contiguous memory, with bare arguments and
// results, since filling a Send, a Recv and a Status costs as much as a small message does.
// They are only other entrances: all messages pass through sendAtOnce or enqueue, post, and match.

// TrySend sends a message if that can be finished at once, and otherwise does nothing.
func (c *Context) TrySend(p *Peer, to Destination, key match.Key, stamp uint64, data []byte) bool {
	e := c.engine
	e.mu.Lock()
	sent := c.healthy(p) && p.out.sendAtOnce(to, key, stamp, data, false)
	if e.background.state != watchful && (p.out.inBacklog || !sent) {
		e.rouseBackground()
	}
	e.mu.Unlock()
	return sent
}

// TryIsend is TrySend that may join a burst, and returns a request that has finished.
// With mayOmit, the request is null if the message has left altogether, so that a wait would have nothing to do.
func (c *Context) TryIsend(p *Peer, to Destination, key match.Key, stamp uint64, data []byte, mayOmit bool) (h Request, sent bool) {
	e := c.engine
	e.mu.Lock()
	if sent = c.healthy(p) && p.out.sendAtOnce(to, key, stamp, data, true); sent && (!mayOmit || p.out.spill.len() > 0) {
		r := e.newRequest()
		r.role, r.peer = Sender, p
		h = r.handle()
	}
	if e.background.state != watchful && (p.out.inBacklog || !sent) {
		e.rouseBackground()
	}
	e.mu.Unlock()
	return h, sent
}

// Irecv starts a point-to-point receive. p is nil for Any.
func (c *Context) Irecv(p *Peer, pattern match.Key, stamp uint64, data []byte, call string) Request {
	e := c.engine
	e.mu.Lock()
	r := e.newRequest()
	r.describe(c, PointToPoint, p, pattern, stamp, call)
	r.data, r.room = data, len(data)
	r.post()
	h := r.handle()
	if r.phase == posted && len(data) < overlapFrom {
		e.mu.Unlock()
		return h
	}
	e.background.needed = e.background.needed || r.phase != done
	e.leave()
	return h
}

// Recv waits for a message. If it has exactly the size and stamp expected, Recv returns
// its key and the zero Request. Any other outcome is left in the request, for Wait to tell.
func (c *Context) Recv(ctx context.Context, p *Peer, channel Channel, pattern match.Key, stamp uint64, data []byte, fold *reduce.Fold, call string) (match.Key, Request) {
	e := c.engine
	e.mu.Lock()
	r := e.newRequest()
	r.describe(c, channel, p, pattern, stamp, call)
	if r.data, r.room = data, len(data); fold != nil {
		r.fold, r.hasRare = fold, true
	}
	r.post()
	h := r.handle()
	if r.complete(ctx) == nil && r.exact() {
		h = Request{}
		e.pools.recycleRequest(r)
	}
	key := r.entry.Key
	if e.background.state != watchful && e.hasWork() {
		e.rouseBackground()
	}
	e.mu.Unlock()
	return key, h
}

func (r *request) exact() bool { return r.size == r.room && r.theirStamp == r.stamp }

// WaitExact waits for h, which is not the zero Request. It collects a send that has succeeded, or a
// receive of exactly the size and stamp expected, and leaves any other outcome for Wait to tell.
func (h Request) WaitExact(ctx context.Context) (collected Role, key match.Key, bytes int, stamp uint64) {
	r := h.r
	e := r.engine
	e.mu.Lock()
	waited := !h.stale() && (r.phase > external || r.phase == done && e.hasChores())
	if waited {
		_ = r.complete(ctx) // it stays in r.err
	} else {
		e.activity.calls++
	}
	if !h.stale() && r.phase == done && r.err == nil && !r.cancelled && (r.role == Sender || r.role == Receiver && r.exact()) {
		collected, key, bytes, stamp = r.role, r.entry.Key, r.size, r.stamp
		e.pools.recycleRequest(r)
	}
	if waited && e.background.state != watchful {
		e.rouseBackground()
	}
	e.mu.Unlock()
	return collected, key, bytes, stamp
}
