package algorithm

// Star: the first rank reduces everyone's operand, in rank order, and sends the result back.
// Where ranks outnumber cores, time goes to switching between them, and here each other rank
// needs one turn on a core rather than one for each of log p steps.
//
// Cost: 2p (α + nβ), at the first rank.

func (b *builder) allreduceStar(t *team, send, recv span) {
	if t.me != 0 {
		b.send(t, 0, send)
		b.recv(t, 0, recv)
		return
	}
	total := send
	for member := 1; member < t.size; member++ {
		b.recvReduce(t, member, recv, total)
		total = recv
	}
	b.window(t.size-1, fanWindow, func(i int) handle { return b.isend(t, i+1, recv) })
}
