package collectives

import "github.com/gompirun/gompi/internal/reduce"

// Recursive halving (Rabenseifner): partners split the buffer, each reduces one half and
// recurses on it with a farther partner, and they swap the finished halves. It runs piece
// by piece, so that what was received is reduced and sent back while it is in the cache.
//
// Cost: 2 log p α a piece, and 2nβ; 2nβ more when p is no power of two.

func (r *Runner) allreduceHalving(t *team, send, recv []byte, k *reduce.Kernel) {
	c := t.cube()
	s := segmentsOf(len(send), c.size*r.swapSegment(t), k.Size)
	for i := range s.count {
		result := s.piece(recv, i)
		if operand, takesPart := r.enterCube(t, c, s.piece(send, i), result, k); takesPart {
			r.halve(t, c, 1, operand, result, k)
		}
		r.leaveCube(t, c, result)
	}
}

func (r *Runner) halve(t *team, c cube, bit int, operand, result []byte, k *reduce.Kernel) {
	if bit == c.size {
		return
	}
	mid := len(result) / k.Size / 2 * k.Size
	keep, give := operand[:mid], operand[mid:]
	mine, theirs := result[:mid], result[mid:]
	if c.me&bit != 0 {
		keep, give, mine, theirs = give, keep, theirs, mine
	}
	partner := c.partner(bit)
	r.exchange(t, k, mine, keep, partner, give)
	r.halve(t, c, 2*bit, mine, mine, k)
	r.sendRecv(t, partner, mine, partner, theirs)
}
