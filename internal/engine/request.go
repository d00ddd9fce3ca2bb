package engine

import (
	"context"

	"github.com/gompirun/gompi/internal/match"
	"github.com/gompirun/gompi/internal/reduce"
	"github.com/gompirun/gompi/internal/transport"
)

// Role is what a request does.
type Role uint8

// A request from NewRequest is Elsewhere.
const (
	Elsewhere Role = iota
	Sender
	Receiver
)

// Status describes a finished request or a probed message.
type Status struct {
	Role      Role
	Cancelled bool
	Call      string // as the Send or Recv gave it
	Peer      *Peer  // nil for a receive from Any that took no message
	// Source and Tag are the message's, or the pattern's if a receive took none.
	Source, Tag int
	// A receive took Bytes of a message of Sent bytes into a buffer of Room.
	Bytes, Sent, Room int
	// Stamp is the message's, and Expected the receive's.
	Stamp, Expected uint64
}

type phase uint8

const (
	done      phase = iota
	external        // Complete finishes it
	queued          // a send that has not begun
	sending         // a send whose envelope has gone or is going
	posted          // a receive with no message yet
	probing         // as posted, but it leaves the message where it is
	receiving       // a receive that has its message's envelope
)

// request is a transfer in progress.
type request struct {
	generation uint32 // grows when it is collected
	watchers   int    // goroutines that wait for it, which must find it finished, not reused
	engine     *Engine
	waiters    []*waiter
	nextSpare  *request
	entry      match.Entry[*request] // its key is the envelope or the pattern
	transfer

	// These need no clearing: next is nil outside a fifo, and the others are set before each use.
	remoteID uint64
	supplied int
	loan     transport.Loan
	next     *request
}

// transfer is the part of a request that is cleared between uses.
type transfer struct {
	phase     phase
	role      Role
	channel   Channel
	cancelled bool
	freed     bool
	idle      bool
	sync      bool
	staged    bool // a send waits for Supply; a receive wakes WaitBytes
	inFIFO    bool
	matched   bool // a send has its Accept, or needs none
	lent      bool
	id        uint32 // of a message whose sender waits for Accept

	context *Context
	peer    *Peer // nil while a receive from Any is unmatched
	stamp   uint64
	call    string

	data  []byte
	fold  *reduce.Fold
	moved int // bytes written or arrived
	limit int // bytes to move in all

	size, room int // of a received message, and of its buffer
	theirStamp uint64
	err        error
}

// fifo is a queue of requests. A request is in at most one.
type fifo struct{ head, tail *request }

func (f *fifo) push(r *request) {
	if f.head == nil {
		f.head = r
	} else {
		f.tail.next = r
	}
	f.tail, r.inFIFO = r, true
}

func (f *fifo) remove(r *request) {
	var prev *request
	link := &f.head
	for *link != r {
		prev = *link
		link = &prev.next
	}
	if *link = r.next; f.tail == r {
		f.tail = prev
	}
	r.next, r.inFIFO = nil, false
}

// finish completes a request that no queue holds any more.
func (e *Engine) finish(r *request, err error) {
	r.phase, r.err, r.data = done, err, nil
	e.completions++
	r.wakeWaiters()
	if r.freed {
		e.recycleRequest(r)
	}
	if e.leaving != staying {
		e.checkLeaving()
	}
}

func (r *request) wakeWaiters() {
	for _, w := range r.waiters {
		signal(w.woken)
	}
}

// complete waits for r under the lock. If ctx ends first, it abandons r.
func (e *Engine) complete(ctx context.Context, r *request) error {
	if r.phase == done && len(e.backlog) == 0 {
		e.callerPolls++
		return r.err
	}
	if cause := e.await(ctx, &goal{one: r}); cause != nil {
		e.abandon(r, cause)
	}
	return r.err
}

func (e *Engine) abandon(r *request, cause error) {
	if r.phase == sending || r.phase == receiving {
		cause = &AbandonedError{Cause: cause}
	}
	e.fail(r, cause)
}

// report fills s field by field: copying a struct that was just written stalls the processor.
func (r *request) report(s *Status) {
	s.Role, s.Call, s.Peer, s.Cancelled = r.role, r.call, r.peer, r.cancelled
	s.Source, s.Tag = int(r.entry.Key.Source), int(r.entry.Key.Tag)
	s.Bytes, s.Sent, s.Room = r.limit, r.size, r.room
	s.Stamp, s.Expected = r.theirStamp, r.stamp
}
