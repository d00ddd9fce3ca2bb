package pool

import (
	"context"
	"errors"
	"fmt"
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
	// pollEvery is how often a run of short tasks pauses to report and listen.
	pollEvery = time.Millisecond
	// paceMemory is about how far back a worker's pace looks.
	paceMemory = 200 * time.Millisecond
)

var (
	errNewTerm  = errors.New("the facet's scheduler has died, so the task runs again")
	errReturned = errors.New("the task has returned")
)

// worker runs one task at a time, not counting those that wait for futures, or whose functions share a rank.
type worker struct {
	uplink
	node    *node
	journal bool
	ctx     context.Context // ends with the term
	endTerm context.CancelCauseFunc

	queue    queue
	gangs    []*call   // go first, since their other members are waiting
	halves   [][]*call // of batches that have failed; the last goes first
	batched  int       // calls in halves, and in running batches beside their first
	received int
	active   map[callID]*Task   // its tasks that have started
	futures  map[uint64]*Future // of its tasks' calls
	lister   lister

	stoppedParent bool        // some of futures may belong to a task that has been stopped
	spare         taskContext // a finished task's that nothing has seen, which saves making one

	exclusive int // of running, those that do not share the rank
	capacity  int // how many calls the last function can run together
	running   int
	since     time.Duration // when running last rose from 0
	lastPoll  time.Duration
	pace      pace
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
		active: map[callID]*Task{}, futures: map[uint64]*Future{},
		running: w.running, exclusive: w.exclusive, since: w.since, pace: w.pace,
	}
	w.ctx, w.endTerm = context.WithCancelCause(w.node.ctx)
	w.report().Members = []member{w.node.self}
	for _, c := range w.node.blobs.copies {
		w.node.keep(c.Content)
	}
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
		if t := w.active[id]; t != nil {
			t.yielded = true
			w.release(t)
		}
	}
	for _, id := range o.Cancel {
		w.cancel(id)
	}
	if len(o.Changes) > 0 {
		w.amend(o.Changes)
	}
	for _, r := range o.Drop {
		w.node.drop(r)
	}
	if r := o.Recall; r != nil {
		given := &recalled{}
		for _, e := range w.queue.extract(r.Most, func(c *call) bool { return r.wants(c.Spec.Need) }) {
			given.Returned = append(given.Returned, returned{e.id(), e.Tries})
		}
		w.report().Recalled = given
	}
}

func (w *worker) cancel(id callID) {
	if t := w.active[id]; t != nil {
		w.stop(t, errMemberGone)
	} else if i := slices.IndexFunc(w.gangs, func(c *call) bool { return c.id() == id }); i >= 0 {
		w.gangs = slices.Delete(w.gangs, i, i+1)
		w.report().Outcomes = append(w.report().Outcomes, &outcome{ID: id, Verdict: followed})
	}
}

func (w *worker) step() {
	if w.term == 0 {
		return
	}
	if w.stoppedParent {
		w.cancelOrphans()
	}
	for t := w.start(); t != nil; t = w.start() {
		w.node.working.Add(1)
		go w.work(t)
	}
	w.list()
	var current time.Duration
	if w.running > 0 {
		current = clock() - w.since
	}
	s := status{Received: w.received, Backlog: w.running + w.batched + len(w.gangs) + w.queue.len(), Spare: w.queue.len(), Rate: w.pace.rate(current)}
	s.Window = 1 + min(int(math.Ceil(s.Rate*lookahead.Seconds())), 16*w.pace.ever, maxPrefetch)
	if w.capacity > 1 {
		s.Window = max(s.Window, 2*w.capacity)
	}
	if s.Backlog == 0 {
		s.Idle = 1
	}
	w.flush(w.node, s)
}

