package engine

import (
	"errors"
	"fmt"
)

// ErrClosed fails every call after Finalize.
var ErrClosed = errors.New("the world has been finalized")

// PeerError says that a rank is gone.
type PeerError struct {
	Peer  *Peer
	Cause string
	// Finalized says that the rank left cleanly, so the fault is the program's.
	Finalized bool
}

func (e *PeerError) Error() string {
	if e.Finalized {
		return fmt.Sprintf("%v %s", e.Peer, e.Cause)
	}
	return fmt.Sprintf("%v is lost: %s", e.Peer, e.Cause)
}

func finalizedError(p *Peer) error {
	return &PeerError{Peer: p, Finalized: true, Cause: "called Finalize without making the matching call"}
}

// RevokedError says that the communicator no longer carries messages.
type RevokedError struct{ Cause string }

func (e *RevokedError) Error() string { return "the communicator is revoked: " + e.Cause }

// StampError says that another rank is in a different collective.
type StampError struct {
	From         *Peer
	Source       int
	Theirs, Ours uint64
}

func (e *StampError) Error() string {
	return fmt.Sprintf("%v is in a different collective (%#x, not %#x)", e.From, e.Theirs, e.Ours)
}

// AbandonedError says that a transfer was given up after it had started.
type AbandonedError struct{ Cause error }

func (e *AbandonedError) Error() string { return "abandoned a started transfer: " + e.Cause.Error() }
func (e *AbandonedError) Unwrap() error { return e.Cause }
