package comm

import (
	"fmt"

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
	s.announcement.Do(func() {
		s.context.Revoke(cause)
		for member := range s.members.size() {
			s.sendRevocation(member, cause)
		}
	})
}

// forwardRevocation covers for a rank that dies while it tells the others. Every member
// tells those nearby, those at each power of two from itself, and those that it talks to.
//
// It also runs before any call reports the revocation. A program may finalize
// next, and its peers must hear of the revocation before they hear its goodbye.
func (s *shared) forwardRevocation(cause string) {
	const nearby = 8
	s.announcement.Do(func() {
		n := s.members.size()
		for distance := 1; distance < n; distance++ {
			member := (s.self() + distance) % n
			if distance < nearby || distance&(distance-1) == 0 || s.cachedPeer(member) != nil {
				s.sendRevocation(member, cause)
			}
		}
	})
}

func (s *shared) sendRevocation(member int, cause string) {
	if member != s.self() && !s.dead(member) {
		s.engine.SendRevoke(s.peer(member), s.idOf(member), cause)
	}
}

func (s *shared) dead(member int) bool {
	err := s.engine.Failure(s.members.addrs[member])
	return err != nil && classify(err).Class == mpierr.ProcFailed
}

// Failed returns the ranks, of the group that c's calls address, that are known to be dead, and acknowledges every death.
func (c *Comm) Failed() []int {
	c.mu.Lock()
	defer c.mu.Unlock()
	// In this order, a death in between is reported twice rather than never.
	c.context.AcknowledgeFailures()
	c.acknowledged = nil
	var ranks []int
	for member := range c.members.size() {
		if !c.dead(member) {
			continue
		}
		c.acknowledged = append(c.acknowledged, member)
		if rank := member - c.remoteBase; rank >= 0 && rank < c.remoteSize {
			ranks = append(ranks, rank)
		}
	}
	return ranks
}
