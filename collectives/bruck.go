package collectives

// Bruck: in round k each rank sends to the one 2^k away, for any p. An allgather passes on all
// that it has; an alltoall forwards the blocks whose remaining distance has bit k set.
//
// Cost: ⌈log p⌉ α + nβ for Allgather of n bytes in all; ⌈log p⌉ (α + nβ/2) for Alltoall.

func (r *Runner) allgatherBruck(t *team, data []byte, c cuts) {
	// run returns count blocks from first on. They are in two slices if they wrap round the end.
	run := func(first, count int) (head, tail []byte, wraps bool) {
		end := first + count
		return c.span(data, first, min(end, t.size)), c.span(data, 0, max(end-t.size, 0)), end > t.size
	}
	for have := 1; have < t.size; have *= 2 {
		count, to, from := min(have, t.size-have), t.behind(have), t.ahead(have)
		out, outTail, outWraps := run(t.me, count)
		in, inTail, inWraps := run(from, count)
		var sent, received Handle
		if outWraps {
			sent = r.isend(t, to, outTail)
		}
		if inWraps {
			received = r.irecv(t, from, inTail)
		}
		r.sendRecv(t, to, out, from, in)
		r.wait(sent, received)
	}
}

func (r *Runner) alltoallBruck(t *team, send, recv []byte, c cuts) {
	// Block d of held is on a journey of d ranks.
	held := r.bytes.take(len(send))
	start := c.at(t.me)
	copy(held[copy(held, send[start:]):], send[:start])
	out, in := r.bytes.take(c.at(t.size/2)), r.bytes.take(c.at(t.size/2))
	for bit := 1; bit < t.size; bit *= 2 {
		n := 0
		for d := bit; d < t.size; d += 2 * bit {
			n += copy(out[n:], c.span(held, d, min(d+bit, t.size)))
		}
		r.sendRecv(t, t.ahead(bit), out[:n], t.behind(bit), in[:n])
		n = 0
		for d := bit; d < t.size; d += 2 * bit {
			n += copy(c.span(held, d, min(d+bit, t.size)), in[n:])
		}
	}
	for d := range t.size {
		copy(c.block(recv, t.behind(d)), c.block(held, d))
	}
}
