package collectives

import "github.com/gompirun/gompi/internal/reduce"

// Chain: ranks stand in a line and pass pieces along, each working on one piece while
// the next rank has the one before. Every rank sends and receives the data once.
//
// Cost: (p + s) (α + nβ/s) for s pieces, which tends to nβ.

func (r *Runner) bcastChain(t *team, data []byte, root int) {
	s := segmentsOf(len(data), cacheSegment, 1)
	defer r.release(r.mark())
	sends := r.handles.take(chainDepth)
	clear(sends)
	r.pipeline(s.count, chainDepth, 1, func(i int, h []Handle) {
		if t.me != root {
			h[0] = r.irecv(t, t.behind(1), s.piece(data, i))
		}
	}, func(i int) {
		if t.ahead(1) != root {
			r.wait(sends[i%chainDepth])
			sends[i%chainDepth] = r.isend(t, t.ahead(1), s.piece(data, i))
		}
	})
	r.wait(sends...)
}

// reduceChain runs two chains, from both ends to the root, which keeps the operands in order.
func (r *Runner) reduceChain(t *team, send, recv []byte, k *reduce.Kernel, root int) {
	s := segmentsOf(len(send), cacheSegment, k.Size)
	partials := r.bytes.take(min(s.count, chainDepth) * s.size)
	r.pipeline(s.count, chainDepth, 1, func(i int, h []Handle) {
		total, dst := s.piece(send, i), s.piece(recv, i)
		if t.me != root {
			dst = s.piece(partials, i%chainDepth)[:len(total)]
		}
		if 0 < t.me && t.me <= root {
			r.absorb(t, k, dst, total, t.me-1)
			total = dst
		}
		if root <= t.me && t.me < t.size-1 {
			r.absorb(t, k, dst, total, t.me+1)
			total = dst
		}
		switch {
		case t.me < root:
			h[0] = r.isend(t, t.me+1, total)
		case t.me > root:
			h[0] = r.isend(t, t.me-1, total)
		default:
			copy(dst, total)
		}
	}, nil)
}

func (r *Runner) scanChain(t *team, send, recv []byte, k *reduce.Kernel, kind scanKind) {
	s := segmentsOf(len(send), cacheSegment, k.Size)
	partials, incoming := r.bytes.take(min(s.count, chainDepth)*s.size), r.bytes.take(s.size)
	r.pipeline(s.count, chainDepth, 1, func(i int, h []Handle) {
		mine, result := s.piece(send, i), s.piece(recv, i)
		total, below := result, incoming[:len(mine)]
		if kind == exclusive {
			total = s.piece(partials, i%chainDepth)[:len(mine)]
		}
		if t.me == 0 {
			copy(total, mine)
		} else {
			r.recv(t, t.me-1, below)
			r.apply(k, total, below, mine)
			if kind == exclusive {
				copy(result, below)
			}
		}
		if t.me < t.size-1 {
			h[0] = r.isend(t, t.me+1, total)
		}
	}, nil)
}
