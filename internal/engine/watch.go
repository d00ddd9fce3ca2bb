package engine

import (
	"context"

	"github.com/gompirun/gompi/internal/wire"
)

// Watch returns a request that finishes when condition holds. It is for what a
// neighbour does in shared memory, which sends no message: condition is polled,
// mostly under the engine's lock. In all else it is the receive d, so it fails on a death
// or a revocation, notices a mismatched collective, and reports a stall.
func (e *Engine) Watch(d *Recv, condition func() bool) Request {
	e.mu.Lock()
	r := e.watch(d, condition)
	if r.phase != done {
		r.notify(d.Task)
	}
	h := r.handle()
	e.leave()
	return h
}

// briefPolls is about a microsecond, which is all that most waits for a neighbour take.
const briefPolls = 256

// briefTurns is its like where ranks take turns on a core.
const briefTurns = 2

// Await is Watch, and a wait for its request.
func (e *Engine) Await(ctx context.Context, d *Recv, condition func() bool) error {
	switch e.config.Pace {
	case OwnCore:
		for range briefPolls {
			if condition() {
				return nil
			}
		}
	case SharedCore:
		for range briefTurns {
			if yieldCore(); condition() {
				return nil
			}
		}
	}
	e.mu.Lock()
	r := e.watch(d, condition)
	err := r.complete(ctx)
	e.pools.recycleRequest(r)
	e.leave()
	return err
}

func (e *Engine) watch(d *Recv, condition func() bool) *request {
	r := e.newReceive(d)
	r.phase, r.role = watching, Elsewhere
	if condition() {
		r.succeed()
	} else if err := r.obstacle(); err != nil {
		r.finish(err)
	} else {
		r.condition, r.beforeSleep, r.hasRare = condition, d.BeforeSleep, true
		e.polling.watches.push(r)
		r.countExpected(1)
	}
	return r
}

func (s *pollSet) checkWatches() (met bool) {
	for r, next := s.watches.head, (*request)(nil); r != nil; r = next {
		if next = r.next; r.condition() {
			s.unwatch(r)
			r.succeed()
			met = true
		}
	}
	return met
}

// armWatches reports whether none has been met meanwhile.
func (s *pollSet) armWatches() bool {
	for r := s.watches.head; r != nil; r = r.next {
		if r.beforeSleep != nil {
			r.beforeSleep()
		}
		if r.condition() {
			return false
		}
	}
	return true
}

// Nudge wakes a rank, which may be this one, so that it looks at its watches.
func (e *Engine) Nudge(p *Peer) {
	if p.addr == e.config.Self {
		e.Wake()
		return
	}
	e.mu.Lock()
	p.out.sendControl(&wire.Header{Kind: wire.Credit}, nil) // of nothing
	e.leave()
}

// CompareCalls is for collectives that send no message that could show a mismatch. While a collective
// with some tag is blocked, findClash runs now and then, under the lock. It may be nil.
func (c *Context) CompareCalls(findClash func(tag int) (from wire.Addr, clash StampError, found bool)) {
	c.engine.mu.Lock()
	defer c.engine.mu.Unlock()
	c.findClash = findClash
}

func (s *pollSet) unwatch(r *request) {
	s.watches.remove(r)
	r.countExpected(-1)
}
