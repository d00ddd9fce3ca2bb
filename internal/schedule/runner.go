package schedule

import (
	"github.com/gompirun/gompi/internal/board"
	"github.com/gompirun/gompi/internal/reduce"
)

// A Transport carries a schedule's messages. Each transfer under way has a numbered slot.
// A message whose length differs from its receive's is an error.
type Transport interface {
	StartSend(slot, to int, data []byte)
	// StartRecv may offer pieces to fold, which may be nil, and need not store those that it takes.
	StartRecv(slot, from int, data []byte, fold *reduce.Fold)
	// Finish frees the slot if its transfer is over, or if none was started in it. It may wait for that.
	Finish(slot int) (done bool, err error)
}

// An Exchanger waits for a send and a receive, at less cost than starting and finishing each.
// Either rank may be Nobody.
type Exchanger interface {
	Exchange(to int, out []byte, from int, in []byte, fold *reduce.Fold) error
}

// keptScratch is the most scratch memory that a Runner keeps between collectives.
const keptScratch = 64 << 20

// A Runner replays one schedule at a time.
type Runner struct {
	steps   []step // those that are left
	buffers [bufferCount][]byte
	kernel  *reduce.Kernel
	fold    reduce.Fold

	// The halves of the current exchange that are under way.
	sending, receiving bool

	board       BoardTransport
	cursor      board.Cursor
	awaitsBoard bool
}

// Load prepares to run s. Only a schedule that reduces needs a kernel.
func (r *Runner) Load(s *Schedule, in, out []byte, kernel *reduce.Kernel) {
	r.steps, r.kernel, r.sending, r.receiving = s.steps, kernel, false, false
	r.buffers[input], r.buffers[output] = in, out
	if len(s.constants) > 0 {
		r.buffers[constants] = s.constants
	}
	if len(r.buffers[scratch]) < s.scratch {
		r.buffers[scratch] = make([]byte, s.scratch)
	}
}

func (r *Runner) bytes(s Span) []byte {
	return r.buffers[s.buffer][s.start : s.start+s.length : s.start+s.length]
}

// Advance runs steps until none is left, or t says that a transfer is not over. x may be nil.
// After an error the caller must abandon the transfers that are under way.
func (r *Runner) Advance(t Transport, x Exchanger) (done bool, err error) {
	for steps := r.steps; len(steps) > 0; steps = steps[1:] {
		s := &steps[0]
		if done = true; s.board&waitingActs != 0 {
			if done, err = r.waitOnBoard(s); !done {
				r.steps = steps
				return false, err
			}
		}
		switch s.action {
		case exchange:
			done, err = r.exchange(t, x, s, nil)
		case exchangeReduce:
			done, err = r.exchangeReduce(t, x, s)
		case startSend:
			t.StartSend(int(s.slot), int(s.to), r.bytes(s.out))
		case startRecv:
			t.StartRecv(int(s.slot), int(s.from), r.bytes(s.in), nil)
		case wait:
			done, err = t.Finish(int(s.slot))
		case copyBytes:
			copy(r.bytes(s.result), r.bytes(s.mine))
		case fillPost:
			r.cursor.Fill(r.bytes(s.result), r.bytes(s.mine))
		case takeBlock:
			err = r.takeBlock(t, s)
		case copyStrided:
			s.strides.copy(r.bytes(s.result), r.bytes(s.mine))
		case reduceLocal:
			r.kernel.Apply(r.bytes(s.result), r.bytes(s.mine), r.bytes(s.in))
		}
		if !done || err != nil {
			r.steps = steps
			return false, err
		}
		if s.board&publishes != 0 {
			r.cursor.Publish()
		}
		if s.board&ends != 0 {
			r.cursor.End()
		}
	}
	r.unload()
	return true, nil
}

// unload lets go of the caller's memory.
func (r *Runner) unload() {
	r.steps, r.buffers[input], r.buffers[output], r.fold.Total, r.fold.Mine = nil, nil, nil, nil, nil
	if len(r.buffers[scratch]) > keptScratch {
		r.buffers[scratch] = nil
	}
}

func (r *Runner) exchange(t Transport, x Exchanger, s *step, fold *reduce.Fold) (done bool, err error) {
	if x != nil {
		return true, x.Exchange(int(s.to), r.bytes(s.out), int(s.from), r.bytes(s.in), fold)
	}
	if !r.sending && !r.receiving {
		if r.receiving = s.from != Nobody; r.receiving {
			t.StartRecv(exchangeRecvSlot, int(s.from), r.bytes(s.in), fold)
		}
		if r.sending = s.to != Nobody; r.sending {
			t.StartSend(exchangeSendSlot, int(s.to), r.bytes(s.out))
		}
	}
	if r.receiving {
		if done, err = t.Finish(exchangeRecvSlot); !done || err != nil {
			return false, err
		}
		r.receiving = false
	}
	if r.sending {
		if done, err = t.Finish(exchangeSendSlot); !done || err != nil {
			return false, err
		}
		r.sending = false
	}
	return true, nil
}

func (r *Runner) exchangeReduce(t Transport, x Exchanger, s *step) (done bool, err error) {
	f := &r.fold
	if !r.sending && !r.receiving {
		f.Kernel, f.Total, f.Mine, f.MineFirst, f.Done = r.kernel, r.bytes(s.result), r.bytes(s.mine), s.mineFirst, 0
	}
	var offered *reduce.Fold
	if s.streams && r.kernel.Builtin {
		offered = f
	}
	if done, err = r.exchange(t, x, s, offered); done && err == nil {
		f.Finish(r.bytes(s.in))
	}
	return done, err
}
