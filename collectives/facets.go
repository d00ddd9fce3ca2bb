package collectives

import "github.com/gompirun/gompi/internal/reduce"

// Facets: one rank speaks for each facet, and sends straight to each other facet that needs its
// data, so nothing crosses twice or waits for a second crossing. Large buffers go in pieces:
// the work within a facet overlaps the crossing, and enough is in flight to fill a long path.
//
// Cost: one crossing, and nβ on each link used, in each direction.

func (r *Runner) bcastFacets(t *team, data []byte, root int) {
	s, pieces := t.split.withRoot(root), segmentsOf(len(data), linkSegment, 1)
	speaker := s.index(s.mine)
	r.pipeline(pieces.count, linkDepth, s.parts(), func(i int, h []Handle) {
		piece := pieces.piece(data, i)
		if s.mine != s.rootPart {
			if s.leads() {
				h[0] = r.irecv(t, root, piece)
			}
			return
		}
		for part := range h {
			if t.me == root && part != s.mine {
				h[part] = r.isend(t, s.of(part), piece)
			}
		}
		r.bcast(s.local, piece, speaker)
	}, func(i int) {
		if s.mine != s.rootPart {
			r.bcast(s.local, pieces.piece(data, i), speaker)
		}
	})
}

func (r *Runner) reduceFacets(t *team, send, recv []byte, k *reduce.Kernel, root int) {
	s := t.split.withRoot(root)
	r.reduceAcross(t, s, send, recv, k, false, func(part int) int {
		if part == s.rootPart {
			return s.parts()
		}
		return 0
	})
}

func (r *Runner) allreduceFacets(t *team, send, recv []byte, k *reduce.Kernel) {
	s := spokesmen{split: t.split}
	r.reduceAcross(t, s, send, recv, k, true, func(int) int { return s.parts() })
}

func (r *Runner) scanFacets(t *team, send, recv []byte, k *reduce.Kernel, kind scanKind) {
	s := spokesmen{split: t.split}
	var earlier []byte
	if s.mine > 0 {
		earlier = r.bytes.take(len(send))
	}
	r.reduceAcross(t, s, send, earlier, k, true, func(part int) int { return part })
	r.scan(s.local, send, recv, k, kind)
	switch {
	case s.mine == 0:
	case s.leads() && kind == exclusive:
		copy(recv, earlier)
	default:
		r.apply(k, recv, earlier, recv)
	}
}

// reduceAcross leaves the reduction over the first wants(f) facets in the result of facet f's
// spokesman and, if share is set, in those of its other ranks.
func (r *Runner) reduceAcross(t *team, s spokesmen, send, result []byte, k *reduce.Kernel, share bool, wants func(part int) int) {
	defer r.release(r.mark())
	pieces, speaker := segmentsOf(len(send), linkSegment, k.Size), s.index(s.mine)
	speaks, wanted := s.local.me == speaker, wants(s.mine)
	// Each piece in flight has a slot for each facet that is wanted, and one for this facet if it is not.
	slots := wanted + 1
	if s.mine < wanted {
		slots = wanted
	}
	var totals []byte
	if speaks {
		totals = r.bytes.take(min(pieces.count, linkDepth) * slots * pieces.size)
	}
	total := func(i, part int) []byte {
		return pieces.piece(totals, i%linkDepth*slots+min(part, slots-1))[:len(pieces.piece(send, i))]
	}
	r.pipeline(pieces.count, linkDepth, 2*s.parts(), func(i int, h []Handle) {
		if !speaks {
			r.reduce(s.local, pieces.piece(send, i), nil, k, speaker)
			return
		}
		r.reduce(s.local, pieces.piece(send, i), total(i, s.mine), k, speaker)
		for part := range s.parts() {
			if part != s.mine && s.mine < wants(part) {
				h[2*part] = r.isend(t, s.of(part), total(i, s.mine))
			}
			if part != s.mine && part < wanted {
				h[2*part+1] = r.irecv(t, s.of(part), total(i, part))
			}
		}
	}, func(i int) {
		if wanted > 0 && speaks {
			r.fold(k, pieces.piece(result, i), wanted, func(part int) []byte { return total(i, part) })
		}
		if wanted > 0 && share {
			r.bcast(s.local, pieces.piece(result, i), speaker)
		}
	})
}
