package engine

import (
	"cmp"

	"github.com/gompirun/gompi/internal/buffer"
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
	// packPiece is how much of a strided buffer is packed at a time, where that cannot be done in place.
	packPiece = 128 << 10
)

// outbox holds what is yet to be written to a peer. It goes in this order: the
// frame in progress, the spill, envelopes, and data of matched messages.
type outbox struct {
	peer      *Peer
	stream    transport.Writer
	credit    credit
	envelopes uint64
	written   uint64 // bytes, so that a stall can be told from a slow path

	header     [wire.HeaderSize]byte // scratch
	spill      spill
	queue      fifo
	bulk       fifo
	burst      int
	burstAfter uint64

	wide       bool // the peer is in another facet
	connecting bool
	inBacklog  bool
	inLenders  bool
	accepted   bool // one of the peer's sends has depended on an Accept

	frame      frame
	reserver   transport.Reserver
	lender     transport.Lender
	rdma       transport.RDMA
	loans      int
	unanswered map[uint32]*request // sends with an id, until they finish
	lastID     uint32
	failure    error // from a write
}

// frame is the unwritten rest of a frame whose body is still in its sender's buffer.
type frame struct {
	request    *request
	head, body []byte
	// After body come the bytes from packFrom to packTo of a strided buffer.
	packFrom, packTo int
	stage            buffer.Stage
	header           [wire.HeaderSize]byte
}

func (f *frame) active() bool { return len(f.head)+len(f.body) > 0 || f.packFrom < f.packTo }

func (f *frame) pack(into []byte) {
	f.request.strided.PackAt(into, f.packFrom)
	f.packFrom += len(into)
}

// detach copies the rest of the body, so that the request can finish first.
func (f *frame) detach() {
	rest := make([]byte, len(f.body)+f.packTo-f.packFrom)
	if n := copy(rest, f.body); n < len(rest) {
		f.pack(rest[n:])
	}
	f.body, f.request = rest, nil
}

// begin makes h the frame in progress. Its body is r's loan, or r's next bytes.
func (out *outbox) begin(h *wire.Header, r *request) {
	f := &out.frame
	h.Put(&f.header)
	f.head, f.request = f.header[:], r
	switch {
	case h.Kind == wire.Loan && r.ticket != nil:
		f.body = r.ticket.Bytes
		return
	case h.Kind == wire.Loan:
		f.body = r.loan[:]
		return
	case r.isStrided():
		f.packFrom, f.packTo = r.moved, r.moved+h.Length
	default:
		f.body = r.data[r.moved:][:h.Length]
	}
	r.moved += h.Length
}

func (out *outbox) canBeginSend() bool {
	return out.queue.head != nil && len(out.unanswered) < maxUnanswered
}

func (out *outbox) hasWork() bool {
	return out.frame.active() || out.spill.len() > 0 || out.bulk.head != nil || out.canBeginSend()
}

// write does not close a stream that fails: the peer's last frames may still be waiting to be read.
func (out *outbox) write(head, body []byte) int {
	n, err := out.stream.Write(head, body)
	if err != nil && out.failure == nil {
		out.failure = err
	}
	out.count(n)
	return n
}

func (out *outbox) count(n int) {
	if out.written += uint64(n); out.wide {
		out.peer.engine.wanBytes.Add(int64(n))
	}
}

// writeOrSpill sends out.header and a body that the caller may reuse on return.
func (out *outbox) writeOrSpill(body []byte) {
	if out.stream == nil || out.frame.active() || out.spill.len() > 0 {
		out.spill.add(&out.header, body)
		out.flush()
		return
	}
	n, err := out.stream.Write(out.header[:], body)
	if out.count(n); n < wire.HeaderSize+len(body) {
		out.failure = cmp.Or(out.failure, err)
		out.spill.add(&out.header, body)
		out.spill.drop(n)
		out.scheduleFlush()
	}
}

// sendControl sends a frame that may overtake queued messages. It finishes no
// request, so it is safe in the middle of any other step.
func (out *outbox) sendControl(h *wire.Header, body []byte) {
	h.Put(&out.header)
	switch p := out.peer; {
	case p.broken || p.engine.departure.stage == closed:
	case out.stream != nil && !out.hasWork():
		out.writeOrSpill(body)
	default:
		out.spill.add(&out.header, body)
		out.scheduleFlush()
	}
}

// scheduleFlush leaves the writing to the next round of progress.
func (out *outbox) scheduleFlush() {
	switch {
	case out.stream == nil:
		out.peer.connect()
	case !out.inBacklog && out.hasWork():
		out.inBacklog = true
		polling := &out.peer.engine.polling
		polling.backlog = append(polling.backlog, out)
	}
}

// flush writes what the stream will take, and reports whether that was anything.
func (out *outbox) flush() bool {
	before := out.written
	for out.stream != nil && out.written-before < flushQuantum && out.writeNext() {
	}
	out.scheduleFlush()
	return out.written != before
}

// writeNext writes to the stream once. It returns false if that is full, or nothing is left.
func (out *outbox) writeNext() bool {
	f := &out.frame
	switch {
	case f.active():
	case out.spill.len() > 0:
		out.spill.drop(out.write(nil, out.spill.unsent()))
		return out.spill.len() == 0
	case out.canBeginSend():
		out.beginSend(out.queue.head)
	case out.bulk.head != nil:
		r := out.bulk.head
		left := min(r.limit, r.supplied) - r.moved
		if left <= dataFrameSize {
			out.bulk.remove(r)
		}
		out.begin(&wire.Header{Kind: wire.Data, ID: r.id, Length: min(left, dataFrameSize)}, r)
	default:
		return false
	}
	if !out.writeFrame() {
		return false
	}
	if r := f.request; !f.active() {
		f.body, f.request = nil, nil
		if f.stage.Data != nil {
			f.stage.Release()
		}
		if r != nil {
			out.advance(r)
		}
	}
	return true
}

// writeFrame writes the next part of the frame in progress, and reports whether the stream took all of that.
func (out *outbox) writeFrame() bool {
	f := &out.frame
	if left := f.packTo - f.packFrom; left > 0 && len(f.body) == 0 {
		if out.reserver != nil {
			return out.packInPlace(left)
		}
		if f.stage.Data == nil {
			f.stage = buffer.Scratch(min(left, packPiece))
		}
		f.body = f.stage.Data[:min(left, len(f.stage.Data))]
		f.pack(f.body)
	}
	n := out.write(f.head, f.body)
	if n < len(f.head) {
		f.head = f.head[n:]
		return false
	}
	f.head, f.body = nil, f.body[n-len(f.head):]
	return len(f.body) == 0
}

func (out *outbox) packInPlace(left int) bool {
	f, room := &out.frame, out.reserver.Reserve(left)
	if len(room) == 0 {
		return false
	}
	f.pack(room)
	out.reserver.Commit(f.head, room)
	out.count(len(f.head) + len(room))
	f.head = nil
	return true
}
