package pool

import "slices"

// gang is a call that is on loan to several children at once.
type gang struct {
	plan      gangPlan
	pending   []*child // have yet to report
	lead      *child   // holds the first rank, whose result is the call's
	outcome   *outcome
	yielded   bool
	cancelled bool
}

// share is a child's ranks in a gang.
type share struct {
	child *child
	ranks []int
}

// gangTag tells apart the CreateGroup calls of all gangs, including those that
// a dead scheduler left half made. The root's term is 0.
func gangTag(term int32, serial int) int {
	lender := 0
	if term > 0 {
		lender = 1 + int(term%255)
	}
	return serial%(1<<23)<<8 | lender
}

func planGang(shares []share, tag int) gangPlan {
	plan := gangPlan{Tag: tag}
	for _, s := range shares {
		plan.Ranks = append(plan.Ranks, s.ranks...)
	}
	return plan
}

func (l *lender) startGang(e entry, plan gangPlan, shares []share) {
	g := &gang{plan: plan, lead: shares[0].child}
	l.gangs[e.id()] = g
	for _, s := range shares {
		g.pending = append(g.pending, s.child)
		s.child.lend(e.part(plan, len(s.ranks)), loan{entry: e})
	}
}

// collect takes one child's outcome, and returns the gang's once it has them all.
func (l *lender) collect(from *child, o *outcome) *outcome {
	g := l.gangs[o.ID]
	g.pending = slices.DeleteFunc(g.pending, func(c *child) bool { return c == from })
	if unsent := from.next; unsent != nil { // it would hit the next attempt, which has the same id
		unsent.Cancel = slices.DeleteFunc(unsent.Cancel, func(id callID) bool { return id == o.ID })
	}
	if g.outcome == nil || o.Verdict > g.outcome.Verdict || o.Verdict == g.outcome.Verdict && from == g.lead {
		g.outcome = o
	}
	if o.Verdict != succeeded {
		l.cancel(o.ID)
	}
	if len(g.pending) > 0 {
		return nil
	}
	delete(l.gangs, o.ID)
	return g.outcome
}

// cancel stops the members that might otherwise wait for ever for one that has gone.
func (l *lender) cancel(id callID) {
	if g := l.gangs[id]; g != nil && !g.cancelled {
		g.cancelled = true
		for _, c := range g.pending {
			c.orders().Cancel = append(c.orders().Cancel, id)
		}
	}
}

// yield frees all of a gang's ranks for other calls, since the one that a member waits for may need them.
func (l *lender) yield(id callID) {
	if g := l.gangs[id]; g != nil && !g.yielded {
		g.yielded = true
		for _, c := range g.pending {
			c.orders().Yield = append(c.orders().Yield, id)
		}
	}
}
