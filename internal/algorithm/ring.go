package algorithm

// Ring: the ranks stand in a circle, and the buffer is cut into one block for each. In each step,
// every rank sends one block to the next rank and receives one from the rank before, so all
// connections are busy all the time and each carries little more than the buffer.
//
// In an allgather, a rank first sends its own block, and then always the block that it has just
// received. After p-1 steps every block has been all the way round.
//
// An allreduce goes round twice. The first time, a rank adds its own operand to each block before
// it passes the block on. Block i sets out from the rank after i, so after p-1 steps it reaches
// rank i with everybody's operand in it. The second time round is an allgather of the finished blocks:
//
//	         rank 0      rank 1      rank 2       a, b and c are the ranks' operands
//	step 1   c1+a1       a2+b2       b0+c0        each receives a block, and adds its own part
//	step 2   b0+c0+a0    c1+a1+b1    a2+b2+c2     each has finished one block
//	step 3   block 2     block 0     block 1      each receives a finished block
//	step 4   block 1     block 2     block 0      and another
//
// Each block is summed in another order, so the operation must be commutative. The circle visits a
// host's ranks together, so that only one of them sends over the network.
//
// Cost: p α + nβ for Allgather of n bytes in all; twice that for Allreduce.

func (b *builder) allgatherRing(t *team, own, data span, p partition) {
	// The first step sends the caller's own buffer, which unlike a fresh copy need not leave this core's cache.
	out := own
	for step := 1; step < t.size; step++ {
		in := p.block(data, t.behind(step))
		b.sendRecv(t, t.ahead(1), out, t.behind(1), in)
		out = in
	}
	b.Copy(p.block(data, t.me), own)
}

func (b *builder) allreduceRing(t *team, send, recv span) {
	position, next, previous := t.me, t.ahead(1), t.behind(1)
	if s := t.split; s != nil {
		position = s.starts[s.mine] + s.local.me
		next, previous = s.member((position+1)%t.size), s.member((position+t.size-1)%t.size)
	}
	// block returns the block that is finished by the rank some steps behind this one in the circle.
	block := func(data span, steps int) span {
		i, elements := (position+t.size-steps)%t.size, data.Len()/b.element
		return data.Slice(elements*i/t.size*b.element, elements*(i+1)/t.size*b.element)
	}
	s := segmentsOf(send.Len(), t.size*b.swapSegment(t), b.element)
	for i := range s.count {
		operand, result := s.piece(send, i), s.piece(recv, i)
		out := block(operand, 1)
		for step := 2; step <= t.size; step++ {
			total := block(result, step)
			b.sendRecvReduce(t, next, out, previous, total, block(operand, step))
			out = total
		}
		for step := range t.size - 1 {
			b.sendRecv(t, next, block(result, step), previous, block(result, step+1))
		}
	}
}
