package engine

import (
	"sync"
	"sync/atomic"

	"github.com/gompirun/gompi/internal/transport"
	"github.com/gompirun/gompi/internal/wire"
)

// The engine is its transports' Host. They may call from anywhere, even under
// its lock, so their news waits in a queue for the next round of progress.

// event is news of one peer: new streams, a broken path or, with neither, bytes to read.
type event struct {
	peer   wire.Addr
	reader transport.Reader
	writer transport.Writer
	broken error
}

type eventQueue struct {
	waiting atomic.Bool // lets a poll skip the lock

	mu     sync.Mutex
	queued []event
	closed bool
	spare  []event // belongs to whoever holds the engine's lock
}

// add reports whether the queue is still open.
func (q *eventQueue) add(v event) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if !q.closed {
		q.queued = append(q.queued, v)
		q.waiting.Store(true)
	}
	return !q.closed
}

// take returns the queued events, to be given back with recycle.
func (q *eventQueue) take(closing bool) []event {
	q.mu.Lock()
	defer q.mu.Unlock()
	taken := q.queued
	q.queued, q.spare, q.closed = q.spare, nil, q.closed || closing
	q.waiting.Store(false)
	return taken
}

func (q *eventQueue) recycle(taken []event) {
	clear(taken)
	q.spare = taken[:0]
}

// Attach implements transport.Host.
func (e *Engine) Attach(peer wire.Addr, r transport.Reader, w transport.Writer) {
	if !e.events.add(event{peer: peer, reader: r, writer: w}) {
		closeStreams(r, w)
	}
	e.Wake()
}

// Broken implements transport.Host.
func (e *Engine) Broken(peer wire.Addr, cause error) {
	e.events.add(event{peer: peer, broken: cause})
	e.Wake()
}

// Ready implements transport.Host.
func (e *Engine) Ready(peer wire.Addr) {
	e.events.add(event{peer: peer})
	if e.background.listening.Load() {
		e.Wake()
	}
}

// Wake implements transport.Host.
func (e *Engine) Wake() { signal(e.background.wake) }

func (e *Engine) handleEvents() {
	events := e.events.take(false)
	for i := range events {
		v := &events[i]
		switch p := e.peer(v.peer); {
		case v.broken != nil:
			p.in.readRest()
			p.suspect(v.broken)
		case v.reader != nil || v.writer != nil:
			p.attach(v.reader, v.writer)
		default:
			e.polling.addReader(&p.in)
		}
	}
	e.events.recycle(events)
}

func closeStreams(r transport.Reader, w transport.Writer) {
	if r != nil {
		r.Close()
	}
	if w != nil {
		w.Close()
	}
}
