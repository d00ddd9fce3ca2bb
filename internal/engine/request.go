package engine

import (
	"context"

	"github.com/gompirun/gompi/internal/match"
	"github.com/gompirun/gompi/internal/transport"
)

// Label names a request in stall reports.
type Label struct{ Call, Comm string }

// Status describes a received message. Sent is more than Bytes if it was truncated.
type Status struct {
	Source, Tag, Bytes, Sent int
	Stamp                    uint64
	From                     *Peer
	Cancelled                bool
}

type phase uint8

const (
	done      phase = iota
	external        // Complete finishes it
	queued          // a send that has not begun
	sending         // a send whose envelope has gone or is going
	posted          // a receive with no message yet
	probing         // as posted, but it leaves the message where it is
	receiving       // a receive that has its message's envelope
)

// Request is a transfer in progress.
type Request struct {
	engine  *Engine
	waiters []*waiter
	entry   match.Entry[*Request] // its key is the envelope or the pattern
	transfer
}

// transfer is the part of a Request that is cleared between uses.
type transfer struct {
	phase   phase
	channel Channel
	freed   bool
	idle    bool
	sync    bool
	staged  bool // a send waits for Supply; a receive wakes WaitBytes
	inFIFO  bool
	matched bool // a send has its Accept, or needs none
	lent    bool
	id      uint32 // of a message whose sender waits for Accept

	context  *Context
	peer     *Peer // nil while a receive from Any is unmatched
	remoteID uint64
	stamp    uint64
	label    Label

	data     []byte
	moved    int // bytes written or arrived
	limit    int // bytes to move in all
	supplied int
	loan     transport.Loan
	next     *Request

	status Status
	err    error
}

// fifo is a queue of requests. A request is in at most one.
type fifo struct{ head, tail *Request }

func (f *fifo) push(r *Request) {
	if f.head == nil {
		f.head = r
	} else {
		f.tail.next = r
	}
	f.tail, r.inFIFO = r, true
}

func (f *fifo) remove(r *Request) {
	var prev *Request
	link := &f.head
	for *link != r {
		prev = *link
		link = &prev.next
	}
	if *link = r.next; f.tail == r {
		f.tail = prev
	}
	r.next, r.inFIFO = nil, false
}

// finish completes a request that no queue holds any more.
func (e *Engine) finish(r *Request, err error) {
	r.phase, r.err, r.data = done, err, nil
	e.completions++
	r.wakeWaiters()
	if r.freed {
		e.recycleRequest(r)
	}
	if e.leaving != staying {
		e.checkLeaving()
	}
}

func (r *Request) wakeWaiters() {
	for _, w := range r.waiters {
		signal(w.woken)
	}
}

// NewRequest returns a request for work done elsewhere, which Complete finishes.
func (e *Engine) NewRequest(label Label) *Request {
	e.mu.Lock()
	defer e.mu.Unlock()
	r := e.newRequest()
	r.phase, r.label = external, label
	return r
}

// Complete finishes a request from NewRequest.
func (r *Request) Complete(err error) {
	e := r.engine
	e.mu.Lock()
	defer e.mu.Unlock()
	if r.phase == external {
		e.finish(r, err)
	}
}

// Wait returns the outcome, as often as asked until Free. If ctx, which may be nil, ends first, it abandons r.
func (r *Request) Wait(ctx context.Context) (Status, error) {
	e := r.engine
	e.mu.Lock()
	err := e.complete(ctx, r)
	status := r.status
	e.leave()
	return status, err
}

// complete waits for r under the lock. Work done elsewhere cannot be abandoned from here, and goes on.
func (e *Engine) complete(ctx context.Context, r *Request) error {
	if cause := e.await(ctx, &goal{one: r}); cause != nil {
		if r.phase == external {
			return cause
		}
		e.abandon(r, cause)
	}
	return r.err
}

// WaitAny returns the index of a finished request, or -1 if all are nil. Its only error is that of ctx, which withdraws nothing.
func (e *Engine) WaitAny(ctx context.Context, requests []*Request) (int, error) {
	e.mu.Lock()
	defer e.leave()
	g := goal{many: requests}
	if g.first() == nil {
		return -1, nil
	}
	if err := e.await(ctx, &g); err != nil {
		return -1, err
	}
	return g.finished(), nil
}

// WaitBytes waits until n bytes of a receive have arrived, it is finished, or ctx ends.
func (r *Request) WaitBytes(ctx context.Context, n int) (arrived int, finished bool) {
	e := r.engine
	e.mu.Lock()
	defer e.leave()
	if n > 0 {
		r.staged = true
		_ = e.await(ctx, &goal{one: r, bytes: n}) // the caller sees that too few came
	}
	return r.moved, r.phase == done
}

// Test makes progress once, and reports whether r is finished.
func (r *Request) Test() bool {
	e := r.engine
	e.mu.Lock()
	defer e.leave()
	if r.phase != done || len(e.backlog) > 0 {
		e.pollOnce()
	}
	return r.phase == done
}

// Done reports whether r is finished.
func (r *Request) Done() bool {
	r.engine.mu.Lock()
	defer r.engine.mu.Unlock()
	return r.phase == done
}

// Cancel withdraws an unmatched receive or a send that has not begun, and otherwise does nothing.
func (r *Request) Cancel() {
	e := r.engine
	e.mu.Lock()
	defer e.leave()
	if r.phase == posted || r.phase == queued {
		r.status.Cancelled = true
		e.fail(r, nil)
	}
}

// Abandon finishes r now, as the end of Wait's context does.
func (r *Request) Abandon(cause error) {
	r.engine.mu.Lock()
	defer r.engine.leave()
	r.engine.abandon(r, cause)
}

func (e *Engine) abandon(r *Request, cause error) {
	if r.phase == sending || r.phase == receiving {
		cause = &AbandonedError{Cause: cause}
	}
	e.fail(r, cause)
}

// Free gives r back, now or when it finishes.
func (r *Request) Free() {
	e := r.engine
	e.mu.Lock()
	if r.phase == done {
		e.recycleRequest(r)
	} else {
		r.freed = true
	}
	e.mu.Unlock()
}
