package collectives

import "github.com/gompirun/gompi/internal/reduce"

// Ring: the buffer has a block for each rank, and in each of p-1 steps every rank passes one
// to its neighbour. An allreduce goes round twice: to reduce the blocks, then to share them.
// Its ring visits a host's ranks together, so that each host's network port is used by one.
//
// Cost: p α + nβ for Allgather of n bytes in all; twice that for Allreduce.

func (r *Runner) allgatherRing(t *team, data []byte, c cuts) {
	for step := range t.size - 1 {
		r.sendRecv(t, t.ahead(1), c.block(data, t.behind(step)), t.behind(1), c.block(data, t.behind(step+1)))
	}
}

func (r *Runner) allreduceRing(t *team, send, recv []byte, k *reduce.Kernel) {
	seats := team{size: t.size, me: t.me}
	next, previous := t.ahead(1), t.behind(1)
	if s := t.split; s != nil {
		seats.me = s.starts[s.mine] + s.local.me
		next, previous = s.member(seats.ahead(1)), s.member(seats.behind(1))
	}
	// block returns the block of the rank some seats back.
	block := func(b []byte, back int) []byte {
		i, elements := seats.behind(back), len(b)/k.Size
		return b[elements*i/t.size*k.Size : elements*(i+1)/t.size*k.Size]
	}
	s := segmentsOf(len(send), t.size*r.swapSegment(t), k.Size)
	for i := range s.count {
		operand, result := s.piece(send, i), s.piece(recv, i)
		out := block(operand, 1)
		for step := 2; step <= t.size; step++ {
			total := block(result, step)
			r.pass(t, k, total, block(operand, step), previous, next, out)
			out = total
		}
		for step := range t.size - 1 {
			r.sendRecv(t, next, block(result, step), previous, block(result, step+1))
		}
	}
}
