package comm

import (
	"github.com/gompirun/gompi/internal/buffer"
	"github.com/gompirun/gompi/internal/engine"
	"github.com/gompirun/gompi/internal/mpierr"
	"github.com/gompirun/gompi/internal/reduce"
)

// A point-to-point message is stamped with the sender's count of items and their kind.
func messageStamp(b buffer.Desc) uint64 { return uint64(b.Count())<<8 | uint64(b.Signature()) }
func stampedCount(stamp uint64) int     { return int(stamp >> 8) }
func stampedKind(stamp uint64) reduce.Kind {
	return reduce.Kind(uint8(stamp))
}

// Send sends b. With sync it returns only once the message is matched.
func (c *Comm) Send(call string, b buffer.Desc, dest, tag int, sync bool) error {
	data, direct := b.Direct()
	if p := c.expressPeer(dest, tag); p != nil && direct && !sync &&
		c.context.TrySend(p, c.destination(dest), keyOf(c.rank, tag), messageStamp(b), data) {
		return nil
	}
	if !direct || !c.canSend(dest, tag) {
		_, err := c.Isend(call, b, dest, tag, sync).Wait()
		return err
	}
	begin := c.trace.Begin()
	var s engine.Send
	c.address(&s, call, dest, tag)
	s.Stamp, s.Data, s.Sync = messageStamp(b), data, sync
	err := c.engine.Send(c.ctx, &s)
	c.trace.Call(call, begin)
	if err != nil {
		return c.failTransfer(call, dest, tag, err)
	}
	return nil
}

func (c *Comm) canSend(dest, tag int) bool {
	return uint(dest) < uint(c.remoteSize) && uint(tag) <= MaxTag && !c.freed.Load()
}

func (s *shared) destination(rank int) engine.Destination {
	return engine.To(s.idOf(s.remoteBase+rank), engine.PointToPoint)
}

func (c *Comm) address(s *engine.Send, call string, dest, tag int) {
	member := c.remoteBase + dest
	s.Context, s.Channel, s.To, s.RemoteID = c.context, engine.PointToPoint, c.peer(member), c.idOf(member)
	s.Source, s.Tag, s.Call = c.rank, tag, call
}

func (c *Comm) checkSend(b buffer.Desc, dest, tag int) error {
	switch {
	case c.freed.Load():
		return errFreed
	case uint(dest) >= uint(c.remoteSize) && dest != ProcNull:
		return badRank(mpierr.Rank, dest, c.remoteSize)
	case uint(tag) > MaxTag:
		return badTag(tag)
	}
	return b.Err()
}

// Isend starts to send b.
func (c *Comm) Isend(call string, b buffer.Desc, dest, tag int, sync bool) Request {
	data, direct := b.Direct()
	if p := c.expressPeer(dest, tag); p != nil && direct && !sync {
		if transfer, ok := c.context.TryIsend(p, c.destination(dest), keyOf(c.rank, tag), messageStamp(b), data); ok {
			return Request{transfer: transfer, comm: c}
		}
	}
	return c.isend(call, b, dest, tag, sync)
}

func (c *Comm) isend(call string, b buffer.Desc, dest, tag int, sync bool) Request {
	if !c.canSend(dest, tag) || b.Err() != nil {
		return c.unstarted(call, dest, tag, c.checkSend(b, dest, tag))
	}
	begin := c.trace.Begin()
	var s engine.Send
	c.address(&s, call, dest, tag)
	s.Stamp, s.Sync = messageStamp(b), sync
	var request Request
	var err error
	if data, direct := b.Direct(); direct {
		s.Data = data
		request = Request{transfer: c.engine.Isend(&s), comm: c}
	} else if request, err = c.sendStaged(&s, b); err != nil {
		request = c.unstarted(call, dest, tag, err)
	}
	c.trace.Call(call, begin)
	return request
}

// Sendrecv sends and receives at once. The two buffers may overlap.
func (c *Comm) Sendrecv(send buffer.Desc, dest, sendTag int, recv buffer.Desc, source, recvTag int) (Status, error) {
	const call = "Sendrecv"
	if err := c.checkSend(send, dest, sendTag); err != nil {
		return Status{}, c.failTransfer(call, dest, sendTag, err)
	}
	if err := c.checkRecv(recv, source, recvTag); err != nil {
		return Status{}, c.failTransfer(call, source, recvTag, err)
	}
	// An indirect buffer is copied by the send, and written only by the Wait.
	data, _ := send.Direct()
	if room, _ := recv.Direct(); overlap(data, room) {
		spare := buffer.Scratch(len(data))
		defer spare.Release()
		copy(spare.Data, data)
		send = send.At(spare.Data)
	}
	receive := c.Irecv(call, recv, source, recvTag)
	if err := c.Send(call, send, dest, sendTag, false); err != nil {
		receive.Cancel()
		status, _ := receive.Wait() // the send's error is the first
		return status, err
	}
	return receive.Wait()
}
