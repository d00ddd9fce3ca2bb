package algorithm

// Chain: the ranks stand in a line, and the buffer is cut into pieces that are passed along it.
// While a rank works on one piece, the next rank works on the piece before, so once the line has
// filled all ranks are busy. Every rank sends and receives the data only once.
//
// Cost: (p + s) (α + nβ/s) for s pieces, which tends to nβ.

func (b *builder) bcastChain(t *team, data span, root int) {
	s := segmentsOf(data.Len(), cacheSegment, 1)
	sends := b.handles.take(chainDepth)
	b.pipeline(s.count, chainDepth, 1, func(i int, h []handle) {
		if t.me != root {
			h[0] = b.irecv(t, t.behind(1), s.piece(data, i))
		}
	}, func(i int) {
		if t.ahead(1) != root {
			b.Wait(sends[i%chainDepth])
			sends[i%chainDepth] = b.isend(t, t.ahead(1), s.piece(data, i))
		}
	})
	b.Wait(sends...)
}

// reduceChain runs two chains, from both ends to the root, which keeps the operands in order.
func (b *builder) reduceChain(t *team, send, recv span, root int) {
	s := segmentsOf(send.Len(), cacheSegment, b.element)
	partials := b.Scratch(min(s.count, chainDepth) * s.size)
	b.pipeline(s.count, chainDepth, 1, func(i int, h []handle) {
		total, result := s.piece(send, i), s.piece(recv, i)
		if t.me != root {
			result = s.piece(partials, i%chainDepth).Slice(0, total.Len())
		}
		if 0 < t.me && t.me <= root {
			b.recvReduce(t, t.me-1, result, total)
			total = result
		}
		if root <= t.me && t.me < t.size-1 {
			b.recvReduce(t, t.me+1, result, total)
			total = result
		}
		switch {
		case t.me < root:
			h[0] = b.isend(t, t.me+1, total)
		case t.me > root:
			h[0] = b.isend(t, t.me-1, total)
		default:
			b.Copy(result, total)
		}
	}, nil)
}

func (b *builder) scanChain(t *team, send, recv span, kind scanKind) {
	s := segmentsOf(send.Len(), cacheSegment, b.element)
	partials, incoming := b.Scratch(min(s.count, chainDepth)*s.size), b.Scratch(s.size)
	b.pipeline(s.count, chainDepth, 1, func(i int, h []handle) {
		mine, result := s.piece(send, i), s.piece(recv, i)
		total, below := result, incoming.Slice(0, mine.Len())
		if kind == exclusive {
			total = s.piece(partials, i%chainDepth).Slice(0, mine.Len())
		}
		if t.me == 0 {
			b.Copy(total, mine)
		} else {
			b.recv(t, t.me-1, below)
			b.Reduce(total, below, mine)
			if kind == exclusive {
				b.Copy(result, below)
			}
		}
		if t.me < t.size-1 {
			h[0] = b.isend(t, t.me+1, total)
		}
	}, nil)
}
