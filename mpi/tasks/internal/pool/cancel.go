package pool

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"
)

// grace is how long an interrupted task has to return before its rank goes on without it.
const grace = 5 * time.Second

// change cancels a call, or else gives it another priority. It follows the call's loans down the tree.
type change struct {
	ID       callID
	Cancel   string // who has cancelled it
	Priority int32
}

func (ch change) refusal(c *call) *outcome {
	return refusal(c, failuref("task %s: %w by %s", c.Spec.Func, ErrCancelled, ch.Cancel))
}

func (c *call) withPriority(p int32) *call {
	changed := *c
	changed.Priority = p
	return &changed
}

func byID(changes []change) map[callID]change {
	index := make(map[callID]change, len(changes))
	for _, ch := range changes {
		if index[ch.ID].Cancel == "" {
			index[ch.ID] = ch
		}
	}
	return index
}

// amend applies the changes that concern queued calls, and removes them from changes.
func (q *queue) amend(changes map[callID]change, cancelled func(*call, change)) {
	for _, e := range q.extract(len(changes), func(c *call) bool { _, found := changes[c.id()]; return found }) {
		ch := changes[e.id()]
		if delete(changes, e.id()); ch.Cancel != "" {
			cancelled(e.call, ch)
		} else {
			q.push(entry{e.withPriority(ch.Priority), e.arrival})
		}
	}
}

// amend applies changes to calls that are queued or on loan, and returns those that found neither.
// A cancelled call is finished at once: its loan is void, so whatever comes of it is ignored.
func (l *lender) amend(list []change) (unknown map[callID]change) {
	changes := byID(list)
	cancelled := map[callID]*call{}
	for _, k := range l.waiting {
		k.amend(changes, func(c *call, _ change) { cancelled[c.id()] = c })
	}
	var lent []callID
	for _, c := range l.children {
		for id, loan := range c.loans {
			ch, found := changes[id]
			if !found {
				continue
			}
			lent, c.orders().Changes = append(lent, id), append(c.orders().Changes, ch)
			if ch.Cancel == "" {
				loan.call = loan.withPriority(ch.Priority)
				c.loans[id] = loan
				continue
			}
			c.redeem(id)
			delete(l.gangs, id)
			cancelled[id] = loan.call
		}
	}
	for _, id := range lent {
		delete(changes, id)
	}
	for _, ch := range list {
		if c := cancelled[ch.ID]; c != nil && ch.Cancel != "" {
			delete(cancelled, ch.ID)
			l.role.finished(c, ch.refusal(c))
		}
	}
	return changes
}

// amend also tells the owner's facet, where a nested call may be without the root's knowledge.
func (r *root) amend(changes []change, fromBelow bool) {
	for id, ch := range r.lender.amend(changes) {
		if f := r.terms[id.Owner.Term]; f != nil && !fromBelow {
			f.child.orders().Changes = append(f.child.orders().Changes, ch)
		}
	}
}

func (s *scheduler) amend(changes []change, fromBelow bool) {
	unknown := s.lender.amend(changes)
	s.parts = slices.DeleteFunc(s.parts, func(e entry) bool { return unknown[e.id()].Cancel != "" })
	for _, ch := range unknown {
		if fromBelow {
			s.report().Changes = append(s.report().Changes, ch)
		}
	}
}

func (w *worker) amend(list []change) {
	changes := byID(list)
	w.queue.amend(changes, func(*call, change) {})
	w.gangs = slices.DeleteFunc(w.gangs, func(c *call) bool { return changes[c.id()].Cancel != "" })
	for id, ch := range changes {
		if t := w.active[id]; t != nil && ch.Cancel != "" && t.batch == nil { // a batch has other calls to serve
			w.interrupt(t, fmt.Errorf("%w by %s", ErrCancelled, ch.Cancel))
		}
	}
}

// Cancel stops a call that has no result yet. Its failure then does not fail the submitter.
func (f *Future) Cancel() {
	t := f.owner
	if t == nil {
		return
	}
	n := t.node
	defer n.kick()
	n.mu.Lock()
	defer n.mu.Unlock()
	if f.result.Load() == nil {
		f.watch(f.markSeen)
		f.cancel("its submitter")
	}
}

func (f *Future) cancel(by string) {
	t, c := f.owner, f.call
	ch := change{ID: c.id(), Cancel: by}
	switch n := t.node; {
	case c.Inputs != nil && c.Inputs.missing > 0:
		t.skip(c, f, ch.refusal(c).Failure)
	case t.call == nil:
		n.root.changes = append(n.root.changes, ch)
	case t.current():
		n.worker.report().Changes = append(n.worker.report().Changes, ch)
	}
}

// interrupt ends t's context, and gives it a while to return.
func (w *worker) interrupt(t *Task, cause error) {
	if t.interruption != nil {
		return
	}
	t.interruption = cause
	w.stop(t, cause)
	w.after(t, grace, func() { w.abandon(t) })
}

// stop ends t's context. The next step cancels the calls that it has submitted.
func (w *worker) stop(t *Task, cause error) {
	t.cancel(cause)
	w.stoppedParent = w.stoppedParent || t.family != nil && t.family.open > 0
}

func (w *worker) cancelOrphans() {
	w.stoppedParent = false
	for seq, f := range w.futures {
		if f.owner.ctx.Err() != nil {
			delete(w.futures, seq)
			f.cancel("the end of the task that submitted it")
			f.owner.unpin(f.call.id())
		}
	}
}

// after sets t's one timer, which does nothing once t is over.
func (w *worker) after(t *Task, d time.Duration, do func()) {
	n := w.node
	if t.timer != nil {
		t.timer.Stop()
	}
	t.timer = time.AfterFunc(d, func() {
		n.mu.Lock()
		defer n.mu.Unlock()
		if !t.over {
			do()
			n.settle()
		}
	})
}

// abandon carries on without a task that ignores its context, since Go cannot end a goroutine.
func (w *worker) abandon(t *Task) {
	fmt.Fprintf(os.Stderr, "gompi: task %s on %s has not returned %v after it was told to stop (%v), and is left running: make it watch t.Context()\n",
		t.call.Spec.Func, describe(w.node.self.Place), grace, t.interruption)
	o := t.newOutcome(t.call)
	t.fail(o, t.interruption)
	t.stamp(o)
	t.abandoned, t.returned = true, true
	w.conclude(t, o)
	w.node.working.Done()
}

func (t *Task) cause() error { return context.Cause(t.ctx) }
