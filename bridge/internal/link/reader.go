package link

import (
	"io"
	"net"
)

// maxGather is how many chunks go to a stream's destination in one system call.
const maxGather = 64

// Reader is the receiving end of a stream. It belongs to the call of
// Config.Accept, whose return discards the rest and stops the writer.
type Reader struct {
	link  *Link
	id    uint32
	ready chan struct{}

	taken   []*chunk
	partial *chunk // what Read has begun
	offset  int
	ended   bool

	// Guarded by link.mu.
	next    uint32
	early   map[uint32]*chunk
	inOrder queue[*chunk]
}

func (l *Link) newReader(id uint32) *Reader {
	r := &Reader{link: l, id: id, ready: make(chan struct{}, 1)}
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
	for c != nil {
		r.inOrder.push(c)
		r.next++
		c = r.early[r.next]
		delete(r.early, r.next)
	}
	ring(r.ready)
}

// take waits for the next chunks. What arrived in order is still delivered after the link's end.
func (r *Reader) take(most int) ([]*chunk, error) {
	if r.ended {
		return nil, io.EOF
	}
	l := r.link
	l.mu.Lock()
	defer l.mu.Unlock()
	for len(r.inOrder) == 0 {
		if l.cause != nil {
			return nil, l.cause
		}
		l.mu.Unlock()
		<-r.ready
		l.mu.Lock()
	}
	r.taken = r.taken[:0]
	for range min(most, len(r.inOrder)) {
		r.taken = append(r.taken, r.inOrder.pop())
	}
	r.ended = r.id != messageStream && r.taken[len(r.taken)-1].kind == kindLast
	return r.taken, nil
}

func (r *Reader) release(chunks []*chunk) {
	r.link.mu.Lock()
	defer r.link.mu.Unlock()
	r.link.consumed(chunks...)
}

func (r *Reader) Read(p []byte) (int, error) {
	for {
		if r.partial == nil {
			chunks, err := r.take(1)
			if err != nil {
				return 0, err
			}
			r.partial, r.offset = chunks[0], 0
		}
		n := copy(p, r.partial.payload()[r.offset:])
		if r.offset += n; r.offset == r.partial.length {
			r.releasePartial()
		}
		if n > 0 || len(p) == 0 {
			return n, nil
		}
	}
}

func (r *Reader) releasePartial() {
	if r.partial != nil {
		r.release([]*chunk{r.partial})
		r.partial = nil
	}
}

// WriteTo copies the rest of the stream to w, straight from the link's buffers.
func (r *Reader) WriteTo(w io.Writer) (total int64, err error) {
	if r.partial != nil {
		n, err := w.Write(r.partial.payload()[r.offset:])
		r.releasePartial()
		if total = int64(n); err != nil {
			return total, err
		}
	}
	var payloads [][]byte
	for !r.ended {
		chunks, err := r.take(maxGather)
		if err != nil {
			return total, err
		}
		payloads = payloads[:0]
		for _, c := range chunks {
			payloads = append(payloads, c.payload())
		}
		buffers := net.Buffers(payloads)
		n, err := buffers.WriteTo(w)
		r.release(chunks)
		if total += n; err != nil {
			return total, err
		}
	}
	return total, nil
}

func (r *Reader) discard() {
	r.releasePartial()
	if r.ended {
		return
	}
	r.link.mu.Lock()
	if r.link.cause == nil {
		r.link.sendControl(chunkOf(kindStop, r.id, nil))
	}
	r.link.mu.Unlock()
	_, _ = r.WriteTo(io.Discard) // it fails only when the link has ended
}
