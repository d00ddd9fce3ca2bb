package comm

import (
	"github.com/gompirun/gompi/internal/buffer"
	"github.com/gompirun/gompi/internal/engine"
)

// IsendUnlessSent is Isend, but gives the zero Request for a message that has left at once.
// That spares a C program the trip into Go to wait for it.
func (c *Comm) IsendUnlessSent(b buffer.Desc, dest, tag int) Request {
	if data, direct := b.Direct(); direct && c.trace == nil && c.canSend(dest, tag) {
		member := c.remoteBase + dest
		to := engine.To(c.idOf(member), engine.PointToPoint)
		switch transfer, sent := c.context.TryIsendUnlessSent(c.peer(member), to, keyOf(c.rank, tag), messageStamp(b), data); {
		case sent && transfer == engine.Request{}:
			return Request{}
		case sent:
			return Request{transfer: transfer, comm: c}
		}
	}
	return c.Isend("Isend", b, dest, tag, false)
}
