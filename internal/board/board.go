package board

import (
	"sync/atomic"
	"unsafe"

	"github.com/gompirun/gompi/internal/hostmem"
)

const (
	// MaxMembers is the most ranks that share a board.
	MaxMembers = 512
	// MaxPost is the most bytes that a member posts in one round.
	MaxPost = 32 << 10

	// A member has cells for the headers and the short posts of so many rounds, and slots for so many long posts.
	cellCount, slotCount = 64, 8
	// linePair is what processors fetch together, and so what two writers must not share.
	linePair = 128
)

// A cell announces a post, and holds a short one.
type cell struct {
	round atomic.Uint64
	check uint32
	long  bool // the post is in a slot
	_     [3]byte
	data  [linePair - 16]byte
}

// A status is what the others need to know of one member.
type status struct {
	finished    atomic.Uint64 // the last round
	_           [linePair - 8]byte
	sleepers    [MaxMembers / 64]atomic.Uint64 // a bit for each member that sleeps until this one moves
	hasSleepers atomic.Bool
	_           [linePair - MaxMembers/8 - 4]byte
	calls       [recentCalls]callRecord
}

// A Board is one member's view. Admit and Reserve are for the thread that makes the calls, in their order.
type Board struct {
	self     int
	wake     func(member int)
	entry    *entry
	statuses []status
	own      *status
	cells    []cell // a row of one for each member, for each round
	slots    []byte // likewise

	joined   bool
	reserved uint64 // the last round
	check    uint64 // of all calls that have reserved rounds

	// turn repeats own.finished where the race detector can see it hand the fields below from cursor to cursor.
	turn atomic.Uint64

	finished []uint64 // what each member is known to have finished
	copier   hostmem.Copier
	cleared  uint64 // the least of those, when it was last worked out
}

// Size returns the bytes that a board needs.
func Size(members int) int {
	return int(unsafe.Sizeof(entry{})) + members*(int(unsafe.Sizeof(status{}))+cellCount*linePair+slotCount*MaxPost)
}

// New returns a member's view of memory, which was all zeros at first. It calls wake for a member that has asked for that.
func New(memory []byte, members, self int, wake func(member int)) *Board {
	b := &Board{
		self: self, wake: wake, finished: make([]uint64, members),
		entry: &take[entry](&memory, 1)[0], statuses: take[status](&memory, members),
		cells: take[cell](&memory, members*cellCount), slots: take[byte](&memory, members*slotCount*MaxPost),
	}
	b.own = &b.statuses[self]
	return b
}

func take[T any](memory *[]byte, count int) []T {
	var item T
	first := unsafe.Pointer(unsafe.SliceData(*memory))
	*memory = (*memory)[count*int(unsafe.Sizeof(item)):]
	return unsafe.Slice((*T)(first), count)
}

// An entry is how the members agree, without waiting for each other, on the first call that uses the board.
type entry struct {
	joined atomic.Uint64
	// limit is the last call that any member may have made without the board, plus settled once that is final.
	limit atomic.Uint64
	_     [linePair - 16]byte
}

const (
	settled = 1 << 63
	// limitStep is how far a member raises the limit at a time, so that few calls write to it.
	limitStep = 16
)

// Admit reports whether the call with the given number uses the board. All members get the same answer,
// which is no until all have mapped the board, and from some call after that always yes.
func (b *Board) Admit(call uint64) bool {
	e := b.entry
	for {
		everyone := e.joined.Load() == uint64(len(b.statuses))
		switch limit := e.limit.Load(); {
		case limit >= settled:
			return call > limit-settled
		case everyone:
			e.limit.CompareAndSwap(limit, limit+settled)
		case call <= limit || e.limit.CompareAndSwap(limit, call+limitStep):
			if !b.joined {
				b.joined = true
				e.joined.Add(1)
			}
			return false
		}
	}
}

// Reserve points c at the next rounds, for a call that has been recorded.
func (b *Board) Reserve(c *Cursor, rounds int, call Call) {
	const odd = 0x9e3779b97f4a7c15
	b.check = (b.check ^ b.check>>32 + call.Stamp + uint64(call.Tag)) * odd
	c.board, c.round, c.check = b, b.reserved+1, uint32(b.check>>32)
	b.reserved += uint64(rounds)
}
