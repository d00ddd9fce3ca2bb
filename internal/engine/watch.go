package engine

import "context"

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

// Await is Watch, and a wait for its request.
func (e *Engine) Await(ctx context.Context, d *Recv, condition func() bool) error {
	if e.config.Pace == OwnCore {
		for range briefPolls {
			if condition() {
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
		r.condition, r.hasRare = condition, true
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

func (s *pollSet) unwatch(r *request) {
	s.watches.remove(r)
	r.countExpected(-1)
}
