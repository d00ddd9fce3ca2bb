package algorithm

// Linear: the root deals with each rank directly, a window of them at a time. Each block
// travels once, so this also serves across facets, and only the root needs the sizes.
//
// Cost: p α + nβ, for n bytes in all.

func (b *builder) gatherLinear(t *team, send span, block func(member int) span, root int) {
	if t.me != root {
		b.send(t, root, send)
		return
	}
	b.Copy(block(root), send)
	b.window(t.size-1, fanWindow, func(i int) handle { return b.irecv(t, t.ahead(i+1), block(t.ahead(i+1))) })
}

func (b *builder) scatterLinear(t *team, block func(member int) span, recv span, root int) {
	if t.me != root {
		b.recv(t, root, recv)
		return
	}
	b.window(t.size-1, fanWindow, func(i int) handle { return b.isend(t, t.ahead(i+1), block(t.ahead(i+1))) })
	b.Copy(recv, block(root))
}
