package collectives

import (
	"math/bits"

	"github.com/gompirun/gompi/internal/reduce"
)

// Recursive doubling: in round k each rank combines its whole buffer with that of a rank
// 2^k away, so that its total covers twice as many consecutive ranks.
//
// Cost: log p (α + nβ), and two more such steps for an allreduce when p is no power of two.

func (r *Runner) allreduceDoubling(t *team, send, recv []byte, k *reduce.Kernel) {
	c := t.cube()
	total, takesPart := r.enterCube(t, c, send, recv, k)
	for bit := 1; takesPart && bit < c.size; bit *= 2 {
		r.exchange(t, k, recv, total, c.partner(bit), total)
		total = recv
	}
	r.leaveCube(t, c, recv)
}

// A cube is a power of two of a team's members. The first 2*extra members pair up,
// and the odd one of each pair stands for both.
type cube struct{ size, me, extra int }

func (t *team) cube() cube {
	size := 1 << (bits.Len(uint(t.size)) - 1)
	extra := t.size - size
	return cube{size, max(t.me/2, t.me-extra), extra}
}

// partner returns the team member at the corner that differs from this one in bit.
func (c cube) partner(bit int) int {
	corner := c.me ^ bit
	return min(2*corner+1, corner+c.extra)
}

// enterCube returns this member's operand in the cube, if it has a corner.
func (r *Runner) enterCube(t *team, c cube, send, recv []byte, k *reduce.Kernel) (operand []byte, takesPart bool) {
	switch {
	case t.me >= 2*c.extra:
		return send, true
	case t.me%2 == 0:
		r.send(t, t.me+1, send)
		return nil, false
	}
	r.absorb(t, k, recv, send, t.me-1)
	return recv, true
}

func (r *Runner) leaveCube(t *team, c cube, result []byte) {
	switch {
	case t.me >= 2*c.extra:
	case t.me%2 == 0:
		r.recv(t, t.me+1, result)
	default:
		r.send(t, t.me-1, result)
	}
}

func (r *Runner) scanDoubling(t *team, send, recv []byte, k *reduce.Kernel, kind scanKind) {
	total, below := recv, r.bytes.take(len(send))
	if kind == exclusive {
		total = r.bytes.take(len(send))
	}
	copy(total, send)
	for step := 1; step < t.size; step *= 2 {
		var sent Handle
		if t.me+step < t.size {
			sent = r.isend(t, t.me+step, total)
		}
		if t.me < step {
			r.wait(sent)
			continue
		}
		r.recv(t, t.me-step, below)
		r.wait(sent)
		r.apply(k, total, below, total)
		if kind == exclusive && step == 1 {
			copy(recv, below)
		} else if kind == exclusive {
			r.apply(k, recv, below, recv)
		}
	}
}
