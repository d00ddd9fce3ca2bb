package engine

import (
	"context"
	"errors"
	"slices"
)

// Request is a handle on a transfer. Collecting or freeing it makes it and all its
// copies null, after which every method is harmless. The zero Request is null too.
type Request struct {
	r          *request
	generation uint32
}

// ErrNull is what a null Request gives for an outcome.
var ErrNull = errors.New("the request is null")

func (r *request) handle() Request { return Request{r, r.generation} }

func (h Request) stale() bool { return h.r.generation != h.generation }

// lock takes the engine's lock, unless h is null.
func (h Request) lock() *Engine {
	if h.r == nil {
		return nil
	}
	e := h.r.engine
	e.mu.Lock()
	if h.stale() {
		e.mu.Unlock()
		return nil
	}
	return e
}

// NewRequest returns a request for work on a goroutine of its own, which Complete finishes.
func (e *Engine) NewRequest(call string) Request {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.newExternal(call).handle()
}

func (e *Engine) newExternal(call string) *request {
	r := e.newRequest()
	r.phase, r.call, r.context, r.peer = external, call, nil, nil
	return r
}

// Unstarted returns a request that has failed with err. Until it is collected, stall reports give err as a likely cause.
func (e *Engine) Unstarted(err error) Request {
	e.mu.Lock()
	defer e.mu.Unlock()
	r := e.newExternal("")
	r.phase, r.err, e.unstarted = done, err, r.handle()
	return r.handle()
}

// Complete finishes a request from NewRequest.
func (h Request) Complete(err error) {
	if e := h.lock(); e != nil {
		if h.r.phase == external {
			h.r.finish(err)
		}
		e.mu.Unlock()
	}
}

// Elsewhere reports whether h awaits Complete, which the end of a context does not hasten.
func (h Request) Elsewhere() bool {
	e := h.lock()
	if e == nil {
		return false
	}
	defer e.mu.Unlock()
	return h.r.phase == external
}

// Wait collects the outcome. If ctx, which may be nil, ends first, it abandons the transfer.
func (h Request) Wait(ctx context.Context, status *Status) error {
	e := h.lock()
	if e == nil {
		return ErrNull
	}
	if h.r.phase == external {
		ctx = nil // its buffers are in use until the work notices ctx itself
	}
	err := h.r.complete(ctx)
	if h.stale() {
		err = ErrNull
	} else {
		h.r.report(status)
		e.pools.recycleRequest(h.r)
	}
	e.leave()
	return err
}

// Collect is Wait for a request that has finished, and otherwise does nothing. It makes no progress, so a task may call it.
func (h Request) Collect(status *Status) (finished bool, err error) {
	e := h.lock()
	if e == nil {
		return true, ErrNull
	}
	r := h.r
	if finished = r.phase == done; finished {
		err = r.err
		r.report(status)
		e.pools.recycleRequest(r)
	}
	e.mu.Unlock()
	return finished, err
}

// Peek is Wait that neither waits nor collects. With poll it first makes progress once.
func (h Request) Peek(ctx context.Context, poll bool, status *Status) (finished bool, err error) {
	e := h.lock()
	if e == nil {
		return true, ErrNull
	}
	defer e.leave()
	r := h.r
	if poll && (r.phase != done || e.hasChores()) {
		if e.poll(); !h.stale() && r.phase == external && r.task != nil {
			e.inspectPolled(r)
		}
	}
	if !h.stale() && r.phase > external && ctx != nil && ctx.Err() != nil {
		r.abandon(context.Cause(ctx))
	}
	switch {
	case h.stale():
		return true, ErrNull
	case r.phase != done:
		return false, nil
	}
	r.report(status)
	return true, r.err
}

var alreadyFinished = func() chan struct{} {
	c := make(chan struct{})
	close(c)
	return c
}()

// Done returns a channel that is closed once the request has finished or is null.
func (h Request) Done() <-chan struct{} {
	e := h.lock()
	if e == nil {
		return alreadyFinished
	}
	defer e.mu.Unlock()
	r := h.r
	if r.phase == done {
		return alreadyFinished
	}
	if r.finished == nil {
		r.finished, r.hasRare = make(chan struct{}), true
		e.addSleeper()
	}
	return r.finished
}

// WaitAny returns once one of requests, none of them zero, is finished or null, or ctx ends. It changes none.
func WaitAny(ctx context.Context, requests []Request) {
	if e := requests[0].lock(); e != nil {
		defer e.leave()
		if e.activity.calls++; !slices.ContainsFunc(requests, Request.stale) {
			_ = e.await(ctx, &goal{many: requests}) // the caller looks at ctx with each request
		}
	}
}

// WaitBytes waits until n bytes of a receive have arrived, it is finished, or ctx ends.
func (h Request) WaitBytes(ctx context.Context, n int) (arrived int, finished bool) {
	e := h.lock()
	if e == nil {
		return 0, true
	}
	defer e.leave()
	if h.r.staged = true; h.r.phase == posted {
		h.r.moved = 0
	}
	e.activity.calls++
	_ = e.await(ctx, &goal{one: h.r, bytes: n}) // the caller sees that too few came
	return h.r.moved, h.r.phase == done
}

// Supply releases the first n bytes of a staged send.
func (h Request) Supply(n int) {
	if e := h.lock(); e != nil {
		defer e.leave()
		r := h.r
		r.supplied = max(r.supplied, min(n, r.room))
		if p := r.peer; r.phase == sending {
			p.out.advance(r)
			p.out.flush()
		}
	}
}

// Cancel withdraws an unmatched receive or a send that has not begun, and otherwise does nothing.
func (h Request) Cancel() {
	if e := h.lock(); e != nil {
		defer e.leave()
		if r := h.r; r.phase == posted || r.phase == queued || r.phase == watching {
			r.cancelled = true
			r.fail(nil)
		}
	}
}

// Abandon finishes the transfer now, as the end of Wait's context does.
func (h Request) Abandon(cause error) {
	if e := h.lock(); e != nil {
		defer e.leave()
		h.r.abandon(cause)
	}
}

// Free lets the transfer finish with nobody to collect it.
func (h Request) Free() {
	if e := h.lock(); e != nil {
		defer e.mu.Unlock()
		if h.r.freed = true; h.r.phase == done {
			e.pools.recycleRequest(h.r)
		}
	}
}
