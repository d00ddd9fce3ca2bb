package board

import "sync/atomic"

// Each member records its latest collectives, also those that go by messages. The others read
// them only when something is wrong, to say which calls did not match.

// A Call is a collective's place in its communicator's order, and the stamp that sums up its arguments.
type Call struct {
	Tag   int
	Stamp uint64
}

const recentCalls = 64

type callRecord struct{ tagPlusOne, stamp atomic.Uint64 }

// Record notes a call of this member's.
func (b *Board) Record(call Call) {
	r := &b.own.calls[uint(call.Tag)%recentCalls]
	release(&r.tagPlusOne, 0)
	release(&r.stamp, call.Stamp)
	release(&r.tagPlusOne, uint64(call.Tag)+1)
}

func (b *Board) recorded(member, tag int) (stamp uint64, ok bool) {
	r := &b.statuses[member].calls[uint(tag)%recentCalls]
	before := r.tagPlusOne.Load()
	stamp = r.stamp.Load()
	return stamp, before == uint64(tag)+1 && r.tagPlusOne.Load() == before
}

// A Clash is a call in which a member's stamp is not this one's.
type Clash struct {
	Member, Tag  int
	Theirs, Ours uint64
}

// FindClash looks for the earliest clash that is still on record, up to the call with the given tag.
func (b *Board) FindClash(last int) (Clash, bool) {
	for tag := max(last-recentCalls+1, 0); tag <= last; tag++ {
		ours, made := b.recorded(b.self, tag)
		for member := 0; made && member < len(b.statuses); member++ {
			if theirs, ok := b.recorded(member, tag); ok && theirs != ours {
				return Clash{member, tag, theirs, ours}, true
			}
		}
	}
	return Clash{}, false
}
