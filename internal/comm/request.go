package comm

import (
	"context"
	"errors"
	"fmt"

	"github.com/gompirun/gompi/internal/engine"
	"github.com/gompirun/gompi/internal/mpierr"
)

// Request is a handle on pending work. Once its result has been collected, it
// and all its copies are null. It has four words, so that it travels in registers.
type Request struct {
	transfer engine.Request
	comm     *Comm
	staged   *stagedTransfer // nil if the engine uses the program's own buffer
}

// outcome is how work done outside the engine hands a Status through it.
type outcome struct {
	status Status
	err    error
}

func (o *outcome) Error() string { return fmt.Sprint(o.err) }

var procNullOutcome = &outcome{status: nullStatus}

// NewRequest returns a request for work on a goroutine of its own, and the function that finishes it.
func (c *Comm) NewRequest(call string) (Request, func(Status, error)) {
	transfer := c.engine.NewRequest(call)
	return Request{transfer: transfer, comm: c}, func(status Status, err error) { transfer.Complete(&outcome{status, err}) }
}

// neverStarted is the empty stage that marks a request whose arguments were invalid.
var neverStarted = new(stagedTransfer)

// unstarted returns the request of a transfer that failed with err or, if that is nil, is with ProcNull.
func (c *Comm) unstarted(call string, peer, tag int, err error) Request {
	if err == nil {
		transfer := c.engine.NewRequest(call)
		transfer.Complete(procNullOutcome)
		return Request{transfer: transfer, comm: c}
	}
	return Request{c.engine.Unstarted(c.failTransfer(call, peer, tag, err)), c, neverStarted}
}

// GiveUpIfUnstarted looks for a request that could not start. If there is one, the
// others may wait for an answer to it, so it ends and collects them all, and returns its error.
func GiveUpIfUnstarted(requests []Request) error {
	for i := range requests {
		if requests[i].staged != neverStarted {
			continue
		}
		if _, err := requests[i].Wait(); err != nil {
			giveUp(requests, classify(err))
			return err
		}
	}
	return nil
}

func giveUp(requests []Request, cause *mpierr.Error) {
	for _, r := range requests {
		r.Cancel()
	}
	for _, r := range requests {
		if done, _ := r.peek(true, &engine.Status{}); !done {
			r.comm.revokeAfter(cause)
			if !r.transfer.Elsewhere() { // a collective uses its buffers until it sees the revocation
				r.transfer.Abandon(cause)
			}
		}
		_, _ = r.Wait() // cause is the error that matters
	}
}

// Wait waits for r and collects its result.
func (r Request) Wait() (Status, error) {
	c := r.comm
	if c == nil {
		return emptyStatus, nil
	}
	begin := c.trace.Begin()
	if r.staged == nil {
		switch role, key, bytes, stamp := r.transfer.WaitExact(c.ctx); role {
		case engine.Receiver:
			c.trace.Call("Wait", begin)
			return Status{Source: int(key.Source), Tag: int(key.Tag), Count: stampedCount(stamp), Bytes: bytes}, nil
		case engine.Sender:
			c.trace.Call("Wait", begin)
			return Status{Source: AnySource, Tag: AnyTag}, nil
		}
	}
	status, err := r.collectInFull()
	c.trace.Call("Wait", begin)
	return status, err
}

func (r Request) collectInFull() (Status, error) {
	var got engine.Status
	return r.conclude(&got, r.collect(&got))
}

func (r Request) collect(got *engine.Status) error {
	if r.staged != nil {
		r.staged.stream(r.comm.ctx, r.transfer)
	}
	return r.transfer.Wait(r.comm.ctx, got)
}

// conclude is result for the call that has collected r, which alone may release its stage.
func (r Request) conclude(got *engine.Status, err error) (Status, error) {
	if r.staged != nil && !errors.Is(err, engine.ErrNull) {
		defer r.staged.release()
	}
	return r.result(got, err)
}

