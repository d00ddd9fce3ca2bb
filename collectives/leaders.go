package collectives

import "github.com/gompirun/gompi/internal/reduce"

// Leaders: the collectives with a block for each rank, in two levels. Blocks are sorted part by
// part, so that a leader has one message for each other leader. Leaders of hosts run the
// ordinary collective; leaders of facets send directly and all at once.
//
// Cost: between facets, one crossing, in which each link carries only what its far side needs, once.

func (r *Runner) allgatherLeaders(t *team, data []byte, c cuts) {
	s := t.split
	members, parts := r.sortedCuts(t, c)
	sorted := data[:c.at(t.size)]
	if s.order != nil {
		sorted = r.bytes.take(len(sorted))
	}
	ours := parts.block(sorted, s.mine)
	r.gather(s.local, c.block(data, t.me), ours, members.from(s.starts[s.mine]), 0)
	switch {
	case !s.leads():
	case s.facets:
		r.alltoallPairwise(s.leaders, func(int) []byte { return ours }, func(p int) []byte { return parts.block(sorted, p) })
	default:
		r.allgather(s.leaders, sorted, parts)
	}
	r.bcast(s.local, sorted, 0)
	for position, member := range s.order {
		copy(c.block(data, member), members.block(sorted, position))
	}
}

func (r *Runner) reduceScatterLeaders(t *team, send, recv []byte, c cuts, k *reduce.Kernel) {
	s := t.split
	members, parts := r.sortedCuts(t, c)
	sorted := send
	if s.order != nil {
		sorted = r.bytes.take(len(send))
		for position, member := range s.order {
			copy(members.block(sorted, position), c.block(send, member))
		}
	}
	var total, ours []byte
	if s.leads() {
		total, ours = r.bytes.take(len(send)), r.bytes.take(parts.size(s.mine, s.mine+1))
	}
	r.reduce(s.local, sorted, total, k, 0)
	switch {
	case !s.leads():
	case s.facets:
		all := r.bytes.take(s.parts() * len(ours))
		from := func(p int) []byte { return cuts{each: len(ours)}.block(all, p) }
		r.alltoallPairwise(s.leaders, func(p int) []byte { return parts.block(total, p) }, from)
		r.fold(k, ours, s.parts(), from)
	default:
		r.reduceScatter(s.leaders, total, ours, parts, k)
	}
	r.scatter(s.local, ours, recv, members.from(s.starts[s.mine]), 0)
}

func (r *Runner) alltoallFacets(t *team, send, recv []byte, c cuts) {
	s, rows := t.split, cuts{each: len(send)}
	if !s.leads() {
		r.gather(s.local, send, nil, rows, 0)
		r.scatter(s.local, nil, recv, rows, 0)
		return
	}
	locals := s.local.size
	table, out := r.bytes.take(rows.at(locals)), r.bytes.take(rows.at(locals))
	in := r.bytes.take(len(table))
	r.gather(s.local, send, table, rows, 0)
	// out holds a column of the table for each receiver; in holds, for each facet,
	// a run of its senders' blocks for each local rank.
	for position := range t.size {
		for local := range locals {
			copy(c.block(out, position*locals+local), c.block(rows.block(table, local), s.member(position)))
		}
	}
	columns := cuts{each: c.at(locals)}
	r.alltoallPairwise(s.leaders,
		func(p int) []byte { return columns.span(out, s.starts[p], s.starts[p+1]) },
		func(p int) []byte { return columns.span(in, s.starts[p], s.starts[p+1]) })
	next := 0
	for p := range s.parts() {
		for local := range locals {
			for position := s.starts[p]; position < s.starts[p+1]; position++ {
				copy(c.block(rows.block(table, local), s.member(position)), c.block(in, next))
				next++
			}
		}
	}
	r.scatter(s.local, table, recv, rows, 0)
}
