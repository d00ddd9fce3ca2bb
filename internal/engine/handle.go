package engine

import (
	"context"
	"errors"
	"slices"
)

// Request is a handle on a transfer. Wait and Free make it and all its copies
// null, after which every method is harmless. The zero Request is null too.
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

// NewRequest returns a request for work done elsewhere, which Complete finishes.
func (e *Engine) NewRequest(call string) Request {
	e.mu.Lock()
	defer e.mu.Unlock()
	r := e.newRequest()
	r.phase, r.call = external, call
	return r.handle()
}

// Unstarted returns a request that has failed with err. Until it is collected, stall reports give err as a likely cause.
func (e *Engine) Unstarted(err error) Request {
	e.mu.Lock()
	defer e.mu.Unlock()
	r := e.newRequest()
	r.err, e.unstarted = err, r.handle()
	return r.handle()
}

// Complete finishes a request from NewRequest.
func (h Request) Complete(err error) {
	if e := h.lock(); e != nil {
		e.finish(h.r, err)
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
	r := h.r
	if r.phase == external {
		ctx = nil // its buffers are in use until the work notices ctx itself
	}
	err := e.complete(ctx, r)
	if h.stale() {
		err = ErrNull
	} else {
		r.report(status)
		e.recycleRequest(r)
	}
	e.leave()
	return err
}

// Peek is Wait that neither waits nor collects. With poll it first makes progress once.
func (h Request) Peek(ctx context.Context, poll bool, status *Status) (finished bool, err error) {
	e := h.lock()
	if e == nil {
		return true, ErrNull
	}
	defer e.leave()
	r := h.r
	if poll && (r.phase != done || len(e.backlog) > 0) {
		if e.pollOnce(); h.stale() {
			return true, ErrNull
		}
	}
	if r.phase > external && ctx != nil && ctx.Err() != nil {
		e.abandon(r, context.Cause(ctx))
	}
	if r.phase != done {
		return false, nil
	}
	r.report(status)
	return true, r.err
}

// WaitAny returns once one of requests, none of them zero, is finished or null, or ctx ends. It changes none.
func WaitAny(ctx context.Context, requests []Request) {
	if e := requests[0].lock(); e != nil {
		defer e.leave()
		if !slices.ContainsFunc(requests, Request.stale) {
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
	h.r.staged = true
	_ = e.await(ctx, &goal{one: h.r, bytes: n}) // the caller sees that too few came
	return h.r.moved, h.r.phase == done
}

// Supply releases the first n bytes of a staged send.
func (h Request) Supply(n int) {
	if e := h.lock(); e != nil {
		defer e.leave()
		r := h.r
		r.supplied = max(r.supplied, min(n, len(r.data)))
		if p := r.peer; r.phase == sending {
			e.advanceSend(r)
			e.flush(p)
		}
	}
}

// Cancel withdraws an unmatched receive or a send that has not begun, and otherwise does nothing.
func (h Request) Cancel() {
	if e := h.lock(); e != nil {
		defer e.leave()
		if r := h.r; r.phase == posted || r.phase == queued {
			r.cancelled = true
			e.fail(r, nil)
		}
	}
}

// Abandon finishes the transfer now, as the end of Wait's context does.
func (h Request) Abandon(cause error) {
	if e := h.lock(); e != nil {
		defer e.leave()
		e.abandon(h.r, cause)
	}
}

// Free lets the transfer finish with nobody to collect it.
func (h Request) Free() {
	if e := h.lock(); e != nil {
		defer e.mu.Unlock()
		if h.r.freed = true; h.r.phase == done {
			e.recycleRequest(h.r)
		}
	}
}
