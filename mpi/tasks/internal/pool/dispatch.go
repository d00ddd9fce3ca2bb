package pool

import "slices"

// briefRate is the calls a second above which one takes less time than waking another rank for it.
const briefRate = 2000

// dispatch lends queued calls, the most urgent first, until no child has room.
// A preference gives way only in a second round, to ranks that are still idle.
func (l *lender) dispatch() {
	l.round(false)
	if slices.ContainsFunc(l.waiting, func(k *class) bool { return k.need.Prefer != Where{} }) {
		l.round(true)
	}
}

func (l *lender) round(anywhere bool) {
	for _, k := range l.waiting {
		k.stuck = false
	}
	for {
		first, second := l.frontRunners()
		if first == nil {
			break
		}
		l.survey(first)
		switch {
		case len(first.takers) > 0:
			first.stuck = !l.lendRun(first, second, anywhere)
		case first.gangable != nil:
			first.stuck = !l.role.findRanks(first)
		default:
			l.role.cannotFit(first.pop().call)
		}
	}
	l.waiting = slices.DeleteFunc(l.waiting, func(k *class) bool {
		k.waiting = k.len() > 0
		return !k.waiting
	})
}

// frontRunners returns the two classes whose first calls come first.
func (l *lender) frontRunners() (first, second *class) {
	for _, k := range l.waiting {
		switch {
		case k.stuck || k.len() == 0:
		case first == nil || k.head().before(first.head()):
			first, second = k, first
		case second == nil || k.head().before(second.head()):
			second = k
		}
	}
	return first, second
}

// survey works out which children can run a class's calls.
func (l *lender) survey(k *class) {
	if k.membership == l.membership {
		return
	}
	k.membership, k.takers, k.preferred, k.gangable = l.membership, nil, nil, nil
	gangRanks := 0
	for _, c := range l.children {
		suitable := k.need.Must.count(c.members)
		if suitable >= k.need.Ranks {
			k.takers = append(k.takers, c)
			if k.need.Prefer.count(c.members) > 0 {
				k.preferred = append(k.preferred, c)
			}
		}
		// An optional facet shares no intracommunicator with the others.
		if suitable > 0 && (l.ofWorkers || !c.members[0].Place.Optional) {
			k.gangable = append(k.gangable, c)
			gangRanks += suitable
		}
	}
	if k.preferred == nil {
		k.preferred = k.takers
	}
	if gangRanks < k.need.Ranks {
		k.gangable = nil
	}
}

// lendRun lends the best child some of k's calls, stopping at one that should follow rival's first.
func (l *lender) lendRun(k, rival *class, anywhere bool) bool {
	candidates := k.preferred
	if anywhere {
		candidates = k.takers
	}
	var best *child
	head := k.head().call
	for _, c := range candidates {
		if (!anywhere || c.status.Idle > 0) && l.hasRoom(c, k, head) && (best == nil || l.favours(c, best)) {
			best = c
		}
	}
	if best == nil {
		return false
	}
	if own := candidates[0]; l.ofWorkers && k.len() == 1 && head.Spec.Depth > 0 && own.savesMessages(best) && l.hasRoom(own, k, head) {
		best = own
	}
	for range max(1, k.len()/(2*len(candidates))) {
		e := k.pop()
		if best.load() < best.status.Window {
			best.floor = e.urgency()
		}
		best.lend(e.call, loan{e, k})
		if k.len() == 0 || !l.hasRoom(best, k, k.head().call) || rival != nil && rival.head().before(k.head()) {
			break
		}
	}
	return true
}

func (l *lender) hasRoom(c *child, k *class, next *call) bool {
	window := c.status.Window
	switch {
	case !c.ready || c.held:
		return false
	case l.ofWorkers && next.Tries.Crashes > 1 && c.idle() == 0:
		return false // queued behind the call that kills ranks, it would share the blame
	case c.load() < window:
		return true
	case next.urgency() > c.floor && c.load() < 2*window:
		return true // it overtakes the backlog
	}
	// A facet's backlog may be of calls that leave some of its ranks idle.
	return !l.ofWorkers && c.lentOf[k] < window
}

// favours compares a child with an earlier one. Ties go to the last worker, which
// spares the scheduler's rank, and to the first facet, which is nearest.
func (l *lender) favours(later, earlier *child) bool {
	return later.hungrier(earlier) || l.ofWorkers && !earlier.hungrier(later)
}

// savesMessages reports whether c is the scheduler's own rank, and should take a lone nested call in place of other.
// A chain of brief tasks then runs there, where it would otherwise cost four messages a level.
func (c *child) savesMessages(other *child) bool {
	return c.address.isSelf() && c.idle() > 0 && max(c.status.Rate, other.status.Rate) > briefRate
}

func (c *child) hungrier(other *child) bool {
	if a, b := c.idle(), other.idle(); a != b {
		return a > b
	}
	return c.load()*other.status.Window < other.load()*c.status.Window
}
