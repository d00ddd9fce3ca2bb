package bridge

import (
	"context"
	"sync"
)

// An eventQueue lets links hand over events without waiting for the launcher.
type eventQueue struct {
	out  chan Event
	bell chan struct{}

	mu      sync.Mutex
	waiting []Event
}

func newEventQueue() *eventQueue {
	return &eventQueue{out: make(chan Event), bell: make(chan struct{}, 1)}
}

func (q *eventQueue) add(events ...Event) {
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
