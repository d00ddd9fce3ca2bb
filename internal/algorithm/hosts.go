package algorithm

// Hosts: each host's ranks work through their leader over shared memory, and only the
// leaders use the network. A root that is no leader costs one more hop within its host.
//
// Cost: the collective among h hosts, plus a Reduce, a Bcast or both among a host's ranks.

func (b *builder) bcastHosts(t *team, data span, root int) {
	s := t.split.ledBy(root)
	if s.mine == s.rootPart && s.rootIndex != 0 {
		b.bcast(s.local, data, s.rootIndex)
	}
	if s.leads() {
		b.bcast(s.leaders, data, s.rootPart)
	}
	if s.leaderIndex(s.mine) == 0 {
		b.bcast(s.local, data, 0)
	}
}

func (b *builder) reduceHosts(t *team, send, recv span, root int) {
	s := t.split.ledBy(root)
	if !s.leads() {
		b.reduce(s.local, send, none, 0)
		if t.me == root {
			b.recv(s.local, 0, recv)
		}
		return
	}
	total := recv
	if t.me != root {
		total = b.Scratch(send.Len())
	}
	b.reduce(s.local, send, total, 0)
	if s.mine != s.rootPart {
		b.reduce(s.leaders, total, none, s.rootPart)
		return
	}
	b.reduce(s.leaders, total, total, s.rootPart)
	if t.me != root {
		b.send(s.local, s.rootIndex, total)
	}
}

func (b *builder) allreduceHosts(t *team, send, recv span) {
	s := t.split
	if s.leads() {
		b.reduce(s.local, send, recv, 0)
		b.allreduce(s.leaders, recv, recv)
	} else {
		b.reduce(s.local, send, none, 0)
	}
	b.bcast(s.local, recv, 0)
}
