package collectives

import "github.com/gompirun/gompi/internal/reduce"

// Via gather: collect every rank's operand and reduce them locally, in rank order. It is the
// only way to cross between facets once when their ranks interleave and order matters.
//
// Cost: that of a Gather or Allgather of pn bytes.

func (r *Runner) reduceViaGather(t *team, send, recv []byte, k *reduce.Kernel, root int) {
	c := cuts{each: len(send)}
	if t.me != root {
		r.gather(t, send, nil, c, root)
		return
	}
	all := r.bytes.take(c.at(t.size))
	r.gather(t, send, all, c, root)
	r.fold(k, recv, t.size, func(i int) []byte { return c.block(all, i) })
}

// prefixViaGather leaves the reduction of the first count members' operands in recv.
func (r *Runner) prefixViaGather(t *team, send, recv []byte, k *reduce.Kernel, count int) {
	c := cuts{each: len(send)}
	all := r.bytes.take(c.at(t.size))
	copy(c.block(all, t.me), send)
	r.allgather(t, all, c)
	if count > 0 {
		r.fold(k, recv, count, func(i int) []byte { return c.block(all, i) })
	}
}
