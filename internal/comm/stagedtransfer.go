package comm

import (
	"context"
	"sync"

	"github.com/gompirun/gompi/internal/buffer"
	"github.com/gompirun/gompi/internal/engine"
)

// devicePiece is how much of a device buffer is copied at a time, while the rest travels.
const devicePiece = 1 << 20

// stagedTransfer is the copy in wire form that travels for a buffer on a device.
type stagedTransfer struct {
	into buffer.Desc // of a receive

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
	transfer := c.engine.Isend(s)
	for ready := 0; s.Staged && ready < len(s.Data); {
		piece := s.Data[ready:min(ready+devicePiece, len(s.Data))]
		if err := b.LoadAt(piece, ready); err != nil {
			transfer.Abandon(err)
			break
		}
		ready += len(piece)
		transfer.Supply(ready)
	}
	return Request{transfer, c, &stagedTransfer{stage: stage}}
}

// stageForDevice gives the engine a place for a message that is meant for b.
func stageForDevice(r *engine.Recv, b buffer.Desc) (*stagedTransfer, error) {
	stage, err := buffer.NewStage(b.Size(), b)
	if err != nil {
		return nil, err
	}
	r.Data = stage.Data
	return &stagedTransfer{into: b, stage: stage}, nil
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
	if t.failure == nil && n > t.stored && t.stage.Data != nil {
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
