package mpiio

import (
	"sync"

	"github.com/gompirun/gompi/internal/comm"
)

// A queue runs work in the background, one after the other, on a goroutine that lasts while there is some.
type queue struct {
	mu      sync.Mutex
	work    []func()
	drained chan struct{} // nil while it is empty
}

func (q *queue) add(c *comm.Comm, work func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.work = append(q.work, work); q.drained != nil {
		return
	}
	q.drained = make(chan struct{})
	c.Go(func() {
		for work := q.next(); work != nil; work = q.next() {
			work()
		}
	})
}

func (q *queue) next() (work func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.work) == 0 {
		close(q.drained)
		q.work, q.drained = nil, nil
		return nil
	}
	work, q.work = q.work[0], q.work[1:]
	return work
}

func (q *queue) drain() {
	q.mu.Lock()
	drained := q.drained
	q.mu.Unlock()
	if drained != nil {
		<-drained
	}
}
