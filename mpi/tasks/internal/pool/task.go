package pool

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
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
	ctx     context.Context
	cancel  context.CancelCauseFunc // only in a gang
	comm    *mpi.Comm
	exiting bool // it has called runtime.Goexit

	stopRevoking func() bool // set with a gang's comm

	// These are guarded by node.mu.
	occupies, yielded, returned bool
	waiters                     int
	family                      *family // nil until it submits
}

// Comm returns the communicator of the task's ranks.
func (t *Task) Comm() *mpi.Comm { return t.comm }

// Context ends when the task's result is no longer wanted.
func (t *Task) Context() context.Context { return t.ctx }

// Attempt counts from 1.
func (t *Task) Attempt() int {
	if t.call == nil {
		return 1
	}
	return t.call.attempt()
}

// Gathers reports whether the task's argument is the list of its inputs' values.
func (t *Task) Gathers() bool { return t.call.Spec.Gather }

// Priority returns the priority of the task's own call.
func (t *Task) Priority() int32 {
	if t.call == nil {
		return 0
	}
	return t.call.Priority
}

// execute runs the task and calls done, even if the task ends its goroutine.
func (t *Task) execute(done func(*outcome)) {
	n, c := t.node, t.call
	o := &outcome{ID: c.id(), Attempts: c.attempt()}
	if t.journal {
		o.Place, o.Started = &n.self.Place, time.Now().UnixNano()
	}
	var span mpi.Span
	if n.world.Tracing() {
		span = n.world.Span(c.Spec.Func, fmt.Sprintf("task %v, attempt %d", c.Key, c.attempt()))
	}
	err := errGoexit
	defer func() {
		if value := recover(); value != nil {
			err = panicked(value)
		}
		t.exiting = err == errGoexit //nolint:errorlint // only this function sets it
		t.judge(o, err)
		if err := t.awaitChildren(); o.Verdict == succeeded {
			t.judge(o, err)
		}
		if c.ganged() {
			t.leaveGang(o)
		}
		span.End()
		if t.journal {
			o.Ended = time.Now().UnixNano()
		}
		done(o)
	}()
	o.Value, err = t.run()
}

func panicked(value any) error { return fmt.Errorf("%w: %v\n\n%s", ErrPanic, value, debug.Stack()) }

func (t *Task) run() ([]byte, error) {
	c := t.call
	if c.ganged() {
		if err := t.joinGang(); err != nil {
			return nil, err
		}
	}
	body := t.node.find(c.Spec.Func)
	if body == nil {
		return nil, errors.New("this rank's program has registered no function of that name")
	}
	return body(t, c.Args, c.inputs())
}

func (t *Task) judge(o *outcome, err error) {
	if err == nil {
		return
	}
	o.Verdict, o.Value = failed, nil
	attempts := ""
	if o.Attempts > 1 {
		attempts = fmt.Sprintf(" at attempt %d", o.Attempts)
	}
	o.Failure = failuref("task %s failed%s on %s: %w", t.call.Spec.Func, attempts, describe(t.node.self.Place), err)
	if !t.call.ganged() {
		return
	}
	switch {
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

func (t *Task) leaveGang(o *outcome) {
	if t.comm != t.node.alone {
		if t.comm.Rank() != 0 {
			o.Value = nil
		}
		t.stopRevoking()
		_ = t.comm.Free() // the task may have freed it
	}
	t.cancel(nil)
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
