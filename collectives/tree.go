package collectives

import "github.com/gompirun/gompi/internal/reduce"

// Tree: the root hands the half of the ranks that it is not in to that half's first rank,
// and both recurse. Every subtree is a range of ranks, whatever the root, so reductions
// keep their order and gathered blocks need no shuffling.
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

func (r *Runner) bcastTree(t *team, data []byte, root int) {
	up, children := t.tree(root, make([]edge, 0, usualChildren))
	if t.me != root {
		r.recv(t, up.peer, data)
	}
	r.toChildren(t, children, func(edge) []byte { return data })
}

func (r *Runner) toChildren(t *team, children []edge, data func(child edge) []byte) {
	if len(children) == 1 {
		r.send(t, children[0].peer, data(children[0]))
		return
	}
	r.pipeline(len(children), len(children), 1, func(i int, h []Handle) {
		h[0] = r.isend(t, children[i].peer, data(children[i]))
	}, nil)
}

func (r *Runner) reduceTree(t *team, send, recv []byte, k *reduce.Kernel, root int) {
	up, children := t.tree(root, make([]edge, 0, usualChildren))
	s := segmentsOf(len(send), cacheSegment, k.Size)
	var partial []byte
	if t.me != root && len(children) > 0 {
		partial = r.bytes.take(s.size)
	}
	for i := range s.count {
		total, dst := s.piece(send, i), s.piece(recv, i)
		if partial != nil {
			dst = partial[:len(total)]
		}
		for c := len(children) - 1; c >= 0; c-- {
			r.absorb(t, k, dst, total, children[c].peer)
			total = dst
		}
		if t.me != root {
			r.send(t, up.peer, total)
		} else if t.size == 1 {
			copy(dst, total)
		}
	}
}

func (r *Runner) gatherTree(t *team, send, recv []byte, c cuts, root int) {
	up, children := t.tree(root, make([]edge, 0, usualChildren))
	if t.me != root {
		recv = r.bytes.take(c.size(up.lo, up.hi))
	}
	c = c.from(up.lo)
	copy(c.block(recv, t.me-up.lo), send)
	r.pipeline(len(children), len(children), 1, func(i int, h []Handle) {
		child := children[i]
		h[0] = r.irecv(t, child.peer, c.span(recv, child.lo-up.lo, child.hi-up.lo))
	}, nil)
	if t.me != root {
		r.send(t, up.peer, recv)
	}
}

func (r *Runner) scatterTree(t *team, send, recv []byte, c cuts, root int) {
	up, children := t.tree(root, make([]edge, 0, usualChildren))
	if t.me != root {
		send = r.bytes.take(c.size(up.lo, up.hi))
		r.recv(t, up.peer, send)
	}
	c = c.from(up.lo)
	r.toChildren(t, children, func(child edge) []byte { return c.span(send, child.lo-up.lo, child.hi-up.lo) })
	copy(recv, c.block(send, t.me-up.lo))
}
