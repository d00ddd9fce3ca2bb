package algorithm

// Tree: the root cuts the ranks into two halves, hands the half that it is not in to that half's
// first rank, and both go on likewise in their own half. Every subtree is a range of ranks, whatever
// the root, so reductions keep their order and gathered blocks need no shuffling.
//
// Cost: ⌈log p⌉ (α + nβ) for Bcast and Reduce; ⌈log p⌉ α + nβ for Gather and Scatter of n bytes in all.

// An edge joins this rank to peer. The members from lo to hi-1 hang below it.
type edge struct{ peer, lo, hi int }

// usualChildren sizes the list of children so that it stays on the stack.
const usualChildren = 16

// tree returns the edge to this rank's parent, and appends those to its children, largest first.
func (t *team) tree(root int, children []edge) (edge, []edge) {
	up := edge{root, 0, t.size}
	for lo, hi := 0, t.size; hi-lo > 1; {
		mid := (lo + hi + 1) / 2
		other := edge{mid, mid, hi}
		if root < mid {
			hi = mid
		} else {
			other, lo = edge{lo, lo, mid}, mid
		}
		switch {
		case other.lo <= t.me && t.me < other.hi:
			up = edge{root, other.lo, other.hi}
			root, lo, hi = other.peer, other.lo, other.hi
		case t.me == root:
			children = append(children, other)
		}
	}
	return up, children
}

func (b *builder) bcastTree(t *team, data span, root int) {
	up, children := t.tree(root, make([]edge, 0, usualChildren))
	if t.me != root {
		b.recv(t, up.peer, data)
	}
	b.window(len(children), len(children), func(i int) handle { return b.isend(t, children[i].peer, data) })
}

func (b *builder) reduceTree(t *team, send, recv span, root int) {
	up, children := t.tree(root, make([]edge, 0, usualChildren))
	s := segmentsOf(send.Len(), cacheSegment, b.element)
	var partial span
	if t.me != root && len(children) > 0 {
		partial = b.Scratch(s.size)
	}
	for i := range s.count {
		total, result := s.piece(send, i), s.piece(recv, i)
		if partial.Len() > 0 {
			result = partial.Slice(0, total.Len())
		}
		for c := len(children) - 1; c >= 0; c-- {
			b.recvReduce(t, children[c].peer, result, total)
			total = result
		}
		if t.me != root {
			b.send(t, up.peer, total)
		} else {
			b.Copy(result, total)
		}
	}
}

// allreduceTree takes twice the steps of recursive doubling, but 2p messages in all rather than p log p.
func (b *builder) allreduceTree(t *team, send, recv span) {
	b.reduceTree(t, send, recv, 0)
	b.bcastTree(t, recv, 0)
}

func (b *builder) gatherTree(t *team, send, recv span, p partition, root int) {
	up, children := t.tree(root, make([]edge, 0, usualChildren))
	if t.me != root {
		recv = b.Scratch(p.size(up.lo, up.hi))
	}
	p = p.from(up.lo)
	b.Copy(p.block(recv, t.me-up.lo), send)
	b.window(len(children), len(children), func(i int) handle {
		child := children[i]
		return b.irecv(t, child.peer, p.blocks(recv, child.lo-up.lo, child.hi-up.lo))
	})
	if t.me != root {
		b.send(t, up.peer, recv)
	}
}

func (b *builder) scatterTree(t *team, send, recv span, p partition, root int) {
	up, children := t.tree(root, make([]edge, 0, usualChildren))
	if t.me != root {
		send = b.Scratch(p.size(up.lo, up.hi))
		b.recv(t, up.peer, send)
	}
	p = p.from(up.lo)
	b.window(len(children), len(children), func(i int) handle {
		child := children[i]
		return b.isend(t, child.peer, p.blocks(send, child.lo-up.lo, child.hi-up.lo))
	})
	b.Copy(recv, p.block(send, t.me-up.lo))
}
