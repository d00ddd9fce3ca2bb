package link

import (
	"bytes"
	"io"
)

// Reader is the receiving end of a stream: a mesh.Reader.
type Reader struct {
	link *Link
	id   uint32

	// Guarded by link.mu.
	ready   func()
	next    uint32
	early   map[uint32]*chunk
	inOrder queue[*chunk]
	taken   []*chunk
	opened  bool // its label has come
	ended   bool // its last chunk has
	closed  bool
}

func (l *Link) newReader(id uint32) *Reader {
	r := &Reader{link: l, id: id, ready: func() {}}
	l.readers[id] = r
	return r
}

func (r *Reader) insert(c *chunk) {
	if c.index != r.next {
		if r.early == nil {
			r.early = map[uint32]*chunk{}
		}
		r.early[c.index] = c
		return
	}
	// A reader that has left chunks behind knows that there are more.
	news := len(r.inOrder) == 0
	for c != nil {
		r.admit(c)
		r.next++
		c = r.early[r.next]
		delete(r.early, r.next)
	}
	if news {
		r.ready()
	}
}

// admit takes the next chunk in order.
func (r *Reader) admit(c *chunk) {
	l := r.link
	switch {
	case r.id == messageStream, c.kind == kindData && !r.closed:
		r.inOrder.push(c)
		return
	case c.kind == kindOpen:
		r.opened = true
		l.opened = append(l.opened, opening{bytes.Clone(c.payload()), r})
		ring(l.news)
	case c.kind == kindLast:
		r.ended = true
	}
	l.consumed(c)
}

// OnReady implements mesh.Reader.
func (r *Reader) OnReady(ready func()) {
	r.link.mu.Lock()
	defer r.link.mu.Unlock()
	r.ready = ready
	r.remind()
}

func (r *Reader) remind() {
	if len(r.inOrder) > 0 || r.ended || r.link.cause != nil {
		r.ready()
	}
}

// Take implements mesh.Reader. What arrived in order is still delivered after the link's end.
func (r *Reader) Take(into [][]byte, limit int) ([][]byte, error) {
	r.link.mu.Lock()
	defer r.link.mu.Unlock()
	switch {
	case len(r.inOrder) > 0:
	case r.ended:
		return into, io.EOF
	default:
		return into, r.link.cause
	}
	for limit > 0 && len(r.inOrder) > 0 {
		c := r.inOrder.pop()
		r.taken = append(r.taken, c)
		into = append(into, c.payload())
		limit -= c.length
	}
	r.remind()
	return into, nil
}

// Release implements mesh.Reader.
func (r *Reader) Release() {
	r.link.mu.Lock()
	defer r.link.mu.Unlock()
	r.link.consumed(r.taken...)
	clear(r.taken)
	r.taken = r.taken[:0]
}

// Close implements mesh.Reader.
func (r *Reader) Close() {
	l := r.link
	l.mu.Lock()
	defer l.mu.Unlock()
	if r.closed {
		return
	}
	r.closed, r.ready = true, func() {}
	l.consumed(r.inOrder...)
	r.inOrder = nil
	if !r.ended && l.cause == nil {
		l.sendControl(chunkOf(kindStop, r.id, nil))
	}
}
