package hostmem

import (
	"context"
	"errors"

	"github.com/gompirun/gompi/internal/wire"
)

// None is the Memory of a rank that shares none. Only the rank itself is near, and its segments are ordinary memory.
func None(self wire.Addr) Memory {
	return alone{new(Heap).View(func(peer wire.Addr) bool { return peer == self })}
}

type alone struct{ Memory }

func (a alone) Open(ctx context.Context, owner wire.Addr, id ID) (*Segment, error) {
	if !a.Near(owner) {
		return nil, errors.ErrUnsupported
	}
	return a.Memory.Open(ctx, owner, id)
}
