package comm

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/gompirun/gompi/internal/buffer"
	"github.com/gompirun/gompi/internal/engine"
	"github.com/gompirun/gompi/internal/wire"
)

// devicePiece is how much of a device buffer is copied at a time, while the rest travels.
const devicePiece = 1 << 20

// stagedTransfer is the copy in wire form that travels for a buffer on a device.
type stagedTransfer struct {
	into     buffer.Desc // of a receive
	redeemed atomic.Bool // the message went straight there

	mu      sync.Mutex
	stage   buffer.Stage
	stored  int   // how much of stage has reached into
	failure error // why no more will
}

// sendFromDevice sends a copy of b. A large one starts to travel while it is being copied.
func (c *Comm) sendFromDevice(s *engine.Send, b buffer.Desc, dest int) Request {
	defer c.trace.Call(s.Call, c.trace.Begin())
	stage, err := buffer.NewStage(b.Size(), b)
	s.Data, s.Staged = stage.Data, b.Streams() && b.Size() > devicePiece
	if err == nil && !s.Staged {
		err = b.Load(s.Data)
	}
	if err != nil {
		stage.Release()
		return c.unstarted(s.Call, dest, s.Tag, err)
	}
	t := &stagedTransfer{stage: stage}
	if rt := c.Runtime(); s.Staged && rt.sharesHost(s.To.Addr()) {
		if ticket := b.Export(); ticket != nil {
			s.Ticket = &engine.Ticket{Bytes: ticket, Declined: func(transfer engine.Request) { t.supply(transfer, b) }}
		}
	}
	transfer := c.engine.Isend(s)
	if s.Staged && s.Ticket == nil {
		t.supply(transfer, b)
	}
	return Request{transfer, c, t}
}

// sharesHost reports whether another rank of this facet is on this host.
func (rt *Runtime) sharesHost(a wire.Addr) bool {
	here, there := rt.Place(), rt.placeOf(a)
	return a != rt.self && here.Facet == there.Facet && here.Host == there.Host
}

// supply copies b to the stage, and releases each piece to the engine.
func (t *stagedTransfer) supply(transfer engine.Request, b buffer.Desc) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for ready := 0; ready < len(t.stage.Data); {
		piece := t.stage.Data[ready:min(ready+devicePiece, len(t.stage.Data))]
		if err := b.LoadAt(piece, ready); err != nil {
			transfer.Abandon(err)
			return
		}
		ready += len(piece)
		transfer.Supply(ready)
	}
}

// Redeem copies a message straight from the sender's device.
func (t *stagedTransfer) Redeem(ticket []byte, n int) bool {
	t.redeemed.Store(t.into.Import(ticket, n))
	return t.redeemed.Load()
}

// stageForDevice gives the engine a place for a message that is meant for b.
func stageForDevice(r *engine.Recv, b buffer.Desc) (*stagedTransfer, error) {
	stage, err := buffer.NewStage(b.Size(), b)
	if err != nil {
		return nil, err
	}
	t := &stagedTransfer{into: b, stage: stage}
	r.Data, r.Redeemer = stage.Data, t
	return t, nil
}

// stream copies a message to the device piece by piece as it arrives.
func (t *stagedTransfer) stream(ctx context.Context, transfer engine.Request) {
	for want := devicePiece; t.into.Streams() && want < t.into.Size(); {
		arrived, done := transfer.WaitBytes(ctx, want)
		if done || arrived < want || t.store(arrived) != nil {
			return
		}
		want = arrived + devicePiece
	}
}

// store brings the first n bytes of the stage to the buffer.
func (t *stagedTransfer) store(n int) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.failure == nil && n > t.stored && t.stage.Data != nil && !t.redeemed.Load() {
		if t.into.Streams() {
			t.failure = t.into.StoreAt(t.stage.Data[t.stored:n], t.stored)
		} else {
			t.failure = t.into.Store(t.stage.Data[:n])
		}
		t.stored = n
	}
	return t.failure
}

// release is for when the engine has finished with the stage.
func (t *stagedTransfer) release() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.stage.Release()
}
