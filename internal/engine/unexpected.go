package engine

import (
	"github.com/gompirun/gompi/internal/match"
	"github.com/gompirun/gompi/internal/wire"
)

// Message is one that arrived before its receive.
type Message struct {
	envelope
	entry     match.Entry[*Message]
	context   *Context
	queue     *match.Arrived[*Message] // nil once Mprobe has taken it
	body      []byte
	arrived   int
	budgeted  bool // the budget pays for it, and not its sender's window
	accepted  bool // all of it has been asked for, ahead of its match
	withdrawn bool
}

// budgetCost allows for the rounding of buffers to size classes.
func budgetCost(bodyLength int) int { return bodyLength + bodyLength/4 + envelopeCost }

// keep holds the message whose envelope has just been read, and reports whether it took it.
func (in *inbox) keep(c *Context, channel Channel, body []byte) bool {
	e, v := in.peer.engine, &in.envelope
	if why := c.refusal(channel); why != 0 {
		if why == wire.RefusedFinalized {
			e.departure.noteUnreceived(c, channel, v)
		}
		in.refuse(v, why)
		return false
	}
	// A message that lacked only credit is taken whole, so that its sender need not wait for the match.
	whole := v.Flags&wire.Starved != 0 && v.Kind == wire.Message && v.ID != 0 &&
		v.Size <= in.peer.traits.EagerLimit && e.budget.take(budgetCost(v.Size))
	length := v.Length
	if whole {
		length = v.Size
		in.accept(v.ID, v.Length, v.Size)
	}
	m := e.pools.newMessage(length)
	m.Kind, m.Size, m.Length, m.Source, m.Tag, m.ID = v.Kind, v.Size, v.Length, v.Source, v.Tag, v.ID
	m.Context, m.Stamp, m.from, m.number = v.Context, v.Stamp, v.from, v.number
	m.context, m.queue, m.arrived, m.accepted, m.withdrawn = c, &c.channels[channel].arrived, 0, whole, false
	m.entry.Key.Source, m.entry.Key.Tag = v.Source, v.Tag
	m.queue.Push(&m.entry)
	if m.budgeted = whole || e.budget.take(budgetCost(length)); m.budgeted && in.debt.add(v.Length) {
		in.sendCredit()
	}
	if v.ID != 0 {
		if in.offered == nil {
			in.offered = map[uint32]*Message{}
		}
		in.offered[v.ID] = m
	}
	if in.remaining > 0 {
		in.message = m
	}
	m.store(body)
	if len(c.probes) > 0 {
		c.wakeProbes(channel, m.entry.Key)
	}
	return true
}

// refusal says why c can keep no message on a channel, or is 0.
func (c *Context) refusal(channel Channel) wire.Refusal {
	switch {
	case c.freed:
		return wire.RefusedFreed
	case c.revoked != nil && channel != Recovery:
		return wire.RefusedAbandoned
	case c.engine.stopped != nil:
		return wire.RefusedFinalized
	}
	return 0
}

func (m *Message) store(piece []byte) {
	if len(piece) > 0 && &piece[0] != &m.body[m.arrived] {
		copy(m.body[m.arrived:], piece)
	}
	if m.arrived += len(piece); m.accepted && m.arrived == m.Size {
		delete(m.from.in.offered, m.ID)
		m.ID = 0 // its sender has finished with it
	}
}

func (m *Message) unqueue() {
	if m.queue != nil {
		m.queue.Remove(&m.entry)
		m.queue = nil
	}
}

// leaveInbox stops filling m, and reports whether the frame being read was doing so.
func (m *Message) leaveInbox() (streaming bool) {
	in := &m.from.in
	if m.ID != 0 {
		delete(in.offered, m.ID)
	}
	if streaming = in.message == m; streaming {
		in.message = nil
	}
	return streaming
}

// release gives back the room that m took.
func (m *Message) release() {
	e := m.from.engine
	if m.budgeted {
		e.budget.giveBack(budgetCost(len(m.body)))
	} else {
		m.from.in.returnCredit(m.Length)
	}
	e.pools.recycleMessage(m)
}

func (m *Message) drop(why wire.Refusal) {
	m.unqueue()
	m.leaveInbox()
	m.from.in.refuse(&m.envelope, why)
	m.release()
}

// claim starts r on a message that was kept. One that arrived whole outlives its sender.
func (r *request) claim(m *Message) {
	m.from.in.pair(r, &m.envelope, m.body[:m.arrived], m.leaveInbox(), m.accepted)
	if r.phase != done {
		if m.withdrawn {
			r.fail(withdrawnError(m.from))
		} else if err := r.obstacle(); err != nil {
			r.fail(err)
		}
	}
	m.release()
}

func (m *Message) report(s *Status) {
	s.Role, s.Peer, s.Source, s.Tag = Receiver, m.from, int(m.Source), int(m.Tag)
	s.Bytes, s.Sent, s.Stamp = m.Size, m.Size, m.Stamp
}
