package engine

import (
	"math/bits"
	"time"
)

const (
	maxSpareRequests = 1024
	maxSpareBytes    = 32 << 20
	smallestBuffer   = 32
)

// pools keep steady traffic from allocating. The engine's lock makes them cheaper than sync.Pool.
type pools struct {
	spareRequest  *request // the first of a list
	spareRequests int
	spareWaiters  []*waiter
	spareMessages [][]*Message // by the size class of their buffers
	spareBytes    int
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
	if r := e.spareRequest; r != nil {
		e.spareRequest = r.nextSpare
		e.spareRequests--
		return r
	}
	r := &request{engine: e}
	r.entry.Value = r
	return r
}

func (e *Engine) recycleRequest(r *request) {
	r.generation++
	if e.spareRequests < maxSpareRequests && r.watchers == 0 {
		r.transfer = transfer{}
		r.nextSpare, e.spareRequest = e.spareRequest, r
		e.spareRequests++
	}
}

func (e *Engine) newWaiter() *waiter {
	if w := pop(&e.spareWaiters); w != nil {
		return w
	}
	return &waiter{woken: make(chan struct{}, 1), timer: time.NewTimer(lookAgain)}
}

func sizeClass(n int) int { return bits.Len(uint(max(n, smallestBuffer)-1) / smallestBuffer) }

func (e *Engine) newMessage(n int) *Message {
	class := sizeClass(n)
	if class < len(e.spareMessages) {
		if m := pop(&e.spareMessages[class]); m != nil {
			e.spareBytes -= cap(m.body) + envelopeCost
			m.body = m.body[:n]
			return m
		}
	}
	m := &Message{body: make([]byte, n, smallestBuffer<<class)}
	m.entry.Value = m
	return m
}

func (e *Engine) recycleMessage(m *Message) {
	cost := cap(m.body) + envelopeCost
	if e.spareBytes+cost > maxSpareBytes {
		return
	}
	class := sizeClass(cap(m.body))
	for len(e.spareMessages) <= class {
		e.spareMessages = append(e.spareMessages, nil)
	}
	m.envelope, m.queue, m.withdrawn = envelope{}, nil, false
	e.spareBytes += cost
	e.spareMessages[class] = append(e.spareMessages[class], m)
}
