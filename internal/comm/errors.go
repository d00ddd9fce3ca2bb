package comm

import (
	"errors"

	"github.com/gompirun/gompi/internal/boot"
	"github.com/gompirun/gompi/internal/engine"
	"github.com/gompirun/gompi/internal/mpierr"
)

var (
	errFreed     = mpierr.New(mpierr.Comm, "it has been freed")
	errNeedIntra = mpierr.New(mpierr.Comm, "the call needs an intracommunicator; Merge makes one")
	errNeedInter = mpierr.New(mpierr.Comm, "the call needs an intercommunicator")
)

func badRank(class mpierr.Class, rank, size int) *mpierr.Error {
	return mpierr.New(class, "%d is not one of the %d ranks", rank, size)
}

func badTag(tag int) *mpierr.Error {
	return mpierr.New(mpierr.Tag, "%d is not between 0 and %d", tag, MaxTag)
}

// classify gives an error of a lower layer its class.
func classify(err error) *mpierr.Error {
	if own, ok := err.(*mpierr.Error); ok { //nolint:errorlint // one wrapped in a context's cause is not this call's
		return own
	}
	if revoked, ok := errors.AsType[*engine.RevokedError](err); ok {
		return mpierr.New(mpierr.Revoked, "%s", revoked.Cause)
	}
	class := mpierr.Other
	if peer, ok := errors.AsType[*engine.PeerError](err); ok && !peer.Finalized {
		class = mpierr.ProcFailed
	} else if _, ok := errors.AsType[*boot.AbortError](err); ok {
		class = mpierr.Aborted
	}
	return mpierr.New(class, "%w", err)
}

// fail turns err into the error of a call on the communicator.
func (s *shared) fail(call string, err error) *mpierr.Error {
	e := mpierr.In(classify(err), call, s.name)
	if peer, ok := errors.AsType[*engine.PeerError](err); ok && peer.Peer != nil {
		e.Peer = s.remote.rankOf(peer.Peer.Addr())
	}
	if revoked, ok := errors.AsType[*engine.RevokedError](s.context.Revoked()); ok {
		s.forwardRevocation(revoked.Cause)
	}
	return e
}

// failTransfer is fail for one message. Half a message leaves the pair out of step, so that revokes the communicator.
func (s *shared) failTransfer(call string, peer, tag int, err error) error {
	e := s.fail(call, err)
	if peer != AnySource {
		e.Peer = peer
	}
	e.Tag = tag
	if _, ok := errors.AsType[*engine.AbandonedError](err); ok {
		s.revokeAfter(e)
	}
	return e
}
