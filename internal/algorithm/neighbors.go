package algorithm

// Neighbours: a rank posts a receive for each edge into it and a send for each edge out of it, and
// waits for them all. Several edges between one pair match in the order in which both list them.
//
// Cost: d α + nβ for d edges.

// A Neighborhood lists the ranks that one rank hears from and sends to. A negative one stands for
// the outside of a grid: its block is left alone.
type Neighborhood struct {
	Sources, Dests []int
	// Grid says that both lists hold, for each dimension, the rank behind and then the rank ahead.
	Grid bool
}

func (b *builder) exchangeWithNeighbors(n *Neighborhood, out, in func(edge int) span) {
	handles := b.handles.take(len(n.Sources) + len(n.Dests))
	for i, source := range n.Sources {
		if source >= 0 {
			handles[i] = b.Irecv(source, in(i))
		}
	}
	for i := range n.Dests {
		if n.Grid {
			i ^= 1 // one rank may be both behind and ahead, and what is sent ahead is received from behind
		}
		if dest := n.Dests[i]; dest >= 0 {
			handles[len(n.Sources)+i] = b.Isend(dest, out(i))
		}
	}
	b.Wait(handles...)
}
