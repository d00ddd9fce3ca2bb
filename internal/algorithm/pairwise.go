package algorithm

// Pairwise: in step k each rank sends straight to the one k ahead and receives from the one
// k behind, so each block travels once and no rank is everybody's target at once. A window of
// steps is under way together.
//
// Cost: p α + nβ.

func (b *builder) alltoallPairwise(t *team, out, in func(member int) span) {
	// Empty messages expose ranks that disagree on a size, but would make a large sparse exchange quadratic.
	sendEmpty := t.size <= fanWindow
	window := fanWindow
	if t.split != nil && t.split.facets {
		window *= farWindows
	}
	b.Copy(in(t.me), out(t.me))
	b.pipeline(t.size-1, window, 2, func(i int, h []handle) {
		to, from := t.ahead(i+1), t.behind(i+1)
		if block := in(from); sendEmpty || block.Len() > 0 {
			h[0] = b.irecv(t, from, block)
		}
		if block := out(to); sendEmpty || block.Len() > 0 {
			h[1] = b.isend(t, to, block)
		}
	}, nil)
}

// reduceScatterPairwise meets the lower ranks in descending order and then the higher ones likewise.
// Where the order of operands matters, it totals the higher ranks apart and joins the two totals last.
func (b *builder) reduceScatterPairwise(t *team, send, recv span, p partition) {
	total, result := p.block(send, t.me), recv
	if send.Same(recv) {
		result = b.Scratch(total.Len())
	}
	var higher span
	for step := 1; step < t.size; step++ {
		to, from := t.ahead(step), t.behind(step)
		switch out := p.block(send, to); {
		case from < t.me || b.commutes:
			b.sendRecvReduce(t, to, out, from, result, total)
			total = result
		case from == t.size-1:
			higher = b.Scratch(total.Len())
			b.sendRecv(t, to, out, from, higher)
		default:
			b.SendRecvReduce(b.rank(t, to), out, b.rank(t, from), higher, higher, false)
		}
	}
	if higher.Len() > 0 {
		b.Reduce(result, total, higher)
		total = result
	}
	b.Copy(recv, total)
}
