package algorithm

// Facets: one rank leads each facet, and sends straight to the leader of each other facet that needs
// its data, so nothing crosses a link twice or waits for a second crossing. Large buffers go in pieces:
// the work within a facet overlaps the crossing, and enough is in flight to fill a long path.
//
// Cost: one crossing, and nβ on each link used, in each direction.

func (b *builder) bcastFacets(t *team, data span, root int) {
	s, pieces := t.split.ledBy(root), segmentsOf(data.Len(), linkSegment, 1)
	leader := s.leaderIndex(s.mine)
	b.pipeline(pieces.count, linkDepth, s.count(), func(i int, h []handle) {
		piece := pieces.piece(data, i)
		if s.mine != s.rootPart {
			if s.leads() {
				h[0] = b.irecv(t, root, piece)
			}
			return
		}
		for part := range h {
			if t.me == root && part != s.mine {
				h[part] = b.isend(t, s.leader(part), piece)
			}
		}
		b.bcast(s.local, piece, leader)
	}, func(i int) {
		if s.mine != s.rootPart {
			b.bcast(s.local, pieces.piece(data, i), leader)
		}
	})
}

func (b *builder) reduceFacets(t *team, send, recv span, root int) {
	s := t.split.ledBy(root)
	b.reduceAcross(t, s, send, recv, false, func(part int) int {
		if part == s.rootPart {
			return s.count()
		}
		return 0
	})
}

func (b *builder) allreduceFacets(t *team, send, recv span) {
	s := rootedSplit{split: t.split}
	b.reduceAcross(t, s, send, recv, true, func(int) int { return s.count() })
}

func (b *builder) scanFacets(t *team, send, recv span, kind scanKind) {
	s := rootedSplit{split: t.split}
	var earlier span
	if s.mine > 0 {
		earlier = b.Scratch(send.Len())
	}
	b.reduceAcross(t, s, send, earlier, true, func(part int) int { return part })
	b.scan(s.local, send, recv, kind)
	switch {
	case s.mine == 0:
	case s.leads() && kind == exclusive:
		b.Copy(recv, earlier)
	default:
		b.Reduce(recv, earlier, recv)
	}
}

// reduceAcross leaves the reduction over the first wants(f) facets in the result of facet f's
// leader and, if share is set, in those of its other ranks.
func (b *builder) reduceAcross(t *team, s rootedSplit, send, result span, share bool, wants func(part int) int) {
	defer b.Release(b.Mark())
	pieces, leader := segmentsOf(send.Len(), linkSegment, b.element), s.leaderIndex(s.mine)
	leads, wanted := s.local.me == leader, wants(s.mine)
	// Each piece in flight has room for each facet that is wanted, and for this facet if it is not.
	rooms := wanted + 1
	if s.mine < wanted {
		rooms = wanted
	}
	var totals span
	if leads {
		totals = b.Scratch(min(pieces.count, linkDepth) * rooms * pieces.size)
	}
	total := func(i, part int) span {
		return pieces.piece(totals, i%linkDepth*rooms+min(part, rooms-1)).Slice(0, pieces.piece(send, i).Len())
	}
	b.pipeline(pieces.count, linkDepth, 2*s.count(), func(i int, h []handle) {
		if !leads {
			b.reduce(s.local, pieces.piece(send, i), none, leader)
			return
		}
		b.reduce(s.local, pieces.piece(send, i), total(i, s.mine), leader)
		for part := range s.count() {
			if part != s.mine && s.mine < wants(part) {
				h[2*part] = b.isend(t, s.leader(part), total(i, s.mine))
			}
			if part != s.mine && part < wanted {
				h[2*part+1] = b.irecv(t, s.leader(part), total(i, part))
			}
		}
	}, func(i int) {
		if wanted > 0 && leads {
			b.reduceAll(pieces.piece(result, i), wanted, func(part int) span { return total(i, part) })
		}
		if wanted > 0 && share {
			b.bcast(s.local, pieces.piece(result, i), leader)
		}
	})
}
