package collectives

// Linear: the root deals with each rank directly, a window of them at a time. Each block
// travels once, so this also serves across facets, and only the root needs the sizes.
//
// Cost: p α + nβ, for n bytes in all.

func (r *Runner) gatherLinear(t *team, send []byte, block func(member int) []byte, root int) {
	if t.me != root {
		r.send(t, root, send)
		return
	}
	copy(block(root), send)
	r.pipeline(t.size-1, fanWindow, 1, func(i int, h []Handle) {
		from := t.ahead(i + 1)
		h[0] = r.irecv(t, from, block(from))
	}, nil)
}

func (r *Runner) scatterLinear(t *team, block func(member int) []byte, recv []byte, root int) {
	if t.me != root {
		r.recv(t, root, recv)
		return
	}
	r.pipeline(t.size-1, fanWindow, 1, func(i int, h []Handle) {
		to := t.ahead(i + 1)
		h[0] = r.isend(t, to, block(to))
	}, nil)
	copy(recv, block(root))
}