// start takes the next call, if the rank is free for one.
func (w *worker) start() *Task {
	var c *call
	switch {
	case w.exclusive > 0 || w.ctx.Err() != nil:
		return nil
	case len(w.gangs) > 0:
		c = w.gangs[0]
	case len(w.halves) > 0:
		c = w.halves[len(w.halves)-1][0]
	case w.queue.len() > 0:
		c = w.queue.head().call
	default:
		return nil
	}
	function := w.node.find(c.Spec.Func)
	if w.running >= atOnce(function, c) {
		return nil
	}
	t := &Task{node: w.node, call: c, function: function, term: w.term, journal: w.journal, comm: w.node.alone}
	w.capacity = atOnce(function, c)
	switch {
	case c.ganged():
		w.gangs = w.gangs[1:]
	case len(w.halves) > 0:
		last := len(w.halves) - 1
		t.batch, w.halves = &batch{calls: w.halves[last]}, w.halves[:last]
		w.batched--
	default:
		if w.queue.pop(); function != nil && function.BatchSize > 1 && c.batchable() {
			t.batch = &batch{calls: []*call{c}, open: true}
			w.capacity *= function.BatchSize
		}
	}
	w.begin(t)
	return t
}

// atOnce is how many tasks may be running once c has started.
func atOnce(function *Function, c *call) int {
	if function == nil || c.ganged() {
		return 1
	}
	return max(1, function.AtOnce)
}

func (w *worker) begin(t *Task) {
	c := t.call
	if t.taskContext, w.spare = w.spare, (taskContext{}); t.ctx == nil {
		t.ctx, t.cancel = context.WithCancelCause(w.ctx)
	}
	if t.first = !c.ganged() || c.Spec.Gang.Ranks[0] == w.node.self.Home; w.journal {
		t.started = time.Now().UnixNano()
	}
	if limit := c.Spec.TimeLimit; limit > 0 {
		w.after(t, limit, func() {
			if !t.returned { // else its result is on its way
				w.interrupt(t, fmt.Errorf("%w of %v", ErrTimeLimit, limit))
			}
		})
	}
	if w.node.world.Tracing() {
		t.beginSpan()
	}
	w.active[c.id()] = t
	w.occupy(t)
}

func (t *Task) exclusive() bool { return atOnce(t.function, t.call) == 1 }

func (w *worker) occupy(t *Task) {
	if t.occupies = true; w.running == 0 {
		w.since = clock()
	}
	if w.running++; t.exclusive() {
		w.exclusive++
	}
}

func (w *worker) release(t *Task) {
	if !t.occupies {
		return
	}
	if t.occupies = false; t.exclusive() {
		w.exclusive--
	}
	if w.running--; w.running == 0 || !t.exclusive() {
		now := clock()
		w.pace.add(now - w.since)
		w.since = now
	}
}

// work runs t, and those after it for as long as nothing else needs attention.
func (w *worker) work(t *Task) {
	var current *Task
	defer func() {
		if !current.abandoned {
			current.node.working.Done()
		}
	}()
	for t != nil {
		current = t
		current.execute(func(o *outcome) { t = w.finish(current, o) })
	}
}

// conclude reports an attempt's outcome, and frees what it held.
func (w *worker) conclude(t *Task, o *outcome) {
	w.release(t)
	if t.spanned {
		t.span.End()
	}
	if t.timer != nil {
		t.timer.Stop()
	}
	if t.term == w.term {
		delete(w.active, o.ID)
		if t.batch == nil || w.concludeBatch(t, o) {
			w.report().Outcomes = append(w.report().Outcomes, o)
		}
		w.lister.stale = w.lister.stale || t.listed
	}
	t.letGo()
	if w.spare.ctx == nil && !t.watched.Load() && t.family == nil && !t.call.ganged() && t.ctx.Err() == nil {
		w.spare = t.taskContext
	} else {
		t.cancel(errReturned)
	}
}

func (w *worker) finish(t *Task, o *outcome) (next *Task) {
	n := t.node
	n.mu.Lock()
	defer n.mu.Unlock()
	if t.abandoned {
		return nil
	}
	w.conclude(t, o)
	if now := clock(); now-w.lastPoll < pollEvery && !t.exiting {
		if next = w.start(); next != nil {
			return next
		}
	} else {
		w.lastPoll = now
		n.poll()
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
