package mpi

import (
	"errors"

	"github.com/gompirun/gompi/internal/mpierr"
)

// Class is one of MPI's error classes. Test for one with errors.Is.
type Class = mpierr.Class

// The error classes.
const (
	ErrArg      Class = mpierr.Arg      // an invalid argument of no other class
	ErrBuffer   Class = mpierr.Buffer   // memory that is too small for its description, or cannot be reached
	ErrCount    Class = mpierr.Count    // a negative count, or buffers whose sizes do not suit each other
	ErrType     Class = mpierr.Type     // an invalid datatype, or a message of other elements than the buffer's
	ErrTag      Class = mpierr.Tag      // a tag outside 0 to MaxTag
	ErrComm     Class = mpierr.Comm     // a communicator that is freed, or of the wrong kind
	ErrRank     Class = mpierr.Rank     // a rank that does not exist
	ErrRoot     Class = mpierr.Root     // a root that does not exist
	ErrGroup    Class = mpierr.Group    // a group that does not suit the communicator
	ErrOp       Class = mpierr.Op       // an operation that is not defined on the elements
	ErrTopology Class = mpierr.Topology // a grid that is larger than its communicator
	ErrDims     Class = mpierr.Dims     // invalid dimensions of a grid
	ErrTruncate Class = mpierr.Truncate // a message longer than its buffer, which holds the start of it
	ErrNotSame  Class = mpierr.NotSame  // ranks disagree on a collective or on its arguments
	ErrPort     Class = mpierr.Port     // a port that does not exist or lacks the caller's facet, or an address that is not open
	ErrWin      Class = mpierr.Win      // a window that is freed
	ErrRMARange Class = mpierr.RMARange // an access outside the target's window
	ErrRMASync  Class = mpierr.RMASync  // an Unlock without its Lock, or the reverse

	ErrSpawn   Class = mpierr.Spawn   // ranks could not be started
	ErrName    Class = mpierr.Name    // a name that nobody has published
	ErrService Class = mpierr.Service // a name that cannot be published or withdrawn

	ErrProcFailed Class = mpierr.ProcFailed // a rank that the call involves has died: see WithSurvival
	ErrRevoked    Class = mpierr.Revoked    // the communicator has been revoked: see Comm.Revoke
	ErrAborted    Class = mpierr.Aborted    // a goroutine rank has ended the job: see Run

	// ErrOther is any other failure, such as a peer that has already finalized.
	// When a context has ended, the error matches the context's cause too.
	ErrOther Class = mpierr.Other
)

// Error is the type of this package's errors. Its fields are:
//
//	Class      Class
//	Call, Comm string // such as "Recv" and "world"; either may be empty
//	Peer, Tag  int    // of the message or the dead rank; negative if there is none
//	Sent, Room int    // the bytes of a message, and of the buffer that it did not fit
type Error = mpierr.Error

// inCall names the call in which a buffer failed.
func inCall(call string, err error) error {
	if e, ok := errors.AsType[*Error](err); ok {
		return mpierr.In(e, call, "")
	}
	return err
}

// errorf makes the error of a call on c.
func (c *Comm) errorf(call string, class Class, format string, args ...any) *Error {
	return mpierr.In(mpierr.New(class, format, args...), call, c.core().Name())
}
