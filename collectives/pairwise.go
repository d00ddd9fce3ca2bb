package collectives

import "github.com/gompirun/gompi/internal/reduce"

// Pairwise: in step k each rank sends straight to the one k ahead and receives from the one
// k behind, so each block travels once and no rank is everybody's target at once.
//
// Cost: p α + nβ.

func (r *Runner) alltoallPairwise(t *team, out, in func(member int) []byte) {
	// Empty messages expose ranks that disagree on a size, but would make a large sparse exchange quadratic.
	sendEmpty := t.size <= fanWindow
	window := fanWindow
	if t.split != nil && t.split.facets {
		window *= farWindows
	}
	copy(in(t.me), out(t.me))
	r.pipeline(t.size-1, window, 2, func(i int, h []Handle) {
		to, from := t.ahead(i+1), t.behind(i+1)
		if block := in(from); sendEmpty || len(block) > 0 {
			h[0] = r.irecv(t, from, block)
		}
		if block := out(to); sendEmpty || len(block) > 0 {
			h[1] = r.isend(t, to, block)
		}
	}, nil)
}

// reduceScatterPairwise meets the lower ranks in descending order and then the higher ones
// likewise, so it keeps a total of each and joins them last.
func (r *Runner) reduceScatterPairwise(t *team, send, recv []byte, c cuts, k *reduce.Kernel) {
	mine := c.block(send, t.me)
	result, incoming := recv, r.bytes.take(len(mine))
	if same(send, recv) {
		result = r.bytes.take(len(mine))
	}
	lower, higher := mine, r.bytes.take(len(mine))
	for step := 1; step < t.size; step++ {
		to, from := t.ahead(step), t.behind(step)
		out := c.block(send, to)
		switch {
		case from < t.me:
			r.sendRecv(t, to, out, from, incoming)
			r.apply(k, result, incoming, lower)
			lower = result
		case from == t.size-1:
			r.sendRecv(t, to, out, from, higher)
		default:
			r.sendRecv(t, to, out, from, incoming)
			r.apply(k, higher, incoming, higher)
		}
	}
	if t.me < t.size-1 {
		r.apply(k, result, lower, higher)
		lower = result
	}
	copy(recv, lower)
}
