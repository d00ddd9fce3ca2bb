package mpiio

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/gompirun/gompi/internal/comm"
	"github.com/gompirun/gompi/internal/hostmem"
)

// A counter holds the shared file pointer, in etypes. It lies in a segment of the
// server's rank if it can, so that the ranks of that host move it without a message.
type counter struct {
	id      hostmem.ID // 0 if there is no segment
	once    sync.Once
	segment *hostmem.Segment
	value   *atomic.Int64
}

// create is for the server's rank.
func (p *counter) create(c *comm.Comm) {
	p.once.Do(func() {
		if p.value = new(atomic.Int64); c.Size() > 1 {
			p.use(c.Runtime().Boot().Memory.Create(int(unsafe.Sizeof(*p.value))))
		}
	})
}

// reach returns nil if only the server can move the pointer for this rank.
func (p *counter) reach(c *comm.Comm) *atomic.Int64 {
	p.once.Do(func() {
		const patience = 20 * time.Second // a stopped rank is then asked by message, whose wait is reported as a stall
		if memory, owner := c.Runtime().Boot().Memory, c.Addr(serverRank); p.id != 0 && memory.Near(owner) {
			ctx, cancel := context.WithTimeout(context.Background(), patience)
			defer cancel()
			p.use(memory.Open(ctx, owner, p.id))
		}
	})
	return p.value
}

func (p *counter) use(segment *hostmem.Segment, err error) {
	if err == nil {
		p.id, p.segment, p.value = segment.ID, segment, (*atomic.Int64)(unsafe.Pointer(&segment.Bytes[0]))
	}
}

func (p *counter) close() {
	if p.segment != nil {
		p.segment.Close()
	}
}

func fetchAndAdd(value *atomic.Int64, n int) int { return int(value.Add(int64(n))) - n }
