package pool

import (
	"fmt"
	"time"
)

// A batch that is not full waits while calls keep coming, a pause at a time.
const (
	batchPause  = time.Millisecond
	batchPauses = 20
)

// batch is calls of one function that run as one task. The first is the task's own.
type batch struct {
	calls    []*call
	open     bool // it may still take calls
	outcomes []*outcome
}

func (c *call) batchable() bool { return c.width() == 1 && !c.ganged() && c.Spec.TimeLimit == 0 }

// fill moves queued calls into t's batch, and reports whether it took some and has room for more.
func (w *worker) fill(t *Task) (growing bool) {
	b, before := t.batch, len(t.batch.calls)
	for t.term == w.term && len(b.calls) < t.function.BatchSize && w.queue.len() > 0 {
		if c := w.queue.head().call; c.Spec.Func != t.call.Spec.Func || !c.batchable() {
			break
		}
		b.calls = append(b.calls, w.queue.pop().call)
		w.batched++
	}
	return len(b.calls) > before && len(b.calls) < t.function.BatchSize
}

func (t *Task) gatherBatch() {
	n := t.node
	n.mu.Lock()
	defer n.mu.Unlock()
	n.worker.fill(t)
	for range batchPauses {
		if len(t.batch.calls) == t.function.BatchSize {
			return
		}
		n.settle() // asks for more
		n.mu.Unlock()
		time.Sleep(batchPause)
		n.mu.Lock()
		if n.poll(); !n.worker.fill(t) {
			return
		}
	}
}

// runBatch returns a result for each of calls.
func (t *Task) runBatch(calls []*call) ([]Result, error) {
	args := make([]Argument, len(calls))
	for i, c := range calls {
		var err error
		if args[i], err = t.argument(c); err != nil {
			return nil, err
		}
	}
	results, err := t.function.RunBatch(t, args)
	if err == nil && len(results) != len(args) {
		return nil, fmt.Errorf("it returned %d results for %d arguments", len(results), len(args))
	}
	return results, err
}

// depositBatch gives outcomes to the calls after the first, whose outcome is first.
func (t *Task) depositBatch(first *outcome, results []Result) error {
	for i, c := range t.batch.calls[1:] {
		o := t.newOutcome(c)
		o.Started = first.Started
		if err := t.deposit(c, o, results[i]); err != nil {
			return err
		}
		t.stamp(o)
		t.batch.outcomes = append(t.batch.outcomes, o)
	}
	return nil
}

// concludeBatch reports the other calls of a batch. One that has failed runs again
// in halves, until the failure is that of a single call: it then returns false.
func (w *worker) concludeBatch(t *Task, first *outcome) (reported bool) {
	calls := t.batch.calls
	if first.Verdict != succeeded && len(calls) > 1 {
		w.halves = append(w.halves, calls[len(calls)/2:], calls[:len(calls)/2])
		w.batched++
		return false
	}
	w.batched -= len(calls) - 1
	w.pace.tasks, w.pace.ever = w.pace.tasks+float64(len(calls)-1), w.pace.ever+len(calls)-1
	w.report().Outcomes = append(w.report().Outcomes, t.batch.outcomes...)
	return true
}
