package collectives

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/gompirun/gompi/internal/reduce"
)

// A Peer is one rank's connection to the others.
//
// Messages from one rank to another must arrive in the order of the calls, and empty ones count.
// Send and Recv are called from several goroutines at once, but never twice at once for one rank
// and direction, nor for the caller's own rank. They must return soon after ctx ends.
//
// A Peer may also have the method
//
//	Place(rank int) (facet, host int)
//
// which numbers the site and the machine of any rank. The algorithms then spare the slow paths between them.
type Peer interface {
	Rank() int // from 0 to Size()-1
	Size() int
	// Send returns once data may be changed. It may wait for the matching Recv.
	Send(ctx context.Context, to int, data []byte) error
	// Recv fills data with the next message from a rank. It should fail if that has another length.
	Recv(ctx context.Context, from int, data []byte) error
}

// SendRecv sends out and receives in at the same time, so that ranks which all send first do not wait for each other.
func SendRecv(ctx context.Context, p Peer, to int, out []byte, from int, in []byte) error {
	t := newTransport(ctx, p, 2)
	t.StartSend(0, to, out)
	t.StartRecv(1, from, in, nil)
	t.running.Wait()
	return t.close()
}

// transport is the schedule.Transport over a Peer. Each transfer has a goroutine, which
// waits for the one before it with the same rank and direction. The first failure cancels the rest.
type transport struct {
	peer    Peer
	ctx     context.Context
	cancel  context.CancelCauseFunc
	running sync.WaitGroup
	slots   []chan struct{} // each is closed when its transfer is over
	latest  map[lane]chan struct{}
	failed  atomic.Bool
}

type lane struct {
	rank    int
	sending bool
}

func newTransport(ctx context.Context, p Peer, slots int) *transport {
	t := &transport{peer: p, slots: make([]chan struct{}, slots), latest: map[lane]chan struct{}{}}
	t.ctx, t.cancel = context.WithCancelCause(ctx)
	return t
}

func (t *transport) StartSend(slot, to int, data []byte) {
	t.start(slot, lane{to, true}, func() error { return t.peer.Send(t.ctx, to, data) })
}

func (t *transport) StartRecv(slot, from int, data []byte, _ *reduce.Fold) {
	t.start(slot, lane{from, false}, func() error { return t.peer.Recv(t.ctx, from, data) })
}

func (t *transport) start(slot int, l lane, transfer func() error) {
	before, over := t.latest[l], make(chan struct{})
	t.slots[slot], t.latest[l] = over, over
	t.running.Go(func() {
		defer close(over)
		if before != nil {
			<-before
		}
		err := context.Cause(t.ctx)
		if err == nil {
			err = transfer()
		}
		if err != nil {
			t.cancel(err)
			t.failed.Store(true)
		}
	})
}

func (t *transport) Finish(slot int) (done bool, err error) {
	<-t.slots[slot]
	return true, t.err()
}

// err returns the first failure of a transfer.
func (t *transport) err() error {
	if t.failed.Load() {
		return context.Cause(t.ctx)
	}
	return nil
}

// close returns once no transfer touches its buffer any more.
func (t *transport) close() error {
	err := t.err()
	t.cancel(err)
	t.running.Wait()
	return err
}
