package algorithm

// Each function here runs a collective on any team, so two-level algorithms call them on their parts.

func (b *builder) barrier(t *team) {
	// An allreduce of nothing only tells that all have arrived.
	switch a, onBoard := b.choose(t, Barrier, 0); {
	case onBoard && a == star:
		b.allreduceBoardStar(t, none, none)
	case onBoard:
		b.allreduceBoardDoubling(t, none, none)
	case a == byFacets:
		b.allreduceFacets(t, none, none)
	case a == byHosts:
		b.allreduceHosts(t, none, none)
	case a == tree:
		b.allreduceTree(t, none, none)
	case a == star:
		b.allreduceStar(t, none, none)
	default:
		b.barrierDissemination(t)
	}
}

func (b *builder) bcast(t *team, data span, root int) {
	switch a, onBoard := b.choose(t, Bcast, data.Len()); {
	case onBoard:
		b.bcastBoard(t, data, root)
	case a == byFacets:
		b.bcastFacets(t, data, root)
	case a == byHosts:
		b.bcastHosts(t, data, root)
	case a == chain:
		b.bcastChain(t, data, root)
	default:
		b.bcastTree(t, data, root)
	}
}

// reduce takes an empty recv except at the root.
func (b *builder) reduce(t *team, send, recv span, root int) {
	defer b.Release(b.Mark())
	switch a, onBoard := b.choose(t, Reduce, send.Len()); {
	case onBoard:
		b.reduceBoard(t, send, recv, root)
	case a == byFacets:
		b.reduceFacets(t, send, recv, root)
	case a == byHosts:
		b.reduceHosts(t, send, recv, root)
	case a == viaGather:
		b.reduceViaGather(t, send, recv, root)
	case a == chain:
		b.reduceChain(t, send, recv, root)
	default:
		b.reduceTree(t, send, recv, root)
	}
}

func (b *builder) allreduce(t *team, send, recv span) {
	if t.size == 1 {
		b.Copy(recv, send)
		return
	}
	defer b.Release(b.Mark())
	switch a, onBoard := b.choose(t, Allreduce, send.Len()); {
	case onBoard && a == star:
		b.allreduceBoardStar(t, send, recv)
	case onBoard && readsAllOperands(t.size, send.Len()):
		b.allreduceBoardDoubling(t, send, recv)
	case onBoard:
		b.allreduceBoardSlices(t, send, recv)
	case a == doubling:
		b.allreduceDoubling(t, send, recv)
	case a == tree:
		b.allreduceTree(t, send, recv)
	case a == star:
		b.allreduceStar(t, send, recv)
	case a == byFacets:
		b.allreduceFacets(t, send, recv)
	case a == byHosts:
		b.allreduceHosts(t, send, recv)
	case a == viaGather:
		b.prefixViaGather(t, send, recv, t.size)
	case a == ring:
		b.allreduceRing(t, send, recv)
	default:
		b.allreduceHalving(t, send, recv)
	}
}

// A scanKind is how many of its own operands a rank's result includes.
type scanKind int

const (
	exclusive scanKind = 0
	inclusive scanKind = 1
)

func (b *builder) scan(t *team, send, recv span, kind scanKind) {
	defer b.Release(b.Mark())
	switch a, _ := b.choose(t, Scan, send.Len()); a {
	case byFacets:
		b.scanFacets(t, send, recv, kind)
	case viaGather:
		b.prefixViaGather(t, send, recv, t.me+int(kind))
	case chain:
		b.scanChain(t, send, recv, kind)
	default:
		b.scanDoubling(t, send, recv, kind)
	}
}

func (b *builder) gather(t *team, send, recv span, p partition, root int) {
	defer b.Release(b.Mark())
	switch a, onBoard := b.choose(t, Gather, p.at(t.size)); {
	case onBoard:
		b.gatherBoard(t, send, recv, p, root)
	case a == tree:
		b.gatherTree(t, send, recv, p, root)
	default:
		b.gatherLinear(t, send, func(i int) span { return p.block(recv, i) }, root)
	}
}

func (b *builder) scatter(t *team, send, recv span, p partition, root int) {
	defer b.Release(b.Mark())
	switch a, onBoard := b.choose(t, Scatter, p.at(t.size)); {
	case onBoard:
		b.scatterBoard(t, send, recv, p, root)
	case a == tree:
		b.scatterTree(t, send, recv, p, root)
	default:
		b.scatterLinear(t, func(i int) span { return p.block(send, i) }, recv, root)
	}
}

// allgather fills data with each member's own, which may be its block of data.
func (b *builder) allgather(t *team, own, data span, p partition) {
	defer b.Release(b.Mark())
	switch a, onBoard := b.choose(t, Allgather, p.at(t.size)); {
	case onBoard:
		b.gatherBoard(t, own, data, p, everyone)
	case a == byFacets || a == byHosts:
		b.allgatherLeaders(t, own, data, p)
	case a == ring:
		b.allgatherRing(t, own, data, p)
	case a == pairwise:
		b.alltoallPairwise(t, func(int) span { return own }, func(i int) span { return p.block(data, i) })
	default:
		b.allgatherBruck(t, own, data, p)
	}
}

// allgatherv is allgather for blocks that may lie anywhere in recv.
func (b *builder) allgatherv(t *team, own, recv span, blocks Blocks) {
	p := b.partition(t.size, func(i int) int { return blocks.Sizes[i] })
	if blocks.adjacent(p) {
		b.allgather(t, own, recv, p)
		return
	}
	joined := b.Scratch(p.at(t.size))
	b.allgather(t, own, joined, p)
	for i := range t.size {
		b.Copy(blocks.block(recv, i), p.block(joined, i))
	}
}

func (b *builder) alltoall(t *team, send, recv span, p partition) {
	switch a, onBoard := b.choose(t, Alltoall, send.Len()); {
	case onBoard:
		b.alltoallBoard(t, send, recv, p)
	case a == byFacets:
		b.alltoallFacets(t, send, recv, p)
	case a == bruck:
		b.alltoallBruck(t, send, recv, p)
	default:
		b.alltoallPairwise(t,
			func(i int) span { return p.block(send, i) },
			func(i int) span { return p.block(recv, i) })
	}
}

func (b *builder) alltoallv(t *team, out, in func(member int) span) {
	if b.hasBoard && !t.spread {
		b.alltoallvBoard(t, out, in)
	} else {
		b.alltoallPairwise(t, out, in)
	}
}

func (b *builder) reduceScatter(t *team, send, recv span, p partition) {
	defer b.Release(b.Mark())
	switch a, onBoard := b.choose(t, ReduceScatter, send.Len()); {
	case onBoard:
		b.reduceScatterBoard(t, send, recv, p)
	case a == byFacets || a == byHosts:
		b.reduceScatterLeaders(t, send, recv, p)
	case a == viaAllreduce:
		total := b.Scratch(send.Len())
		b.allreduce(t, send, total)
		b.Copy(recv, p.block(total, t.me))
	default:
		b.reduceScatterPairwise(t, send, recv, p)
	}
}
