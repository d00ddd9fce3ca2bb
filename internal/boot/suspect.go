package boot

import (
	"context"
	"errors"
	"fmt"
	"syscall"
	"time"

	"github.com/gompirun/gompi/internal/awake"
	"github.com/gompirun/gompi/internal/control"
	"github.com/gompirun/gompi/internal/engine"
)

// A rank whose path to another has failed cannot know which of the two is at fault,
// and agreement needs all survivors to hear of the same deaths. So it only suspects,
// and gompirun decides: it names a rank that has died, or evicts one for everybody.
//
// No other launcher takes that part. Under those, a peer whose host says that its process has
// gone is dead, as any rank that asks will find. Any other broken path ends the job.
//
// Two jobs have no launcher in common, so a rank of another job is dead to whoever cannot reach it.

const (
	// launcherGrace is how long a rank leaves its launcher to name the cause of its trouble.
	launcherGrace = 4 * time.Second
	// farGrace is the same for news that comes from another facet's launcher.
	farGrace = time.Minute
)

func (p *process) suspect(ctx context.Context, peer *engine.Peer, cause error) {
	reason := fmt.Sprintf("the connection to %v failed: %v", peer, cause)
	switch near := peer.Addr().SameFacet(p.rank.Self); {
	case peer.Addr().Foreign():
		p.rank.Engine.FailRank(peer.Addr(), fmt.Sprintf("it cannot be reached (%v)", cause))
	case !near:
		p.abortAfter(ctx, farGrace, reason)
	case p.launcher != nil:
		p.launcher.send(control.Message{Suspect: &control.Suspect{Addr: peer.Addr(), Cause: cause.Error()}})
	case !errors.Is(cause, syscall.ECONNREFUSED):
		p.abortAfter(ctx, 0, reason+"; only gompirun can go on without one of the two")
	case outlasts(ctx, launcherGrace):
		p.rank.Engine.FailRank(peer.Addr(), "its process has ended without calling Finalize")
	}
}

func (p *process) abortAfter(ctx context.Context, grace time.Duration, reason string) {
	if outlasts(ctx, grace) {
		p.abort(1, reason)
	}
}

// outlasts waits for d, and reports whether ctx is still alive.
func outlasts(ctx context.Context, d time.Duration) bool {
	over := make(chan struct{})
	stop := awake.AfterFunc(d, func() { close(over) })
	defer stop()
	select {
	case <-over:
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
