package pool

import (
	"slices"
	"time"
)

// rest is how long a child is left alone after a recall that yielded nothing.
const rest = 100 * time.Millisecond

// steal pairs children that have idle ranks with those that have calls to spare.
func (l *lender) steal() {
	var thieves, victims []*child
	now := clock()
	for _, c := range l.children {
		if c.idle() > 0 && !c.held {
			thieves = append(thieves, c)
		}
		if c.status.Spare > 0 && !c.recalling && now >= c.restUntil {
			victims = append(victims, c)
		}
	}
	slices.SortFunc(victims, func(a, b *child) int { return b.status.Spare - a.status.Spare })
	for _, victim := range victims[:min(len(victims), len(thieves))] {
		l.thefts++ // thieves take turns, since a victim's calls may suit only some
		if thief := thieves[l.thefts%len(thieves)]; thief != victim {
			victim.recall(&recall{Thief: thief.members, Idle: thief.idle(), Most: (victim.status.Spare + 1) / 2}, thief)
		}
	}
}

func (c *child) recall(r *recall, thief *child) {
	c.recalling, c.thief = true, thief
	c.orders().Recall = r
}

// share gives the thief first pick, even of calls that prefer the victim, and queues the rest.
func (l *lender) share(victim *child, given *recalled) {
	thief := victim.thief
	victim.recalling, victim.thief = false, nil
	if len(given.Returned)+len(given.Submitted) == 0 {
		victim.restUntil = clock() + rest
	}
	take := func(e entry) {
		if thief != nil && thief.ready && !thief.held && thief.idle() >= e.width() {
			thief.lend(e.call, loan{e, l.classOf(e.Spec.Need)})
		} else {
			l.enqueue(e)
		}
	}
	victim.takeBack(given.Returned, take)
	for _, c := range given.Submitted {
		take(l.arrive(c))
	}
}
