package schedule

// Nobody is the rank at the far end of the missing half of an exchange.
const Nobody = -1

// A Schedule is the steps of one rank in one collective.
type Schedule struct {
	steps   []step
	scratch int // bytes
	slots   int // transfers that may be under way at once
	rounds  int // on a board

	constants []byte
}

// Len returns the number of steps.
func (s *Schedule) Len() int { return len(s.steps) }

// Slots returns one more than the highest slot that a Transport is asked to use.
func (s *Schedule) Slots() int { return s.slots }

// Rounds returns the number of rounds on a board, which is the same for all its members.
func (s *Schedule) Rounds() int { return s.rounds }

type action uint8

const (
	exchange       action = iota // send out and receive in, either of which may be missing, and wait
	exchangeReduce               // likewise, and reduce in and mine into result
	startSend                    // of out, in slot
	startRecv                    // of in, in slot
	wait                         // for slot
	takeBlock                    // in, from the post of from, of which this member is to
	copyBytes                    // mine to result
	fillPost                     // likewise
	copyStrided                  // likewise, block by block
	reduceLocal                  // mine and in into result
	nothing                      // but what the step does on the board
)

func (a action) isLocal() bool { return a >= copyBytes }

type step struct {
	action    action
	mineFirst bool // mine is the left operand
	streams   bool // in may be reduced as it arrives, since result is not being sent
	board     boardActs
	slot      int32
	to, from  int32

	out, in, mine, result Span
	strides               *strides
}

type strides struct{ dst, src, count, size int }

func (s *strides) copy(dst, src []byte) {
	for i := range s.count {
		copy(dst[i*s.dst:][:s.size], src[i*s.src:])
	}
}

// A Handle names a transfer that has been started. The zero Handle names none.
type Handle int32

// A Runner splits an exchange into transfers in these slots if its Transport cannot wait.
const (
	exchangeSendSlot = iota
	exchangeRecvSlot
	firstHandle
)

// Cost counts what a schedule does.
type Cost struct {
	Messages      int // sent or received
	Rounds, Reads int // on a board, and posts of others that it waits for
	Copied        int // bytes, other than by messages and reductions
}

// Cost is for comparing algorithms on machines that are not at hand.
func (s *Schedule) Cost() Cost {
	c := Cost{Rounds: s.rounds}
	for _, step := range s.steps {
		if step.board&awaitsPost != 0 {
			c.Reads++
		}
		switch step.action {
		case exchange, exchangeReduce:
			c.Messages += min(int(step.to)-Nobody, 1) + min(int(step.from)-Nobody, 1)
		case startSend, startRecv:
			c.Messages++
		case copyBytes, fillPost:
			c.Copied += step.result.length
		case copyStrided:
			c.Copied += step.strides.count * step.strides.size
		}
	}
	return c
}
