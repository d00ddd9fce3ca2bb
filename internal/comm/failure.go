package comm

import (
	"fmt"
	"slices"

	"github.com/gompirun/gompi/internal/agreement"
	"github.com/gompirun/gompi/internal/mpierr"
)

// Revoke fails the pending and later calls of every member.
func (c *Comm) Revoke() {
	if !c.freed.Load() {
		c.revoke(fmt.Sprintf("%v called Revoke", c.peer(c.self())))
	}
}

// revokeAfter revokes the communicator because a call has failed in a way that the others cannot see.
func (s *shared) revokeAfter(e *mpierr.Error) {
	if e.Class != mpierr.Revoked && e.Class != mpierr.Aborted {
		s.revoke(fmt.Sprintf("%s failed at %v: %v: %s", e.Call, s.peer(s.self()), e.Class, mpierr.Detail(e)))
	}
}

func (s *shared) revoke(cause string) {
	s.context.Revoke(cause)
	s.forwardRevocation(cause)
}

// forwardRevocation spreads a revocation, in a logarithmic number of steps and round any dead members.
// Each member tells those nearby, the first living one at each power of two from itself, and those that it talks to.
//
// It also runs before any call reports the revocation. A program may finalize
// next, and its peers must hear of the revocation before they hear its goodbye.
func (s *shared) forwardRevocation(cause string) {
	const nearby = 16
	s.announcement.Do(func() {
		n, dead := s.members.size(), s.deadMembers()
		targets := s.contactedMembers()
		for distance, step := 1, 1; distance < n; distance += step {
			member := (s.self() + distance) % n
			for member != s.self() && dead.Has(member) {
				member = (member + 1) % n
			}
			if targets = append(targets, member); distance >= nearby {
				step = distance
			}
		}
		slices.Sort(targets)
		for _, member := range slices.Compact(targets) {
			if member != s.self() && !dead.Has(member) {
				s.engine.SendRevoke(s.peer(member), s.id, cause)
			}
		}
	})
}

func (s *shared) contactedMembers() (members []int) {
	for i := range s.peers {
		for j := 0; j < peersPerChunk && s.peers[i].Load() != nil; j++ {
			if member := i*peersPerChunk + j; s.cachedPeer(member) != nil {
				members = append(members, member)
			}
		}
	}
	return members
}

// deadMembers returns the members that are known to be dead.
func (s *shared) deadMembers() (dead agreement.Set) {
	for _, a := range s.engine.Dead() {
		if member := s.members.rankOf(a); member != Undefined {
			dead = append(dead, member)
		}
	}
	slices.Sort(dead)
	return dead
}

// Failed returns the ranks, of the group that c's calls address, that are known to be dead, and acknowledges every death.
func (c *Comm) Failed() []int {
	c.mu.Lock()
	defer c.mu.Unlock()
	// In this order, a death in between is reported twice rather than never.
	c.context.AcknowledgeFailures()
	c.acknowledged = c.deadMembers()
	var ranks []int
	for _, member := range c.acknowledged {
		if rank := member - c.remoteBase; rank >= 0 && rank < c.remoteSize {
			ranks = append(ranks, rank)
		}
	}
	return ranks
}
