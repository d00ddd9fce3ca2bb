package rental

import (
	"context"
	"math/rand/v2"
	"time"
)

// Backoff spaces the calls of a poll or a retry, as both providers ask. Its zero value is ready.
type Backoff struct{ pause time.Duration }

// Wait pauses for longer each time, and returns the cause if ctx ends first.
func (b *Backoff) Wait(ctx context.Context) error {
	const shortest, longest = 200 * time.Millisecond, 10 * time.Second
	b.pause = min(max(shortest, b.pause*3/2), longest)
	return sleep(ctx, b.pause+rand.N(b.pause/4))
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}

// remind says something at intervals, until it is stopped, so that no long wait is silent.
func remind(say func()) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		for sleep(ctx, 30*time.Second) == nil {
			say()
		}
	}()
	return func() { cancel(); <-done }
}
