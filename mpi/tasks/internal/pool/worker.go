package pool

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"
)

const (
	// lookahead is how much work a worker keeps queued. A scheduler shares its
	// core with a task, and runs only when Go preempts that, every 10 to 20 ms.
	lookahead = 40 * time.Millisecond
	// maxPrefetch bounds that queue.
	maxPrefetch = 8192
	// breathEvery is how often a run of short tasks pauses to report and listen.
	breathEvery = time.Millisecond
	// paceMemory is about how far back a worker's pace looks.
	paceMemory = 200 * time.Millisecond
)

var errNewTerm = errors.New("the facet's scheduler has died, so the task runs again")

// worker runs one task at a time, not counting those that wait for futures.
type worker struct {
	uplink
	node    *node
	journal bool
	ctx     context.Context // ends with the term
	endTerm context.CancelCauseFunc

	queue    queue
	gangs    []*call // go first, since their other members are waiting
	received int
	members  map[callID]*Task   // its running shares of gangs
	futures  map[uint64]*Future // of its tasks' calls

	running    int
	since      time.Duration // when running last rose from 0
	lastBreath time.Duration
	pace       pace
}

// pace is a fading average of how fast tasks go.
type pace struct {
	tasks, seconds float64
	ever           int
}

func (p *pace) add(took time.Duration) {
	if took > paceMemory {
		p.tasks, p.seconds = 0, 0
	}
	p.tasks, p.seconds, p.ever = p.tasks+1, p.seconds+took.Seconds(), p.ever+1
	if p.seconds > paceMemory.Seconds() {
		fade := paceMemory.Seconds() / 2 / p.seconds
		p.tasks, p.seconds = p.tasks*fade, p.seconds*fade
	}
}

// rate is in tasks a second. A task that has run for long says more than those before it.
func (p *pace) rate(current time.Duration) float64 {
	rate := p.tasks / max(p.seconds, 1e-6)
	if current > 2*lookahead {
		return min(rate, 1/current.Seconds())
	}
	return rate
}

// enlist starts a term. The tasks of the last one keep the rank busy until they return.
func (w *worker) enlist(term int32, scheduler address, journal bool) {
	if w.endTerm != nil {
		w.endTerm(errNewTerm)
	}
	*w = worker{
		uplink: uplink{term: term, parent: scheduler}, node: w.node, journal: journal,
		members: map[callID]*Task{}, futures: map[uint64]*Future{},
		running: w.running, since: w.since, pace: w.pace,
	}
	w.ctx, w.endTerm = context.WithCancelCause(w.node.ctx)
	w.report().Members = []member{w.node.self}
}

func (w *worker) onOrders(from address, term int32, o *orders) {
	if term < w.term {
		return
	}
	if term > w.term {
		w.enlist(term, from, o.Journal)
	}
	for _, c := range o.Calls {
		if w.received++; c.ganged() {
			w.gangs = append(w.gangs, c)
		} else {
			w.queue.push(entry{c, uint64(w.received)})
		}
	}
	for _, result := range o.Results {
		if f := w.futures[result.ID.Seq]; f != nil {
			delete(w.futures, result.ID.Seq)
			w.node.resolve(f, result)
		}
	}
	for _, id := range o.Yield {
		if t := w.members[id]; t != nil {
			t.yielded = true
			w.release(t)
		}
	}
	for _, id := range o.Cancel {
		w.cancel(id)
	}
	if r := o.Recall; r != nil {
		haul := &loot{}
		for _, e := range w.queue.extract(r.Most, func(c *call) bool { return r.wants(c.Spec.Need) }) {
			haul.Returned = append(haul.Returned, returned{e.id(), e.Tries})
		}
		w.report().Loot = haul
	}
}

func (w *worker) cancel(id callID) {
	if t := w.members[id]; t != nil {
		t.cancel(errMemberGone)
	} else if i := slices.IndexFunc(w.gangs, func(c *call) bool { return c.id() == id }); i >= 0 {
		w.gangs = slices.Delete(w.gangs, i, i+1)
		w.report().Outcomes = append(w.report().Outcomes, &outcome{ID: id, Verdict: followed})
	}
}

func (w *worker) step() {
	if w.term == 0 {
		return
	}
	if t := w.start(); t != nil {
		w.node.working.Go(func() { w.work(t) })
	}
	var current time.Duration
	if w.running > 0 {
		current = clock() - w.since
	}
	s := status{Received: w.received, Backlog: w.running + len(w.gangs) + w.queue.len(), Spare: w.queue.len(), Rate: w.pace.rate(current)}
	s.Window = 1 + min(int(math.Ceil(s.Rate*lookahead.Seconds())), 16*w.pace.ever, maxPrefetch)
	if s.Backlog == 0 {
		s.Idle = 1
	}
	w.flush(w.node, s)
}

// start takes the next call, if the rank is free for one.
func (w *worker) start() *Task {
	var c *call
	switch {
	case w.running > 0 || w.ctx.Err() != nil:
		return nil
	case len(w.gangs) > 0:
		c, w.gangs = w.gangs[0], w.gangs[1:]
	case w.queue.len() > 0:
		c = w.queue.pop().call
	default:
		return nil
	}
	t := &Task{node: w.node, call: c, term: w.term, journal: w.journal, ctx: w.ctx, comm: w.node.alone}
	if c.ganged() {
		t.ctx, t.cancel = context.WithCancelCause(w.ctx)
		w.members[c.id()] = t
	}
	w.occupy(t)
	return t
}

func (w *worker) occupy(t *Task) {
	if t.occupies = true; w.running == 0 {
		w.since = clock()
	}
	w.running++
}

func (w *worker) release(t *Task) {
	if !t.occupies {
		return
	}
	t.occupies = false
	if w.running--; w.running == 0 {
		w.pace.add(clock() - w.since)
	}
}

// work runs t, and those after it for as long as nothing else needs attention.
func (w *worker) work(t *Task) {
	for t != nil {
		current := t
		current.execute(func(o *outcome) { t = w.finish(current, o) })
	}
}

func (w *worker) finish(t *Task, o *outcome) (next *Task) {
	n := w.node
	n.mu.Lock()
	defer n.mu.Unlock()
	w.release(t)
	if t.term == w.term {
		delete(w.members, o.ID)
		w.report().Outcomes = append(w.report().Outcomes, o)
	}
	if now := clock(); now-w.lastBreath < breathEvery && !t.exiting {
		if next = w.start(); next != nil {
			return next
		}
	} else {
		w.lastBreath = now
		n.breathe()
	}
	n.settle()
	return nil
}

// suspend lets other tasks run while t waits.
func (w *worker) suspend(t *Task) {
	if t.waiters++; t.call.ganged() && !t.yielded && t.term == w.term {
		t.yielded = true
		w.report().Yield = append(w.report().Yield, t.call.id())
	}
	w.release(t)
}

// resume does not wait for the rank to be free: two gangs could then wait for each other.
func (w *worker) resume(t *Task) {
	if t.waiters--; t.waiters == 0 && !t.yielded && !t.returned {
		w.occupy(t)
	}
}
