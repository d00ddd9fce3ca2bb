package collectives

import "github.com/gompirun/gompi/internal/reduce"

// Hosts: each host's ranks work through their leader over shared memory, and only the
// leaders use the network. A root that is no leader costs one more hop within its host.
//
// Cost: the collective among h hosts, plus a Reduce, a Bcast or both among a host's ranks.

func (r *Runner) bcastHosts(t *team, data []byte, root int) {
	s := t.split.withRoot(root)
	if s.mine == s.rootPart && s.rootIndex != 0 {
		r.bcast(s.local, data, s.rootIndex)
	}
	if s.leads() {
		r.bcast(s.leaders, data, s.rootPart)
	}
	if s.index(s.mine) == 0 {
		r.bcast(s.local, data, 0)
	}
}

func (r *Runner) reduceHosts(t *team, send, recv []byte, k *reduce.Kernel, root int) {
	s := t.split.withRoot(root)
	if !s.leads() {
		r.reduce(s.local, send, nil, k, 0)
		if t.me == root {
			r.recv(s.local, 0, recv)
		}
		return
	}
	total := recv
	if t.me != root {
		total = r.bytes.take(len(send))
	}
	r.reduce(s.local, send, total, k, 0)
	if s.mine != s.rootPart {
		r.reduce(s.leaders, total, nil, k, s.rootPart)
		return
	}
	r.reduce(s.leaders, total, total, k, s.rootPart)
	if t.me != root {
		r.send(s.local, s.rootIndex, total)
	}
}

func (r *Runner) allreduceHosts(t *team, send, recv []byte, k *reduce.Kernel) {
	s := t.split
	if s.leads() {
		r.reduce(s.local, send, recv, k, 0)
		r.allreduce(s.leaders, recv, recv, k)
	} else {
		r.reduce(s.local, send, nil, k, 0)
	}
	r.bcast(s.local, recv, 0)
}
