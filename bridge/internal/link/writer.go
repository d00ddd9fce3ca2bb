package link

import (
	"errors"
	"fmt"
)

// maxQueued is how many chunks of a stream may wait for a lane.
const maxQueued = 64

// ErrStopped is what Write returns once the stream's reader has gone.
var ErrStopped = errors.New("the stream's reader has gone")

// Writer is the sending end of a stream, for use by one goroutine.
type Writer struct {
	link *Link
	id   uint32
	room chan struct{}

	// Guarded by link.mu.
	queue   queue[*chunk]
	next    uint32
	charged int
	blocked bool
	stopped bool
	closed  bool
}

// Open starts a stream. It waits for nothing: the other end learns of the stream from its first chunk.
func (l *Link) Open() (*Writer, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.cause != nil {
		return nil, l.cause
	}
	if len(l.writers) >= MaxStreams {
		return nil, fmt.Errorf("a link carries at most %d streams", MaxStreams)
	}
	l.lastStream++
	w := &Writer{link: l, id: l.lastStream, room: make(chan struct{}, 1)}
	l.writers[w.id] = w
	return w, nil
}

// hasCredit shares the window as a switch shares its buffer: a stream may hold
// twice what is still free. One stream can so fill a long path, while streams
// whose readers are stuck leave room for the rest. The last eighth is kept for
// streams that hold next to nothing.
func (w *Writer) hasCredit() bool {
	window, charged := w.link.config.Window, w.link.charged
	return w.charged < 2*(window-window/8-charged) || w.charged < frameSize && charged < window
}

// Write copies p into the link, waiting for credit and for room in its queue.
func (w *Writer) Write(p []byte) (int, error) {
	l := w.link
	small := len(p) <= smallWrite
	written := 0
	for written < len(p) {
		c := chunkOf(kindData, w.id, p[written:min(len(p), written+maxPayload)])
		c.small = small
		written += c.length
		l.mu.Lock()
		if err := w.waitForRoom(); err != nil {
			l.mu.Unlock()
			return written - c.length, err
		}
		w.enqueue(c)
		if written == len(p) {
			l.dispatch()
		}
		l.mu.Unlock()
	}
	return written, nil
}

func (w *Writer) waitForRoom() error {
	l := w.link
	for dispatched := false; ; dispatched = !dispatched {
		credit := w.hasCredit()
		switch {
		case l.cause != nil:
			return l.cause
		case w.stopped:
			return ErrStopped
		case credit && len(w.queue) < maxQueued:
			return nil
		case !dispatched:
			l.dispatch()
			continue
		case !credit && !w.blocked:
			w.blocked = true
			l.blocked.push(w)
		}
		l.mu.Unlock()
		<-w.room
		l.mu.Lock()
	}
}

func (w *Writer) enqueue(c *chunk) {
	l := w.link
	c.index = w.next
	w.next++
	w.charged += c.cost()
	l.charged += c.cost()
	l.unacked++
	l.stats.Sent += int64(c.length)
	if len(w.queue) == 0 {
		// Small writes may overdraw a capped link by a little, so that they need not wait for bulk.
		if c.small && l.allowance > -2*frameSize {
			l.urgent.push(c)
			return
		}
		l.turns.push(w)
	}
	w.queue.push(c)
}

// Close ends the stream after what was written. It does not wait.
func (w *Writer) Close() {
	l := w.link
	l.mu.Lock()
	defer l.mu.Unlock()
	if w.closed || l.cause != nil {
		return
	}
	w.closed = true
	c := chunkOf(kindLast, w.id, nil)
	c.small = true
	w.enqueue(c)
	l.dispatch()
}
