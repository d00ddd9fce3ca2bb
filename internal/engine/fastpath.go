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
	v := &in.envelope
	if len(chunk) < wire.HeaderSize || v.Parse((*[wire.HeaderSize]byte)(chunk)) != nil {
		return false, chunk
	}
	body := chunk[wire.HeaderSize:]
	if v.Kind != wire.Message || v.ID != 0 || v.Size != len(body) || len(body) > len(d.Data) ||
		v.Context != d.Context.id<<channelBits|uint64(d.Channel) || int(v.Source) != d.Source ||
		int(v.Tag) != d.Tag && d.Tag != Any || d.Channel == Collective && v.Stamp != d.Stamp {
		return false, chunk
	}
	copy(d.Data, body)
	v.number++
	v.report(status)
	status.Call, status.Room, status.Expected = d.Label.Call, len(d.Data), d.Stamp
	e.returnCredit(p, len(body))
	return true, nil
}

// deliver is the fast path of a message that is all here and fits the oldest posted receive. It reports whether that was so.
func (e *Engine) deliver(v *envelope, body []byte) bool {
	c := e.recentContext
	if c == nil || c.id != v.Context>>channelBits || c.freed || e.config.Trace != nil {
		return false
	}
	posted := &c.channels[v.Context%(1<<channelBits)].posted
	entry := posted.First()
	if entry == nil || !entry.Key.Fits(match.Key{Source: v.Source, Tag: v.Tag}) {
		return false
	}
	r := entry.Value
	if len(body) > r.room || r.channel == Collective && v.Stamp != r.stamp {
		return false
	}
	posted.Remove(entry)
	v.number++
	r.take(v)
	r.moved = copy(r.data, body)
	e.returnCredit(v.from, len(body))
	e.finish(r, nil)
	return true
}
