package collectives

import "github.com/gompirun/gompi/internal/reduce"

// Star: the first rank reduces everyone's operand, in rank order, and sends the result back.
// Where ranks outnumber cores, time goes to switching between them, and here each other rank
// needs one turn on a core rather than one for each of lg p steps.
//
// Cost: 2p (α + nβ) + pnγ, at the first rank.

func (r *Runner) allreduceStar(t *team, send, recv []byte, k *reduce.Kernel) {
	if t.me != 0 {
		r.send(t, 0, send)
		r.recv(t, 0, recv)
		return
	}
	copy(recv, send)
	for member := 1; member < t.size; member++ {
		r.absorb(t, k, recv, recv, member)
	}
	for member := 1; member < t.size; member++ {
		r.send(t, member, recv)
	}
}
