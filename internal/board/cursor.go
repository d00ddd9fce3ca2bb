package board

import (
	"math/bits"
	"sync/atomic"
	"unsafe"
)

// A Cursor is one collective's place in its rounds. Where a method reports false,
// wait until Ready and call it again.
type Cursor struct {
	board *Board
	round uint64
	check uint32
	long  bool
	row   []cell

	// The wait is for member's word to reach value.
	member int
	word   *atomic.Uint64
	value  uint64
}

// IsLong reports whether posts of up to size bytes need slots rather than cells.
func IsLong(size int) bool { return size > len(cell{}.data) }

// Offset returns where a member's post lies in the memory that Begin returns.
func Offset(member int, long bool) int {
	if long {
		return member * MaxPost
	}
	return member*linePair + int(unsafe.Offsetof(cell{}.data))
}

func (c *Cursor) reached(member int, word *atomic.Uint64, value uint64) bool {
	if word.Load() >= value {
		return true
	}
	c.member, c.word, c.value = member, word, value
	return false
}

// Begin enters the next round, after this member's earlier ones and, if it is to post, once there is room.
func (c *Cursor) Begin(long, posts bool) (memory []byte, ok bool) {
	b, depth := c.board, uint64(cellCount)
	if long {
		depth = slotCount
	}
	if !c.reached(b.self, &b.turn, c.round-1) || posts && c.round > b.cleared+depth && !c.allFinished(c.round-depth) {
		return nil, false
	}
	n := len(b.statuses)
	c.row = b.cells[int(c.round%cellCount)*n:][:n]
	if c.long = long; long {
		return c.slots(), true
	}
	return unsafe.Slice((*byte)(unsafe.Pointer(&c.row[0])), n*linePair), true
}

func (c *Cursor) slots() []byte {
	row := len(c.row) * MaxPost
	return c.board.slots[int(c.round%slotCount)*row:][:row]
}

// Fill copies to this member's post.
func (c *Cursor) Fill(dst, src []byte) { c.board.copier.Copy(dst, src) }

func (c *Cursor) allFinished(round uint64) bool {
	b, least := c.board, c.round-1
	for member, known := range b.finished {
		if word := &b.statuses[member].finished; known < round {
			if !c.reached(member, word, round) {
				return false
			}
			known = word.Load()
			b.finished[member] = known
		}
		least = min(least, known)
	}
	b.cleared = least
	return true
}

// Publish announces this member's post.
func (c *Cursor) Publish() {
	own := &c.row[c.board.self]
	own.check, own.long = c.check, c.long
	release(&own.round, c.round)
	c.board.wakeSleepers()
}

// Posted reports whether a member has posted in this round, and if so whether it has made the same calls as this one.
func (c *Cursor) Posted(member int) (ok, alike bool) {
	theirs := &c.row[member]
	if !c.reached(member, &theirs.round, c.round) {
		return false, false
	}
	c.board.finished[member] = c.round - 1
	return true, theirs.check == c.check
}

// Post returns the place of a post that is there, in a round where members choose between cells and slots.
func (c *Cursor) Post(member int) []byte {
	if theirs := &c.row[member]; !theirs.long {
		return theirs.data[:]
	}
	return c.slots()[Offset(member, true):][:MaxPost]
}

// End leaves the round. Its posts must not be read afterwards.
func (c *Cursor) End() {
	b := c.board
	release(&b.own.finished, c.round)
	release(&b.turn, c.round)
	c.round++
	b.wakeSleepers()
}

// Awaited returns the member that the cursor waits for, which may be its own.
func (c *Cursor) Awaited() int { return c.member }

// Ready reports whether the wait is over.
func (c *Cursor) Ready() bool { return c.word.Load() >= c.value }

// AskForWake has the awaited member wake this one when it next moves. So that posting needs
// no fence, a move at that very moment may go without: a sleeper must also look now and then.
func (c *Cursor) AskForWake() {
	self, awaited := c.board.self, &c.board.statuses[c.member]
	awaited.sleepers[self/64].Or(1 << (self % 64))
	awaited.hasSleepers.Store(true)
}

func (b *Board) wakeSleepers() {
	if b.own.hasSleepers.Load() {
		b.wakeEach()
	}
}

func (b *Board) wakeEach() {
	b.own.hasSleepers.Store(false)
	for i := 0; 64*i < len(b.statuses); i++ {
		for set := b.own.sleepers[i].Swap(0); set != 0; set &= set - 1 {
			b.wake(64*i + bits.TrailingZeros64(set))
		}
	}
}
