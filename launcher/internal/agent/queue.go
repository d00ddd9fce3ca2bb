package agent

import "sync"

// Queue hands values, in order, to a consumer that may block, without blocking those who send.
type Queue[T any] struct {
	mu      sync.Mutex
	changed sync.Cond
	pending []T
	closed  bool
	done    chan struct{}
}

// NewQueue runs consume on a goroutine of its own.
func NewQueue[T any](consume func(batch []T)) *Queue[T] {
	q := &Queue[T]{done: make(chan struct{})}
	q.changed.L = &q.mu
	go func() {
		defer close(q.done)
		for batch := q.take(); batch != nil; batch = q.take() {
			consume(batch)
		}
	}()
	return q
}

func (q *Queue[T]) take() []T {
	q.mu.Lock()
	defer q.mu.Unlock()
	for q.pending == nil && !q.closed {
		q.changed.Wait()
	}
	batch := q.pending
	q.pending = nil
	return batch
}

// Send adds a value, unless the queue is closed.
func (q *Queue[T]) Send(value T) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if !q.closed {
		q.pending = append(q.pending, value)
		q.changed.Signal()
	}
}

// Close returns a channel that is closed once all that was sent has been consumed.
func (q *Queue[T]) Close() <-chan struct{} {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	q.changed.Signal()
	return q.done
}
