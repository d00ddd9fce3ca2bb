package comm

import (
	"context"
	"sync"

	"github.com/gompirun/gompi/internal/buffer"
	"github.com/gompirun/gompi/internal/engine"
)

// devicePiece is how much of a device buffer is copied at a time, while the rest travels.
const devicePiece = 1 << 20

// stagedTransfer is the copy in wire form that travels for a buffer with gaps, or on a device.
type stagedTransfer struct {
	into buffer.Desc // of a receive

	mu      sync.Mutex
	stage   buffer.Stage
	stored  int   // how much of stage has reached into
	failure error // why no more will
}

// sendStaged sends a copy of b. A large device buffer starts to travel while it is being copied.
func (c *Comm) sendStaged(s *engine.Send, b buffer.Desc) (Request, error) {
	stage, err := buffer.NewStage(b.Size(), b)
	if err != nil {
		return Request{}, err
	}
	s.Data, s.Staged = stage.Data, b.Streams() && b.Size() > devicePiece
	if !s.Staged {
		if err := b.Load(s.Data); err != nil {
			stage.Release()
			return Request{}, err
		}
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
	return Request{transfer, c, &stagedTransfer{stage: stage}}, nil
}

// receiveInto says where the engine should put a message that is meant for b.
func receiveInto(r *engine.Recv, b buffer.Desc) (*stagedTransfer, error) {
	var direct bool
	r.Stamp = messageStamp(b)
	if r.Data, direct = b.Direct(); direct {
		return nil, nil
	}
	stage, err := buffer.NewStage(b.Size(), b)
	r.Data = stage.Data
	return &stagedTransfer{into: b, stage: stage}, err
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
