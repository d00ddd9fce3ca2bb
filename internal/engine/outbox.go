package engine

import (
	"slices"

	"github.com/gompirun/gompi/internal/transport"
	"github.com/gompirun/gompi/internal/wire"
)

const (
	// spillLimit is how much is copied for a busy stream before senders wait for it.
	spillLimit = 256 << 10
	// dataFrameSize bounds how long bulk data keeps an envelope waiting.
	dataFrameSize = 1 << 20
	// flushQuantum bounds how long one stream keeps the lock, and the other streams, waiting.
	flushQuantum = 4 << 20
)

// outbox holds what is yet to be written to a peer. It goes in this order: the
// frame in progress, the spill, envelopes, and data of matched messages.
type outbox struct {
	stream     transport.Writer
	lender     transport.Lender
	failure    error // from a write
	connecting bool
	inBacklog  bool
	inLenders  bool

	credit    int
	envelopes uint64
	accepted  bool // one of the peer's sends has depended on an Accept

	header [wire.HeaderSize]byte // scratch
	frame  frame
	spill  spill
	queue  fifo
	bulk   fifo

	unanswered map[uint32]*request // sends with an id, until they finish
	lastID     uint32
	loans      int

	burst     int
	burstPoll uint64
}

// frame is the unwritten rest of a frame whose body is still in its sender's buffer.
type frame struct {
	header     [wire.HeaderSize]byte
	head, body []byte
	request    *request
}

func (f *frame) active() bool { return len(f.head)+len(f.body) > 0 }

func (f *frame) detach() { f.body, f.request = slices.Clone(f.body), nil }

func (out *outbox) begin(h *wire.Header, body []byte, r *request) {
	f := &out.frame
	h.Put(&f.header)
	f.head, f.body, f.request = f.header[:], body, r
}

func (out *outbox) canBeginSend() bool {
	return out.queue.head != nil && len(out.unanswered) < maxUnanswered
}

func (out *outbox) hasWork() bool {
	return out.frame.active() || out.spill.len() > 0 || out.bulk.head != nil || out.canBeginSend()
}

// skip drops the first n bytes of head followed by body.
func skip(head, body []byte, n int) ([]byte, []byte) {
	if n < len(head) {
		return head[n:], body
	}
	return nil, body[n-len(head):]
}

// write does not close a stream that fails: the peer's last frames may still be waiting to be read.
func (e *Engine) write(p *Peer, head, body []byte) int {
	n, err := p.out.stream.Write(head, body)
	if err != nil && p.out.failure == nil {
		p.out.failure = err
	}
	if p.addr.Facet != e.config.Self.Facet {
		e.wanBytes.Add(int64(n))
	}
	return n
}

// writeOrSpill sends p.out.header and a body that the caller may reuse on return.
func (e *Engine) writeOrSpill(p *Peer, body []byte) {
	out := &p.out
	if out.stream == nil || out.frame.active() || out.spill.len() > 0 {
		out.spill.add(&out.header, body)
		e.flush(p)
	} else if written := e.write(p, out.header[:], body); written < wire.HeaderSize+len(body) {
		out.spill.add(&out.header, body)
		out.spill.drop(written)
		e.scheduleFlush(p)
	}
}

// sendControl sends a frame that may overtake queued messages. It finishes no
// request, so it is safe in the middle of any other step.
func (e *Engine) sendControl(p *Peer, h *wire.Header, body []byte) {
	out := &p.out
	h.Put(&out.header)
	switch {
	case p.broken || e.leaving == closed:
	case out.stream != nil && !out.hasWork():
		e.writeOrSpill(p, body)
	default:
		out.spill.add(&out.header, body)
		e.scheduleFlush(p)
	}
}

// scheduleFlush leaves p's writing to the next round of progress.
func (e *Engine) scheduleFlush(p *Peer) {
	switch out := &p.out; {
	case out.stream == nil:
		e.connect(p)
	case !out.inBacklog && out.hasWork():
		out.inBacklog = true
		e.backlog = append(e.backlog, p)
	}
}

// flush writes what the stream will take, and reports whether that was anything.
func (e *Engine) flush(p *Peer) bool {
	total := 0
	for p.out.stream != nil && total < flushQuantum {
		n, more := e.writeNext(p)
		if total += n; !more {
			break
		}
	}
	e.scheduleFlush(p)
	return total > 0
}

// writeNext writes to the stream once. more is false if it is full, or nothing is left.
func (e *Engine) writeNext(p *Peer) (n int, more bool) {
	out := &p.out
	f := &out.frame
	switch {
	case f.active():
	case out.spill.len() > 0:
		n = e.write(p, nil, out.spill.unsent())
		out.spill.drop(n)
		return n, out.spill.len() == 0
	case out.canBeginSend():
		e.beginSend(p, out.queue.head)
	case out.bulk.head != nil:
		r := out.bulk.head
		body := r.data[r.moved:min(r.limit, r.supplied, r.moved+dataFrameSize)]
		if r.moved += len(body); r.moved == min(r.limit, r.supplied) {
			out.bulk.remove(r)
		}
		out.begin(&wire.Header{Kind: wire.Data, ID: r.id, Length: len(body)}, body, r)
	default:
		return 0, false
	}
	n = e.write(p, f.head, f.body)
	if f.head, f.body = skip(f.head, f.body, n); f.active() {
		return n, false
	}
	r := f.request
	f.body, f.request = nil, nil
	if r != nil {
		e.advanceSend(r)
	}
	return n, true
}
