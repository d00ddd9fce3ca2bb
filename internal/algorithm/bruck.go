package algorithm

// Bruck: a logarithmic number of rounds for any p, at the price of forwarding other ranks' data.
//
// In an allgather, a rank that holds the blocks of the k ranks from itself onwards gets the next k
// from the rank k ahead, so what it holds doubles in each round.
//
// In an alltoall, each block has a distance to travel round the ranks. In round k, the blocks whose
// distance has bit k set move 2^k ranks ahead, all in one message.
//
// Cost: ⌈log p⌉ α + nβ for Allgather of n bytes in all; ⌈log p⌉ (α + nβ/2) for Alltoall.

func (b *builder) allgatherBruck(t *team, own, data span, p partition) {
	// run returns count blocks from first on. They are in two spans if they wrap round the end.
	run := func(first, count int) (head, tail span, wraps bool) {
		end := first + count
		return p.blocks(data, first, min(end, t.size)), p.blocks(data, 0, max(end-t.size, 0)), end > t.size
	}
	b.Copy(p.block(data, t.me), own)
	for have := 1; have < t.size; have *= 2 {
		count, to, from := min(have, t.size-have), t.behind(have), t.ahead(have)
		out, outTail, outWraps := run(t.me, count)
		in, inTail, inWraps := run(from, count)
		var sent, received handle
		if outWraps {
			sent = b.isend(t, to, outTail)
		}
		if inWraps {
			received = b.irecv(t, from, inTail)
		}
		b.sendRecv(t, to, out, from, in)
		b.Wait(sent, received)
	}
}

func (b *builder) alltoallBruck(t *team, send, recv span, p partition) {
	// Block d of held has a distance of d to travel in all.
	held := b.Scratch(send.Len())
	rotated := b.Copy(held, send.From(p.at(t.me)))
	b.Copy(held.From(rotated), send)
	out, in := b.Scratch(p.at(t.size/2)), b.Scratch(p.at(t.size/2))
	for bit := 1; bit < t.size; bit *= 2 {
		n := 0
		for d := bit; d < t.size; d += 2 * bit {
			n += b.Copy(out.From(n), p.blocks(held, d, min(d+bit, t.size)))
		}
		b.sendRecv(t, t.ahead(bit), out.Slice(0, n), t.behind(bit), in.Slice(0, n))
		n = 0
		for d := bit; d < t.size; d += 2 * bit {
			n += b.Copy(p.blocks(held, d, min(d+bit, t.size)), in.From(n))
		}
	}
	for d := range t.size {
		b.Copy(p.block(recv, t.behind(d)), p.block(held, d))
	}
}
