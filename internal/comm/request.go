package comm

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/gompirun/gompi/internal/buffer"
	"github.com/gompirun/gompi/internal/engine"
)

// Request is a handle on pending work. Once its result has been collected, it
// and all its copies are null, and the pending is reused under a new generation.
type Request struct {
	pending    *pending
	generation uint32
}

type pending struct {
	// state holds the generation in its top half, and below that the number of
	// calls that are using the pending. The last to leave a past generation recycles it.
	state atomic.Uint64

	comm      *Comm
	ctx       context.Context
	call      string
	peer, tag int
	transfer  *engine.Request // nil if the work never started
	err       error           // why not; nil for ProcNull
	receives  bool
	buffer    buffer.Desc // of a receive
	stage     buffer.Stage

	storing sync.Mutex // guards the rest
	stored  int        // how much of stage has reached buffer
	failure error      // why no more will
}

const oneGeneration = 1 << 32

var pendingPool = sync.Pool{New: func() any { return new(pending) }}

func (c *Comm) newPending(call string, peer, tag int) *pending {
	p := pendingPool.Get().(*pending)
	p.comm, p.ctx, p.call, p.peer, p.tag = c, c.ctx, call, peer, tag
	return p
}

func (p *pending) handle() Request { return Request{p, uint32(p.state.Load() / oneGeneration)} }

// advance adds to the state, unless r is null.
func (r Request) advance(by uint64) bool {
	for r.pending != nil {
		state := r.pending.state.Load()
		if uint32(state/oneGeneration) != r.generation {
			break
		}
		if r.pending.state.CompareAndSwap(state, state+by) {
			return true
		}
	}
	return false
}

func (r Request) null() bool { return !r.advance(0) }

func (r Request) enter() bool { return r.advance(1) }

func (r Request) leave() {
	p := r.pending
	if state := p.state.Add(^uint64(0)); state%oneGeneration != 0 || uint32(state/oneGeneration) == r.generation {
		return
	}
	if p.transfer != nil {
		p.transfer.Free()
	}
	if p.stage.Data != nil {
		p.stage.Release()
		p.stored, p.failure = 0, nil
	}
	p.comm, p.ctx, p.transfer, p.err, p.receives, p.buffer = nil, nil, nil, nil, false, buffer.Desc{}
	pendingPool.Put(p)
}

// collect waits for an entered request and makes it null. ok is false if another call got there first.
func (r Request) collect() (status Status, ok bool, err error) {
	status, err = r.pending.wait()
	if !r.advance(oneGeneration) {
		return emptyStatus, false, nil
	}
	return status, true, err
}

// wait may be repeated.
func (p *pending) wait() (Status, error) {
	if p.transfer == nil {
		if p.err != nil {
			return emptyStatus, p.comm.failTransfer(p.call, p.peer, p.tag, p.err)
		}
		return nullStatus, nil
	}
	unstages := p.receives && p.stage.Data != nil
	if unstages && p.buffer.Streams() {
		p.stream()
	}
	got, err := p.transfer.Wait(p.ctx)
	if err == nil && unstages {
		err = p.store(got.Bytes)
	}
	switch {
	case err != nil && p.peer == Undefined: // a collective, which has made its own error
		return emptyStatus, p.comm.fail(p.call, err)
	case err != nil:
		return emptyStatus, p.comm.failTransfer(p.call, p.peer, p.tag, err)
	case got.Cancelled:
		return Status{Source: AnySource, Tag: AnyTag, Cancelled: true}, nil
	case p.receives:
		return p.comm.received(p.call, p.buffer, &got)
	}
	return emptyStatus, nil
}

// stream copies a message to the device piece by piece as it arrives.
func (p *pending) stream() {
	for want := devicePiece; want < len(p.stage.Data); {
		arrived, done := p.transfer.WaitBytes(p.ctx, want)
		if done || arrived < want || p.store(arrived) != nil {
			return
		}
		want = arrived + devicePiece
	}
}

// store brings the first n bytes of the stage to the buffer.
func (p *pending) store(n int) error {
	p.storing.Lock()
	defer p.storing.Unlock()
	if p.failure == nil && n > p.stored {
		if p.buffer.Streams() {
			p.failure = p.buffer.StoreAt(p.stage.Data[p.stored:n], p.stored)
		} else {
			p.failure = p.buffer.Store(p.stage.Data[:n])
		}
		p.stored = n
	}
	return p.failure
}

// ready reports whether wait would return at once, after driving progress if asked.
func (p *pending) ready(progress bool) bool {
	return p.transfer == nil || p.transfer.Done() || progress && p.transfer.Test() || p.ctx != nil && p.ctx.Err() != nil
}

// Wait waits for r and collects its result.
func (r Request) Wait() (Status, error) {
	if !r.enter() {
		return emptyStatus, nil
	}
	recorder := r.pending.comm.trace
	begin := recorder.Begin()
	status, _, err := r.collect()
	r.leave()
	recorder.Call("Wait", begin)
	return status, err
}

// Test collects r's result if it is there.
func (r Request) Test() (Status, bool, error) {
	status, done, err := r.Peek()
	if done {
		return trueAnd(r.Wait())
	}
	return status, false, err
}

func trueAnd(status Status, err error) (Status, bool, error) { return status, true, err }

// Peek is Test without making r null.
func (r Request) Peek() (Status, bool, error) {
	if !r.enter() {
		return emptyStatus, true, nil
	}
	defer r.leave()
	if !r.pending.ready(true) {
		return emptyStatus, false, nil
	}
	return trueAnd(r.pending.wait())
}

// Cancel withdraws r if it has not been matched. It must still be collected.
func (r Request) Cancel() {
	if r.enter() {
		if r.pending.transfer != nil {
			r.pending.transfer.Cancel()
		}
		r.leave()
	}
}

// Some collects up to limit finished requests and passes each to collected. With
// block it waits until there is one. It reports whether any request was not null.
func Some(requests []Request, limit int, block bool, collected func(i int, status Status, err error)) (active bool) {
	for {
		found := 0
		active = false
		for i, r := range requests {
			if found == limit {
				break
			}
			if !r.enter() {
				continue
			}
			if r.pending.ready(!active) {
				if status, ok, err := r.collect(); ok {
					collected(i, status, err)
					found++
				}
			}
			active = true
			r.leave()
		}
		if found > 0 || !active || !block {
			return active
		}
		awaitAny(requests)
	}
}

// awaitAny returns once a request is ready or null.
func awaitAny(requests []Request) {
	transfers := make([]*engine.Request, 0, len(requests))
	var waiter *Comm
	var ctx context.Context
	for _, r := range requests {
		if !r.enter() {
			continue
		}
		defer r.leave()
		p := r.pending
		if p.ready(false) {
			return
		}
		waiter, transfers = p.comm, append(transfers, p.transfer)
		switch {
		case ctx == nil:
			ctx = p.ctx
		case p.ctx != nil && p.ctx != ctx:
			var cancel context.CancelFunc
			ctx, cancel = context.WithCancel(ctx)
			defer cancel()
			defer context.AfterFunc(p.ctx, cancel)()
		}
	}
	if waiter != nil {
		begin := waiter.trace.Begin()
		_, _ = waiter.engine.WaitAny(ctx, transfers) // a request whose context has ended is ready
		waiter.trace.Call("WaitAny", begin)
	}
}
