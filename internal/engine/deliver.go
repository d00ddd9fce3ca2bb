package engine

import (
	"github.com/gompirun/gompi/internal/match"
	"github.com/gompirun/gompi/internal/wire"
)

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
