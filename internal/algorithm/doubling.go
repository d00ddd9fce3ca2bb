package algorithm

import "math/bits"

// Recursive doubling: in round k each rank swaps its whole buffer with a rank 2^k away and
// combines the two, so that its total covers twice as many consecutive ranks. An allreduce needs
// a power of two of ranks for that, so the ranks beyond one first hand their operand to a
// neighbour, and get the result from it at the end.
//
// Cost: log p (α + nβ), and two more such steps for an allreduce when p is no power of two.

func (b *builder) allreduceDoubling(t *team, send, recv span) {
	c := t.hypercube()
	total, takesPart := b.enterHypercube(t, c, send, recv)
	for bit := 1; takesPart && bit < c.size; bit *= 2 {
		b.sendRecvReduce(t, c.partner(bit), total, c.partner(bit), recv, total)
		total = recv
	}
	b.leaveHypercube(t, c, recv)
}

// A hypercube is a power of two of a team's members, one at each corner. The team's first
// 2*extra members pair up, and the odd one of each pair stands for both.
type hypercube struct{ size, corner, extra int }

func (t *team) hypercube() hypercube {
	size := 1 << (bits.Len(uint(t.size)) - 1)
	extra := t.size - size
	c := hypercube{size: size, extra: extra}
	c.corner = c.cornerOf(t.me)
	return c
}

func (c hypercube) cornerOf(member int) int { return max(member/2, member-c.extra) }

// first returns the lowest member that a corner stands for.
func (c hypercube) first(corner int) int { return corner + min(corner, c.extra) }

// partner returns the team member at the corner that differs from this one in bit.
func (c hypercube) partner(bit int) int {
	corner := c.corner ^ bit
	return min(2*corner+1, corner+c.extra)
}

// enterHypercube returns this member's operand in the hypercube, if it has a corner.
func (b *builder) enterHypercube(t *team, c hypercube, send, recv span) (operand span, takesPart bool) {
	switch {
	case t.me >= 2*c.extra:
		return send, true
	case t.me%2 == 0:
		b.send(t, t.me+1, send)
		return none, false
	}
	b.recvReduce(t, t.me-1, recv, send)
	return recv, true
}

func (b *builder) leaveHypercube(t *team, c hypercube, result span) {
	switch {
	case t.me >= 2*c.extra:
	case t.me%2 == 0:
		b.recv(t, t.me+1, result)
	default:
		b.send(t, t.me-1, result)
	}
}

func (b *builder) scanDoubling(t *team, send, recv span, kind scanKind) {
	total, below := recv, b.Scratch(send.Len())
	if kind == exclusive {
		total = b.Scratch(send.Len())
	}
	b.Copy(total, send)
	for step := 1; step < t.size; step *= 2 {
		var sent, received handle
		if t.me >= step {
			received = b.irecv(t, t.me-step, below)
		}
		if t.me+step < t.size {
			sent = b.isend(t, t.me+step, total)
		}
		if b.Wait(received, sent); t.me < step {
			continue
		}
		b.Reduce(total, below, total)
		if kind == exclusive && step == 1 {
			b.Copy(recv, below)
		} else if kind == exclusive {
			b.Reduce(recv, below, recv)
		}
	}
}
