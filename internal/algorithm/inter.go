package algorithm

// Two groups: on an intercommunicator, each group gets the other's data. What a whole group needs
// crosses once, to that group's leader (its rank 0), and spreads from there.
//
// Cost: the collective within a group, and one message between the leaders.

// A Remote is the other group of an intercommunicator. The transport numbers the ranks of both groups together.
type Remote struct {
	Size            int
	Base, LocalBase int // the transport's numbers for rank 0 of the other group, and of the caller's
}

// AtRoot is the Root of a Call between two groups at the root itself. The rest of its group has no part in the call.
const AtRoot = -1

func (b *builder) planInter(t *team, other Remote, c *Call, send, recv span) {
	each := func(whole span, blocks Blocks) func(int) span { return blocksOf(whole, blocks, other.Size) }
	switch c.Op {
	case Barrier:
		b.barrier(t)
		b.swapLeaders(t, other, none, none)
		b.barrier(t)
	case Bcast:
		if c.Root == AtRoot {
			b.Send(other.Base, recv)
			return
		}
		if t.me == 0 {
			b.Recv(other.Base+c.Root, recv)
		}
		b.bcast(t, recv, 0)
	case Gather, Gatherv:
		if c.Root == AtRoot {
			b.exchangeWithEach(other, nil, each(recv, c.RecvBlocks))
		} else {
			b.Send(other.Base+c.Root, send)
		}
	case Scatter, Scatterv:
		if c.Root == AtRoot {
			b.exchangeWithEach(other, each(send, c.SendBlocks), nil)
		} else {
			b.Recv(other.Base+c.Root, recv)
		}
	case Allgather, Allgatherv:
		b.allgatherInter(t, other, send, each(recv, c.RecvBlocks))
	case Alltoall, Alltoallv:
		b.exchangeWithEach(other, each(send, c.SendBlocks), each(recv, c.RecvBlocks))
	default:
		b.reduceInter(t, other, c, send, recv)
	}
}

func (b *builder) swapLeaders(t *team, other Remote, out, in span) {
	if t.me == 0 {
		b.SendRecv(other.Base, out, other.Base, in)
	}
}

// exchangeWithEach sends a block to each rank of the other group, receives one from each, or both.
func (b *builder) exchangeWithEach(other Remote, out, in func(rank int) span) {
	b.pipeline(other.Size, other.Size, 2, func(rank int, h []handle) {
		if in != nil {
			h[0] = b.Irecv(other.Base+rank, in(rank))
		}
		if out != nil {
			h[1] = b.Isend(other.Base+rank, out(rank))
		}
	}, nil)
}

func (b *builder) allgatherInter(t *team, other Remote, send span, block func(rank int) span) {
	p := b.partition(other.Size, func(rank int) int { return block(rank).Len() })
	joined := b.Scratch(p.at(other.Size))
	sent := b.Isend(other.Base, send)
	if t.me == 0 {
		b.exchangeWithEach(other, nil, func(rank int) span { return p.block(joined, rank) })
	}
	b.Wait(sent)
	b.bcast(t, joined, 0)
	for rank := range other.Size {
		b.Copy(block(rank), p.block(joined, rank))
	}
}

func (b *builder) reduceInter(t *team, other Remote, c *Call, send, recv span) {
	if c.Op == Reduce && c.Root == AtRoot {
		b.Recv(other.Base, recv)
		return
	}
	var ours, theirs span
	if t.me == 0 {
		ours = b.Scratch(send.Len())
	}
	b.reduce(t, send, ours, 0)
	switch {
	case c.Op == Allreduce:
		b.swapLeaders(t, other, ours, recv)
		b.bcast(t, recv, 0)
	case c.Op == ReduceScatter:
		theirs = b.Scratch(ours.Len())
		b.swapLeaders(t, other, ours, theirs)
		b.scatter(t, theirs, recv, b.shares(t, c, recv), 0)
	case t.me == 0:
		b.Send(other.Base+c.Root, ours)
	}
}
