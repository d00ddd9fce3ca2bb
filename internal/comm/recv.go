package comm

import (
	"sync/atomic"

	"github.com/gompirun/gompi/internal/buffer"
	"github.com/gompirun/gompi/internal/engine"
	"github.com/gompirun/gompi/internal/mpierr"
	"github.com/gompirun/gompi/internal/reduce"
)

// Status describes a message. Package mpi describes the fields.
type Status struct {
	Source, Tag, Count, Bytes int
	Cancelled                 bool
}

var (
	emptyStatus = Status{Source: AnySource, Tag: AnyTag}
	nullStatus  = Status{Source: ProcNull, Tag: AnyTag}
)

// Recv receives into b.
func (c *Comm) Recv(b buffer.Desc, source, tag int) (Status, error) {
	const call = "Recv"
	data, direct := b.Direct()
	if !direct || !c.canRecv(source, tag) {
		return c.Irecv(call, b, source, tag).Wait()
	}
	begin := c.trace.Begin()
	var r engine.Recv
	c.pattern(&r, call, source, tag)
	r.Data = data
	got, err := c.engine.Recv(c.ctx, &r)
	c.trace.Call(call, begin)
	if err != nil {
		return emptyStatus, c.failTransfer(call, source, tag, err)
	}
	if got.Stamp == messageStamp(b) && got.Sent == len(data) {
		return Status{Source: got.Source, Tag: got.Tag, Count: b.Count(), Bytes: got.Bytes}, nil
	}
	return c.received(call, b, &got)
}

func (c *Comm) canRecv(source, tag int) bool {
	return (uint(source) < uint(c.remoteSize) || source == AnySource) && (uint(tag) <= MaxTag || tag == AnyTag) && !c.freed.Load()
}

func (c *Comm) pattern(r *engine.Recv, call string, source, tag int) {
	r.Context, r.Channel, r.Idle, r.Label = c.context, engine.PointToPoint, c.idle, c.label(call)
	r.Source, r.Tag = engine.Any, engine.Any
	if source != AnySource {
		r.Source, r.From = source, c.peer(c.remoteBase+source)
	}
	if tag != AnyTag {
		r.Tag = tag
	}
}

func (c *Comm) checkRecv(b buffer.Desc, source, tag int) error {
	if source == AnySource {
		source = ProcNull
	}
	if tag == AnyTag {
		tag = 0
	}
	return c.checkSend(b, source, tag)
}

// received compares a message with the buffer that took it.
func (s *shared) received(call string, b buffer.Desc, got *engine.Status) (Status, error) {
	status := Status{Source: got.Source, Tag: got.Tag, Count: b.Count(), Bytes: got.Bytes}
	if got.Bytes != b.Size() {
		item := b.Type().Size()
		if status.Count = got.Bytes / item; got.Bytes%item != 0 {
			status.Count = Undefined
		}
	}
	var e *mpierr.Error
	switch theirs, ours := stampedKind(got.Stamp), b.Signature(); {
	case theirs != ours && theirs != reduce.Invalid && ours != reduce.Invalid && got.Sent > 0:
		e = mpierr.New(mpierr.Type, "%v elements were sent, and the buffer holds %v", theirs, ours)
	case got.Sent > got.Bytes:
		e = mpierr.New(mpierr.Truncate, "%d bytes were sent, and the buffer holds %d", got.Sent, b.Size())
	default:
		return status, nil
	}
	e.Sent, e.Room = got.Sent, b.Size()
	return status, s.failTransfer(call, got.Source, got.Tag, e)
}

// Irecv starts to receive into b.
func (c *Comm) Irecv(call string, b buffer.Desc, source, tag int) Request {
	p := c.newPending(call, source, tag)
	if p.err = c.checkRecv(b, source, tag); p.err != nil || source == ProcNull {
		return p.handle()
	}
	begin := c.trace.Begin()
	var r engine.Recv
	c.pattern(&r, call, source, tag)
	if r.Data, p.err = p.receiveInto(b); p.err == nil {
		p.transfer = c.engine.Irecv(&r)
	}
	c.trace.Call(call, begin)
	return p.handle()
}

// receiveInto returns where the engine should put a message that is meant for b.
func (p *pending) receiveInto(b buffer.Desc) (data []byte, err error) {
	p.receives, p.buffer = true, b
	if data, direct := b.Direct(); direct {
		return data, nil
	}
	p.stage, err = buffer.NewStage(b.Size(), b)
	return p.stage.Data, err
}

// Probe looks for a message without receiving it.
func (c *Comm) Probe(call string, source, tag int, block bool) (Status, bool, error) {
	if err := c.checkRecv(buffer.Desc{}, source, tag); err != nil {
		return emptyStatus, false, c.failTransfer(call, source, tag, err)
	}
	if source == ProcNull {
		return nullStatus, true, nil
	}
	var r engine.Recv
	c.pattern(&r, call, source, tag)
	begin := c.trace.Begin()
	got, found, err := c.engine.Probe(c.ctx, &r, block)
	if block {
		c.trace.Call(call, begin)
	}
	if err != nil {
		return emptyStatus, false, c.failTransfer(call, source, tag, err)
	}
	if !found {
		return emptyStatus, false, nil
	}
	return probed(&got), true, nil
}

func probed(got *engine.Status) Status {
	return Status{Source: got.Source, Tag: got.Tag, Count: stampedCount(got.Stamp), Bytes: got.Sent}
}

// Message is a message that Mprobe has matched.
type Message struct {
	comm        *Comm
	matched     *engine.Message // nil from ProcNull
	source, tag int
	taken       atomic.Bool
}

// Mprobe looks for a message and takes it out of the matching. The Message is nil if there is none yet.
func (c *Comm) Mprobe(call string, source, tag int, block bool) (*Message, Status, error) {
	if err := c.checkRecv(buffer.Desc{}, source, tag); err != nil {
		return nil, emptyStatus, c.failTransfer(call, source, tag, err)
	}
	if source == ProcNull {
		return &Message{comm: c, source: ProcNull, tag: AnyTag}, nullStatus, nil
	}
	var r engine.Recv
	c.pattern(&r, call, source, tag)
	begin := c.trace.Begin()
	matched, got, err := c.engine.Mprobe(c.ctx, &r, block)
	if block {
		c.trace.Call(call, begin)
	}
	if err != nil {
		return nil, emptyStatus, c.failTransfer(call, source, tag, err)
	}
	if matched == nil {
		return nil, emptyStatus, nil
	}
	return &Message{comm: c, matched: matched, source: got.Source, tag: got.Tag}, probed(&got), nil
}

// Irecv starts to receive m into b.
func (m *Message) Irecv(call string, b buffer.Desc) Request {
	p := m.comm.newPending(call, m.source, m.tag)
	if p.err = b.Err(); p.err != nil || m.matched == nil {
		return p.handle()
	}
	data, err := p.receiveInto(b)
	switch {
	case err != nil:
		p.err = err
	case m.taken.Swap(true):
		p.err = mpierr.New(mpierr.Arg, "the message has already been received")
	default:
		p.transfer = m.comm.engine.Imrecv(m.matched, data)
	}
	return p.handle()
}
