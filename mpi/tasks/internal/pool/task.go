package pool

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/gompirun/gompi/mpi"
)

var (
	errMemberGone = errors.New("another of the task's ranks has failed")
	errGoexit     = errors.New("its goroutine exited, as t.Fatal and t.Skip make it")
)

// Task is one attempt at a call on one rank, or the driver.
type Task struct {
	node    *node
	call    *call // nil for the driver
	term    int32
	journal bool
	comm    *mpi.Comm
	first   bool  // its result is the call's
	exiting bool  // it has called runtime.Goexit
	started int64 // Unix nanoseconds, only with a journal

	function *Function // nil if this rank's program lacks it
	batch    *batch    // nil unless it takes other calls with it

	taskContext
	watched atomic.Bool // its function has asked for ctx

	stopRevoking func() bool // set with a gang's comm

	// These are guarded by node.mu.
	occupies, yielded, returned      bool
	over, abandoned, listed, spanned bool
	waiters                          int
	family                           *family // nil until it submits
	interruption                     error   // why it was cancelled or timed out
	timer                            *time.Timer
	span                             mpi.Span
	dir                              string
}

type taskContext struct {
	ctx    context.Context
	cancel context.CancelCauseFunc // nil for the driver
}

// Comm returns the communicator of the task's ranks.
func (t *Task) Comm() *mpi.Comm { return t.comm }

// Context ends when the task's result is no longer wanted.
func (t *Task) Context() context.Context {
	t.watched.Store(true)
	return t.ctx
}

// Attempt counts from 1.
func (t *Task) Attempt() int {
	if t.call == nil {
		return 1
	}
	return t.call.attempt()
}

// Priority returns the priority of the task's own call.
func (t *Task) Priority() int32 {
	if t.call == nil {
		return 0
	}
	return t.call.Priority
}

// execute runs the task and calls done, even if the task ends its goroutine.
func (t *Task) execute(done func(*outcome)) {
	c := t.call
	o := t.newOutcome(c)
	err := errGoexit
	var result Result
	var others []Result // of its batch
	defer func() {
		if value := recover(); value != nil {
			err = panicked(value)
		}
		t.exiting = err == errGoexit //nolint:errorlint // only this function sets it
		t.judge(o, err)
		if err := t.awaitChildren(); o.Verdict == succeeded {
			t.judge(o, err)
		}
		if o.Verdict == succeeded && t.first {
			t.judge(o, t.deposit(c, o, result))
		}
		if o.Verdict == succeeded && len(others) > 0 {
			t.judge(o, t.depositBatch(o, others))
		}
		if c.ganged() {
			t.leaveGang()
		}
		t.removeDir()
		t.stamp(o)
		done(o)
	}()
	result, others, err = t.run()
}

// beginSpan shows the task in a trace, and in gompirun status.
func (t *Task) beginSpan() {
	c := t.call
	t.span, t.spanned = t.node.world.Span(c.Spec.Func, fmt.Sprintf("task %v, attempt %d", c.Key, c.attempt())), true
}

func (t *Task) newOutcome(c *call) *outcome {
	o := &outcome{ID: c.id(), Attempts: c.attempt()}
	if t.journal {
		o.Place, o.Started = &t.node.self.Place, t.started
	}
	return o
}

func (t *Task) stamp(o *outcome) {
	if t.journal {
		o.Ended = time.Now().UnixNano()
	}
}

func panicked(value any) error { return fmt.Errorf("%w: %v\n\n%s", ErrPanic, value, debug.Stack()) }

func (t *Task) run() (result Result, others []Result, err error) {
	if t.call.ganged() {
		if err := t.joinGang(); err != nil {
			return result, nil, err
		}
	}
	switch {
	case t.function == nil:
		return result, nil, errors.New("this rank's program has registered no function of that name")
	case t.function.Run != nil:
		arg, err := t.argument(t.call)
		if err == nil {
			result, err = t.function.Run(t, arg)
		}
		return result, nil, err
	}
	calls := []*call{t.call}
	if t.batch != nil {
		if t.batch.open {
			t.gatherBatch()
		}
		calls = t.batch.calls
	}
	results, err := t.runBatch(calls)
	if err != nil {
		return result, nil, err
	}
	return results[0], results[1:], nil
}

func (t *Task) fail(o *outcome, err error) {
	o.Verdict, o.Value, o.Blobs = failed, nil, nil
	attempts := ""
	if o.Attempts > 1 {
		attempts = fmt.Sprintf(" at attempt %d", o.Attempts)
	}
	o.Failure = failuref("task %s failed%s on %s: %w", t.call.Spec.Func, attempts, describe(t.node.self.Place), err)
}

// judge makes err, if there is one, the attempt's outcome. An interrupted task fails whatever it returns.
func (t *Task) judge(o *outcome, err error) {
	var interrupted bool
	if t.ctx.Err() != nil {
		cause := t.cause()
		if interrupted = errors.Is(cause, ErrTimeLimit) || errors.Is(cause, ErrCancelled); interrupted && !errors.Is(err, cause) {
			err = cause
		}
	}
	if err == nil {
		return
	}
	t.fail(o, err)
	if !t.call.ganged() {
		return
	}
	switch {
	case interrupted:
	case len(t.comm.Failed()) > 0, t.comm == t.node.alone && errors.Is(err, mpi.ErrProcFailed):
		o.Verdict = lost
	case t.ctx.Err() != nil, errors.Is(err, mpi.ErrRevoked):
		o.Verdict = followed
	}
	t.revoke()
}

func (t *Task) revoke() {
	if t.comm != t.node.alone {
		t.comm.Revoke()
	}
}

// joinGang makes the task's communicator. If a scheduler dies, some members may
// never come. CreateGroup is then left to wait, since giving it up would revoke the pool's communicator.
func (t *Task) joinGang() error {
	home, plan := t.node.home, t.call.Spec.Gang
	group, err := home.Group().Incl(plan.Ranks...)
	if err != nil {
		return err
	}
	type creation struct {
		comm *mpi.Comm
		err  error
	}
	created := make(chan creation)
	go func() {
		comm, err := home.Idle().CreateGroup(group, plan.Tag)
		select {
		case created <- creation{comm, err}:
		case <-t.ctx.Done():
			_ = comm.Free() // it is fresh, or nil
		}
	}()
	select {
	case c := <-created:
		if c.err == nil {
			t.comm = c.comm
			t.stopRevoking = context.AfterFunc(t.ctx, c.comm.Revoke)
		}
		return c.err
	case <-t.ctx.Done():
		return context.Cause(t.ctx)
	}
}

func (t *Task) leaveGang() {
	if t.comm != t.node.alone {
		t.stopRevoking()
		_ = t.comm.Free() // the task may have freed it
	}
}

// await waits for a value from ready, and meanwhile leaves the rank to other tasks.
func await[T any](t *Task, ready <-chan T) (value T, err error) {
	select {
	case value = <-ready:
		return value, nil
	default:
	}
	n := t.node
	n.mu.Lock()
	if t.call != nil {
		n.worker.suspend(t)
	}
	n.settle()
	n.mu.Unlock()
	select {
	case value = <-ready:
	case <-t.ctx.Done():
		err = context.Cause(t.ctx)
	}
	if t.call != nil {
		n.mu.Lock()
		n.worker.resume(t)
		n.mu.Unlock()
		n.kick()
	}
	return value, err
}