// result puts the engine's outcome in the program's terms.
func (r Request) result(got *engine.Status, err error) (Status, error) {
	if err == nil && r.staged != nil && got.Role == engine.Receiver && !got.Cancelled {
		err = r.staged.store(got.Bytes)
	}
	switch {
	case err != nil:
		return r.failure(got, err)
	case got.Cancelled:
		return Status{Source: AnySource, Tag: AnyTag, Count: cancelledCount}, nil
	case got.Role == engine.Receiver:
		return r.comm.received(got)
	}
	return emptyStatus, nil
}

func (r Request) failure(got *engine.Status, err error) (Status, error) {
	if o, ok := errors.AsType[*outcome](err); ok {
		return o.status, o.err
	}
	switch {
	case errors.Is(err, engine.ErrNull):
		return emptyStatus, nil
	case got.Role == engine.Elsewhere: // it has made its own error
		return emptyStatus, err
	}
	peer, tag := AnySource, got.Tag
	if got.Peer != nil {
		peer = r.comm.remote.rankOf(got.Peer.Addr())
	}
	if tag == engine.Any {
		tag = AnyTag
	}
	return emptyStatus, r.comm.failTransfer(got.Call, peer, tag, err)
}

// peek makes progress once if asked, and gives engine.ErrNull for a null request.
func (r Request) peek(poll bool, got *engine.Status) (done bool, err error) {
	if r.comm == nil {
		return true, engine.ErrNull
	}
	return r.transfer.Peek(r.comm.ctx, poll, got)
}

// Done returns a channel that is closed once Wait would not block.
func (r Request) Done() <-chan struct{} {
	done := r.transfer.Done()
	if r.comm == nil || r.comm.ctx == nil {
		return done
	}
	go func() {
		select {
		case <-done:
		case <-r.comm.ctx.Done():
			_, _ = r.peek(false, &engine.Status{}) // it abandons the transfer, and Wait says so
		}
	}()
	return done
}

// Test collects r's result if it is there.
func (r Request) Test() (Status, bool, error) {
	if done, _ := r.peek(true, &engine.Status{}); !done {
		return emptyStatus, false, nil
	}
	status, err := r.Wait()
	return status, true, err
}

// Peek is Test without making r null.
func (r Request) Peek() (Status, bool, error) {
	var got engine.Status
	done, err := r.peek(true, &got)
	if !done {
		return emptyStatus, false, nil
	}
	status, err := r.result(&got, err)
	return status, true, err
}

// Free lets r finish with nobody to collect it. It becomes null then.
func (r Request) Free() {
	if r.staged == nil {
		r.transfer.Free()
		return
	}
	go func() { _, _ = r.Wait() }() // only a wait copies to a device, and releases the stage
}

// Cancel withdraws r if it has not been matched. It must still be collected.
func (r Request) Cancel() { r.transfer.Cancel() }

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
			var got engine.Status
			done, err := r.peek(!active, &got)
			if done && !errors.Is(err, engine.ErrNull) {
				err = r.collect(&got)
			}
			if errors.Is(err, engine.ErrNull) {
				continue
			}
			if active = true; done {
				status, err := r.conclude(&got, err)
				collected(i, status, err)
				found++
			}
		}
		if found > 0 || !active || !block {
			return active
		}
		awaitAny(requests)
	}
}

// awaitAny returns once a request has finished or its context has ended.
func awaitAny(requests []Request) {
	transfers := make([]engine.Request, 0, 32)
	var waiter *Comm
	var ctx context.Context
	for _, r := range requests {
		done, err := r.peek(false, &engine.Status{})
		if errors.Is(err, engine.ErrNull) {
			continue
		}
		if done {
			return
		}
		waiter, transfers = r.comm, append(transfers, r.transfer)
		switch theirs := r.comm.ctx; {
		case theirs == nil || theirs == ctx || r.transfer.Elsewhere():
		case ctx == nil:
			ctx = theirs
		default:
			var cancel context.CancelFunc
			ctx, cancel = context.WithCancel(ctx)
			defer cancel()
			defer context.AfterFunc(theirs, cancel)()
		}
	}
	if waiter != nil {
		begin := waiter.trace.Begin()
		engine.WaitAny(ctx, transfers)
		waiter.trace.Call("WaitAny", begin)
	}
}
