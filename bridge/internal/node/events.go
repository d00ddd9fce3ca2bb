package node

import (
	"context"
	"sync"

	"github.com/gompirun/gompi/internal/mesh"
)

// An eventQueue lets links hand over events without waiting for their reader.
type eventQueue struct {
	out  chan mesh.Event
	bell chan struct{}

	mu      sync.Mutex
	waiting []mesh.Event
}

func newEventQueue() *eventQueue {
	return &eventQueue{out: make(chan mesh.Event), bell: make(chan struct{}, 1)}
}

func (q *eventQueue) add(events ...mesh.Event) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = append(q.waiting, events...)
	ring(q.bell)
}

func (q *eventQueue) deliver(ctx context.Context) {
	for {
		select {
		case <-q.bell:
		case <-ctx.Done():
			return
		}
		q.mu.Lock()
		events := q.waiting
		q.waiting = nil
		q.mu.Unlock()
		for _, e := range events {
			select {
			case q.out <- e:
			case <-ctx.Done():
				return
			}
		}
	}
}
