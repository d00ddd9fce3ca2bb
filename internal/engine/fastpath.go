package engine

import (
	"github.com/gompirun/gompi/internal/match"
	"github.com/gompirun/gompi/internal/wire"
)

const (
	// snatchPolls is about a microsecond, for which other streams go unread.
	snatchPolls = 200
	// snatchesPerRound keeps a run of lucky receives from starving those streams.
	snatchesPerRound = 64
)

// canSnatch reports whether the next frame from d's sender, if it matches d, is bound to be d's message.
func (e *Engine) canSnatch(d *Recv) bool {
	p := d.From
	if p == nil || p.in.borrower == nil || e.config.Pace != OwnCore || d.Idle || e.config.Trace != nil {
		return false
	}
	e.callerPolls++
	q := &d.Context.channels[d.Channel]
	return q.posted.First() == nil && q.arrived.First() == nil && p.in.remaining == 0 && p.in.headBytes == 0 &&
		len(e.backlog) == 0 && len(e.lenders) == 0 && e.callerPolls%snatchesPerRound != 0 &&
		e.sendError(d.Context, d.Channel, p) == nil
}

// snatch is the fast path of a blocking receive: it watches one ring briefly, and
// takes a small message from it with no request. Otherwise it returns what it read, for parse.
func (e *Engine) snatch(d *Recv, status *Status) (snatched bool, unparsed []byte) {
	p := d.From
	in := &p.in
	var chunk []byte
	for polls := 0; len(chunk) == 0 && polls < snatchPolls; polls++ {
		chunk, _ = in.stream.Read(nil) // an error is there again for the next read
	}
	if len(chunk) < wire.HeaderSize {
		return false, chunk
	}
	size, source, tag, to, stamp, whole := wire.ParseWhole((*[wire.HeaderSize]byte)(chunk))
	body := chunk[wire.HeaderSize:]
	if !whole || size != len(body) || size > len(d.Data) || Destination(to) != To(d.Context.id, d.Channel) ||
		int(source) != d.Source || int(tag) != d.Tag && d.Tag != Any || d.Channel == Collective && stamp != d.Stamp {
		return false, chunk
	}
	copy(d.Data, body)
	in.envelope.number++
	status.Role, status.Call, status.Peer, status.Source, status.Tag = Receiver, d.Call, p, int(source), int(tag)
	status.Bytes, status.Sent, status.Room, status.Stamp, status.Expected = size, size, len(d.Data), stamp, d.Stamp
	e.returnCredit(p, size)
	return true, nil
}

// deliver is the fast path of messages that are all in chunk and fit the oldest posted receives. It returns the rest of chunk.
func (e *Engine) deliver(p *Peer, chunk []byte) []byte {
	for len(chunk) >= wire.HeaderSize && e.config.Trace == nil {
		size, source, tag, to, stamp, whole := wire.ParseWhole((*[wire.HeaderSize]byte)(chunk))
		c, key, end := e.recentContext, match.Key{Source: source, Tag: tag}, wire.HeaderSize+size
		if !whole || end > len(chunk) || c == nil || c.id != Destination(to).id() || c.freed {
			break
		}
		posted := &c.channels[Destination(to).channel()].posted
		entry := posted.First()
		if entry == nil || !entry.Key.Fits(key) {
			break
		}
		r := entry.Value
		if size > r.room || r.channel == Collective && stamp != r.stamp {
			break
		}
		r.peer, r.size, r.limit, r.moved, r.theirStamp = p, size, size, size, stamp
		posted.Remove(entry)
		entry.Key = key
		copy(r.data, chunk[wire.HeaderSize:end])
		p.in.envelope.number++
		e.returnCredit(p, size)
		e.finish(r, nil)
		chunk = chunk[end:]
	}
	return chunk
}
