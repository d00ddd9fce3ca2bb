package rma

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTheQueueOfClaimsExcludesAndKeepsItsOrder(t *testing.T) {
	const ranks = 6
	random := rand.New(rand.NewPCG(1, 2))
	c := controlIn(make([]byte, controlSize(ranks)), ranks)
	var modes [ranks]lockMode
	var arrivals []int // of the ranks that wait their turn
	for step := range 20_000 {
		before := slices.Clone(c.holders())
		rank := random.IntN(ranks)
		if modes[rank] == noLock {
			modes[rank] = sharedLock + lockMode(random.IntN(3))
			if c.enqueue(rank, modes[rank]); modes[rank] != overtakingLock {
				arrivals = append(arrivals, rank)
			} else if !c.holds(rank) && !slices.ContainsFunc(before, claim.exclusive) {
				t.Fatalf("step %d: LockAll waits though nobody holds an exclusive lock", step)
			}
		} else {
			c.release(rank)
			modes[rank], arrivals = noLock, slices.DeleteFunc(arrivals, func(r int) bool { return r == rank })
		}
		holders := c.holders()
		waiting := slices.IndexFunc(arrivals, func(r int) bool { return !c.holds(r) })
		switch {
		case len(holders) > 1 && slices.ContainsFunc(holders, claim.exclusive):
			t.Fatalf("step %d: an exclusive lock is shared among %v", step, holders)
		case slices.ContainsFunc(before, func(h claim) bool { return h.rank() != rank && !c.holds(h.rank()) }):
			t.Fatalf("step %d: one of %v has lost its lock", step, before)
		case waiting >= 0 && slices.ContainsFunc(arrivals[waiting:], c.holds):
			t.Fatalf("step %d: of the arrivals %v, %v hold the lock", step, arrivals, holders)
		}
	}
}
