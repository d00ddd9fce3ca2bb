package algorithm

// Dissemination: in round k each rank signals the one 2^k ahead, so it has heard, at
// first or second hand, from twice as many after each round.
//
// Cost: ⌈log p⌉ α.

func (b *builder) barrierDissemination(t *team) {
	for step := 1; step < t.size; step *= 2 {
		b.sendRecv(t, t.ahead(step), none, t.behind(step), none)
	}
}
