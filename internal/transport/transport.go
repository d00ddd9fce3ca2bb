// Package transport says what the engine needs of a path between two ranks: an
// ordered stream of bytes in each direction that never blocks. The engine calls
// a stream's methods under its own lock.
package transport

import (
	"context"

	"github.com/gompirun/gompi/internal/wire"
)

// Reader is the receiving end of a stream.
type Reader interface {
	// Read returns some of the bytes that have arrived, or none. They are valid
	// until the next call. direct is where the caller will put the next bytes,
	// if it knows; a Reader that can do so itself returns a prefix of direct.
	Read(direct []byte) ([]byte, error)
	// ArmRead asks that the engine be woken when there is more to read. It
	// returns false if there may be some already.
	ArmRead() bool
	Close()
}

// Peeker is a Reader in shared memory, where a small message can be used in place.
type Peeker interface {
	// Peek watches for about a microsecond, and shows the next bytes in two parts without taking them.
	Peek() (head, rest []byte)
	// Skip takes the bytes that Peek has just shown.
	Skip()
}

// Writer is the sending end of a stream.
type Writer interface {
	// Write takes as much of head, and then of body, as there is room for. head
	// is at most a frame's header.
	Write(head, body []byte) (int, error)
	// ArmWrite asks that the engine be woken when there is room. It returns
	// false if there may be some already.
	ArmWrite() bool
	Close()
}

// Loan is the description of a buffer that a Lender gives a Borrower.
type Loan [wire.LoanSize]byte

// Lender is a Writer whose reader can copy straight from this rank's memory.
type Lender interface {
	// Lend describes data, or returns false if the reader cannot fetch it.
	Lend(data []byte) (Loan, bool)
	// Recall voids all loans: a Fetch that has not yet returned will fail.
	Recall()
	// Help copies a share of a Fetch in progress, and reports whether there was one.
	Help() bool
}

// Borrower is the Reader at the other end of a Lender.
type Borrower interface {
	// Fetch fills dst from offset of a loan. If it fails, ask for the bytes through the stream.
	Fetch(loan Loan, offset int, dst []byte) bool
}

// Traits tune the engine to a kind of path.
type Traits struct {
	// EagerLimit is the most of a message that is sent before it is matched.
	EagerLimit int
	// Window is the most that a receiver holds of one sender's unmatched messages.
	Window int
	// Batch is how many bytes of a burst of small messages are worth joining into one write.
	Batch int
	// Socket says that looking for a message costs a system call.
	Socket bool
	// Far says that an answer takes too long to spin for.
	Far bool
}

// LocalWindow shares a rank's room for unmatched messages among the ranks of its facet.
func LocalWindow(ranks int) int { return min(max(64<<20/max(ranks, 1), 1<<20), 8<<20) }

// Host is the engine, as a transport sees it.
type Host interface {
	// Attach hands over either or both ends of the path to a rank.
	Attach(peer wire.Addr, r Reader, w Writer)
	// Broken reports that the path to a rank has failed.
	Broken(peer wire.Addr, cause error)
	// Wake answers ArmRead and ArmWrite. It never blocks.
	Wake()
}

// Transport opens paths to ranks.
type Transport interface {
	Traits() Traits
	// Connect sees to it that the Host is given a Writer to peer, now or soon.
	Connect(ctx context.Context, peer wire.Addr) error
}
