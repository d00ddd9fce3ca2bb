package pool

import (
	"math"
	"slices"
	"time"

	"github.com/gompirun/gompi/mpi"
)

// maxCrashes is how often a call may lose a rank before it is taken for the cause.
const maxCrashes = 4

// lender is what the root and a scheduler have in common: a queue of calls, and children to lend them to.
type lender struct {
	role       role
	ofWorkers  bool
	children   []*child
	classes    map[Need]*class
	waiting    []*class // those with calls, and perhaps some that have just lost their last
	lastClass  *class
	arrivals   uint64
	gangs      map[callID]*gang
	membership int // counts changes to children and their members
	thefts     int
	lastDead   mpi.Place
}

// role is what they do differently.
type role interface {
	// findRanks starts the class's first call on several children, if it can yet.
	findRanks(*class) bool
	// cannotFit takes a call that the children cannot run.
	cannotFit(*call)
	// submitted takes a call from a task below.
	submitted(*call)
	// finished takes a call's last outcome.
	finished(*call, *outcome)
}

// child is a worker as its scheduler sees it, or a facet as the root does.
type child struct {
	term    int32
	address address
	members []member
	ready   bool // it has said who its members are
	next    *orders

	status status
	sent   int
	loans  map[callID]loan
	lentOf map[*class]int
	floor  int64 // the urgency of its last ordinary loan
	held   bool  // for a gang, during this round of lending

	clock, heardAt time.Duration // its last report's

	recalling bool
	thief     *child
	restUntil time.Duration
}

type loan struct {
	entry
	class *class // nil for a gang's
}

// class is the queued calls that need the same.
type class struct {
	queue
	need    Need
	waiting bool
	stuck   bool // during this round of lending

	// These hold while membership is the lender's.
	membership int
	takers     []*child // can each run a call alone
	preferred  []*child // those of takers that Prefer selects, or all if none is
	gangable   []*child // have ranks for a gang; nil if they are too few
}

func newLender(r role, ofWorkers bool) lender {
	return lender{role: r, ofWorkers: ofWorkers, classes: map[Need]*class{}, gangs: map[callID]*gang{}, membership: 1}
}

func (l *lender) adopt(term int32, at address, journal bool) *child {
	c := &child{term: term, address: at, loans: map[callID]loan{}, lentOf: map[*class]int{}, floor: math.MaxInt64}
	c.orders().Journal = journal
	l.children = append(l.children, c)
	l.membership++
	return c
}

func (c *child) orders() *orders {
	if c.next == nil {
		c.next = &orders{}
	}
	return c.next
}

func (c *child) onItsWay() int { return c.sent - c.status.Received }
func (c *child) load() int     { return c.status.Backlog + c.onItsWay() }
func (c *child) idle() int     { return max(0, c.status.Idle-c.onItsWay()) }

func (l *lender) allReady() bool {
	return !slices.ContainsFunc(l.children, func(c *child) bool { return !c.ready })
}

func (l *lender) classOf(need Need) *class {
	if l.lastClass == nil || l.lastClass.need != need {
		if l.classes[need] == nil {
			l.classes[need] = &class{need: need}
		}
		l.lastClass = l.classes[need]
	}
	return l.lastClass
}

func (l *lender) arrive(c *call) entry {
	l.arrivals++
	return entry{c, l.arrivals}
}

func (l *lender) enqueue(e entry) {
	k := l.classOf(e.Spec.Need)
	k.push(e)
	if !k.waiting {
		k.waiting, k.stuck, l.waiting = true, false, append(l.waiting, k)
	}
}

// queued counts the ranks that the queued calls would take.
func (l *lender) queued() (ranks int) {
	for _, k := range l.waiting {
		ranks += k.len() * k.need.Ranks
	}
	return ranks
}

// purge drops the queued calls whose futures have died with their owner.
func (l *lender) purge(orphaned func(*call) bool) {
	for _, k := range l.waiting {
		k.extract(k.len(), orphaned)
	}
}

// lend gives c the call, or its part of a gang's, and notes the loan.
func (c *child) lend(part *call, l loan) {
	c.loans[part.id()] = l
	c.sent += part.width()
	c.lentOf[l.class] += l.width()
	o := c.orders()
	o.Calls = append(o.Calls, part)
}

func (c *child) redeem(id callID) (loan, bool) {
	l, found := c.loans[id]
	if found {
		delete(c.loans, id)
		c.lentOf[l.class] -= l.width()
	}
	return l, found
}

// hear takes what is common to all reports.
func (l *lender) hear(c *child, r *report) {
	c.status, c.clock, c.heardAt = r.Status, r.Clock, clock()
	if r.Members != nil {
		c.members, c.ready = r.Members, true
		l.membership++
	}
	for _, id := range r.Yield {
		l.yield(id)
	}
	for _, o := range r.Outcomes {
		if loan, found := c.redeem(o.ID); found {
			l.conclude(c, loan, o)
		}
	}
	for _, submitted := range r.Submitted {
		l.role.submitted(submitted)
	}
	c.takeBack(r.Returned, l.enqueue)
	if r.Recalled != nil {
		l.share(c, r.Recalled)
	}
}

func (c *child) takeBack(returns []returned, take func(entry)) {
	for _, r := range returns {
		if l, found := c.redeem(r.ID); found {
			take(entry{l.withTries(r.Tries), l.arrival})
		}
	}
}

// conclude decides whether an attempt is a call's last.
func (l *lender) conclude(from *child, loan loan, o *outcome) {
	if loan.class == nil {
		if o = l.collect(from, o); o == nil {
			return
		}
	}
	t := loan.Tries
	switch {
	case o.Verdict == succeeded, loan.ganged(): // the root decides about a gang that spans facets
		l.role.finished(loan.call, o)
		return
	case o.Verdict == lost:
		t.Losses++
		if l.ofWorkers {
			t.Crashes++
		}
	case (l.ofWorkers || loan.class == nil) && int(t.Errors) < loan.Spec.Retries: // a facet has made its own retries
		t.Errors++
	default:
		l.role.finished(loan.call, o)
		return
	}
	again := loan.withTries(t)
	if t.Crashes < maxCrashes {
		l.enqueue(entry{again, loan.arrival})
		return
	}
	l.role.finished(again, refusal(again, failuref("task %s: %w: %d have died under it, most recently %s; see their output for the cause",
		again.Spec.Func, ErrLost, maxCrashes, describe(l.lastDead))))
}

// removeDead takes back all that a dead child held.
func (l *lender) removeDead(c *child) {
	l.children = slices.DeleteFunc(l.children, func(other *child) bool { return other == c })
	l.membership++
	if c.ready {
		c.ready, l.lastDead = false, c.members[0].Place
	}
	for id, loan := range c.loans {
		l.conclude(c, loan, &outcome{ID: id, Verdict: lost})
	}
	c.loans = nil
}

func (l *lender) flush(n *node) {
	for _, c := range l.children {
		if o := c.next; o != nil {
			if c.next = nil; c.ready {
				o.Echo = c.clock + clock() - c.heardAt
			}
			n.send(c.address, &message{Term: c.term, Down: o})
		}
	}
}
