package algorithm

// Recursive halving (Rabenseifner): two partners split the buffer, and each reduces one half. Each
// then splits its half with a farther partner, and so on, until it holds 1/p of the result. The
// same partners then swap finished halves, in the reverse order. A long buffer goes piece by
// piece, so that what was received is reduced and sent back while it is in the cache.
//
// Cost: 2 log p α a piece, and 2nβ; 2nβ more when p is no power of two.

func (b *builder) allreduceHalving(t *team, send, recv span) {
	c := t.hypercube()
	s := segmentsOf(send.Len(), c.size*b.swapSegment(t), b.element)
	for i := range s.count {
		result := s.piece(recv, i)
		if operand, takesPart := b.enterHypercube(t, c, s.piece(send, i), result); takesPart {
			b.halve(t, c, 1, operand, result)
		}
		b.leaveHypercube(t, c, result)
	}
}

func (b *builder) halve(t *team, c hypercube, bit int, operand, result span) {
	if bit == c.size {
		return
	}
	mid := result.Len() / b.element / 2 * b.element
	keep, give := operand.Slice(0, mid), operand.From(mid)
	mine, theirs := result.Slice(0, mid), result.From(mid)
	if c.corner&bit != 0 {
		keep, give, mine, theirs = give, keep, theirs, mine
	}
	partner := c.partner(bit)
	b.sendRecvReduce(t, partner, give, partner, mine, keep)
	b.halve(t, c, 2*bit, mine, mine)
	b.sendRecv(t, partner, mine, partner, theirs)
}
