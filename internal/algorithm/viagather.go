package algorithm

// Via gather: collect every rank's operand and reduce them locally, in rank order. It is the
// only way to cross between facets once when their ranks interleave and order matters.
//
// Cost: that of a Gather or Allgather of pn bytes.

func (b *builder) reduceViaGather(t *team, send, recv span, root int) {
	p := partition{each: send.Len()}
	if t.me != root {
		b.gather(t, send, none, p, root)
		return
	}
	all := b.Scratch(p.at(t.size))
	b.gather(t, send, all, p, root)
	b.reduceAll(recv, t.size, func(i int) span { return p.block(all, i) })
}

// prefixViaGather leaves the reduction of the first count members' operands in recv.
func (b *builder) prefixViaGather(t *team, send, recv span, count int) {
	p := partition{each: send.Len()}
	all := b.Scratch(p.at(t.size))
	b.allgather(t, send, all, p)
	if count > 0 {
		b.reduceAll(recv, count, func(i int) span { return p.block(all, i) })
	}
}
