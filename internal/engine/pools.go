package engine

import (
	"math/bits"
	"time"
)

const (
	maxSpareRequests = 1024
	maxSpareBytes    = 32 << 20
	smallestBuffer   = 64
)

// pools keep steady traffic from allocating. The engine's lock makes them cheaper than sync.Pool.
type pools struct {
	request    *request // the first of a list
	requests   int
	waiters    []*waiter
	messages   [][]*Message // by the size class of their buffers
	spareBytes int
	scratch    []byte // for pieces that are used before the lock is let go
}

func pop[T any](stack *[]*T) *T {
	last := len(*stack) - 1
	if last < 0 {
		return nil
	}
	top := (*stack)[last]
	(*stack)[last] = nil
	*stack = (*stack)[:last]
	return top
}

func (e *Engine) newRequest() *request {
	r := e.pools.request
	if r == nil {
		return makeRequest(e)
	}
	e.pools.request, r.next = r.next, nil
	e.pools.requests--
	return r
}

//go:noinline
func makeRequest(e *Engine) *request {
	r := &request{engine: e}
	r.entry.Value = r
	return r
}

func (p *pools) recycleRequest(r *request) {
	r.generation++
	if p.requests == maxSpareRequests || r.watchers != 0 {
		return
	}
	if r.hasRare || r.err != nil {
		r.rare, r.err = rare{}, nil
	}
	r.flags = flags{}
	r.next, p.request = p.request, r
	p.requests++
}

func (p *pools) newWaiter() *waiter {
	if w := pop(&p.waiters); w != nil {
		return w
	}
	return &waiter{woken: make(chan struct{}, 1), timer: time.NewTimer(lookAgain)}
}

// sizeClass rounds n up to one of four sizes in each power of two.
func sizeClass(n int) (class, size int) {
	last := max(n, smallestBuffer) - 1
	shift := bits.Len(uint(last)) - 3
	return 4*shift + last>>shift, (last>>shift + 1) << shift
}

func (p *pools) newMessage(n int) *Message {
	class, size := sizeClass(n)
	if class < len(p.messages) {
		if m := pop(&p.messages[class]); m != nil {
			p.spareBytes -= size + envelopeCost
			m.body = m.body[:n]
			return m
		}
	}
	m := &Message{body: make([]byte, n, size)}
	m.entry.Value = m
	return m
}

func (p *pools) recycleMessage(m *Message) {
	class, size := sizeClass(cap(m.body))
	if p.spareBytes+size+envelopeCost > maxSpareBytes {
		return
	}
	for len(p.messages) <= class {
		p.messages = append(p.messages, nil)
	}
	p.spareBytes += size + envelopeCost
	p.messages[class] = append(p.messages[class], m)
}

// piece returns n bytes, at most packPiece, with any contents.
func (p *pools) piece(n int) []byte {
	if p.scratch == nil {
		p.scratch = make([]byte, packPiece)
	}
	return p.scratch[:n]
}
