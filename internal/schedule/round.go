package schedule

import "github.com/gompirun/gompi/internal/board"

// boardActs is what a step does on a board, before and after a copy or reduction. They happen in this order.
type boardActs uint8

const (
	begins     boardActs = 1 << iota
	willPost             // with begins
	long                 // likewise
	awaitsPost           // of the step's from
	publishes
	ends

	waitingActs = begins | awaitsPost
)

// onBoard adds an act to the last step if it comes after all that the step does, or else to a new one.
func (b *Builder) onBoard(act boardActs) *step {
	last := b.last()
	if last == nil || last.board >= act || act == awaitsPost && last.action != nothing || !last.action.isLocal() {
		b.add(step{action: nothing})
		last = b.last()
	}
	last.board |= act
	return last
}

// A Round is one round on a host's board. Its members are numbered as the board numbers them.
type Round struct {
	size int
	long bool
}

// BeginRound starts a round in which no member posts more than size bytes, the same number on all.
// If the caller posts, it fills its Post and then calls Publish.
func (b *Builder) BeginRound(size int, posts bool) Round {
	r := Round{size, board.IsLong(size)}
	b.schedule.rounds++
	acts := begins
	if posts {
		acts |= willPost
	}
	if r.long {
		acts |= long
	}
	b.add(step{action: nothing, board: acts})
	return r
}

// Post returns a member's place. That of another may be read between AwaitPost and EndRound.
func (r Round) Post(member int) Span { return Span{board.Offset(member, r.long), r.size, posted} }

// Publish lets the others read the caller's post.
func (b *Builder) Publish() { b.onBoard(publishes) }

// AwaitPost waits for a member's post.
func (b *Builder) AwaitPost(member int) { b.onBoard(awaitsPost).from = int32(member) }

// EndRound finishes with the round's posts.
func (b *Builder) EndRound() { b.onBoard(ends) }

// A BoardTransport is a Transport that can also run rounds.
type BoardTransport interface {
	// AwaitBoard reports whether the cursor is ready. It may wait for that.
	AwaitBoard(c *board.Cursor) (done bool, err error)
	// Mismatch returns the error for a post that belongs to another collective.
	Mismatch(member int) error
	// CheckSize returns the error, if it is one, of a block that does not just fill its room.
	CheckSize(from, sent, room int) error
}

// UseBoard takes the rounds that the loaded schedule needs.
func (r *Runner) UseBoard(b *board.Board, rounds int, call board.Call, t BoardTransport) {
	b.Reserve(&r.cursor, rounds, call)
	r.board, r.awaitsBoard = t, false
}

// waitOnBoard does the acts that come before a step's action. After a wait it starts over, which does no harm.
func (r *Runner) waitOnBoard(s *step) (done bool, err error) {
	for ; ; r.awaitsBoard = true {
		if r.awaitsBoard {
			if done, err = r.board.AwaitBoard(&r.cursor); !done || err != nil {
				return false, err
			}
			r.awaitsBoard = false
		}
		if s.board&begins != 0 {
			if r.buffers[posted], done = r.cursor.Begin(s.board&long != 0, s.board&willPost != 0); !done {
				continue
			}
		}
		if s.board&awaitsPost == 0 {
			return true, nil
		}
		if done, alike := r.cursor.Posted(int(s.from)); alike {
			return true, nil
		} else if done {
			return false, r.board.Mismatch(int(s.from))
		}
	}
}
