package algorithm

// Leaders: the collectives with a block for each rank, in two levels. A leader gathers the blocks of
// its host or facet, sorted so that it has one message for each other leader, and hands out what it
// gets back. Leaders of hosts run the ordinary collective; leaders of facets send directly and all at once.
//
// Cost: between facets, one crossing, in which each link carries only what its far side needs, once.

func (b *builder) allgatherLeaders(t *team, own, data span, p partition) {
	s := t.split
	members, parts := b.sortedPartitions(t, p)
	sorted := p.blocks(data, 0, t.size)
	if s.order != nil {
		sorted = b.Scratch(sorted.Len())
	}
	ours := parts.block(sorted, s.mine)
	b.gather(s.local, own, ours, members.from(s.starts[s.mine]), 0)
	switch {
	case !s.leads():
	case s.facets:
		b.alltoallPairwise(s.leaders, func(int) span { return ours }, func(part int) span { return parts.block(sorted, part) })
	default:
		b.allgather(s.leaders, ours, sorted, parts)
	}
	b.bcast(s.local, sorted, 0)
	for position, member := range s.order {
		b.Copy(p.block(data, member), members.block(sorted, position))
	}
}

func (b *builder) reduceScatterLeaders(t *team, send, recv span, p partition) {
	s := t.split
	members, parts := b.sortedPartitions(t, p)
	sorted := send
	if s.order != nil {
		sorted = b.Scratch(send.Len())
		for position, member := range s.order {
			b.Copy(members.block(sorted, position), p.block(send, member))
		}
	}
	var total, ours span
	if s.leads() {
		total, ours = b.Scratch(send.Len()), b.Scratch(parts.size(s.mine, s.mine+1))
	}
	b.reduce(s.local, sorted, total, 0)
	switch {
	case !s.leads():
	case s.facets:
		all := b.Scratch(s.count() * ours.Len())
		from := func(part int) span { return partition{each: ours.Len()}.block(all, part) }
		b.alltoallPairwise(s.leaders, func(part int) span { return parts.block(total, part) }, from)
		b.reduceAll(ours, s.count(), from)
	default:
		b.reduceScatter(s.leaders, total, ours, parts)
	}
	b.scatter(s.local, ours, recv, members.from(s.starts[s.mine]), 0)
}

func (b *builder) alltoallFacets(t *team, send, recv span, p partition) {
	s, rows := t.split, partition{each: send.Len()}
	if !s.leads() {
		b.gather(s.local, send, none, rows, 0)
		b.scatter(s.local, none, recv, rows, 0)
		return
	}
	// The table has a row for each local rank. A message to another facet holds the columns of its ranks.
	locals := s.local.size
	table, out, in := b.Scratch(rows.at(locals)), b.Scratch(rows.at(locals)), b.Scratch(rows.at(locals))
	columns := partition{each: p.at(locals)}
	message := func(all span, part int) span { return columns.blocks(all, s.starts[part], s.starts[part+1]) }
	b.gather(s.local, send, table, rows, 0)
	for position := range t.size {
		b.CopyStrided(columns.block(out, position), p.each, table.From(p.at(s.member(position))), rows.each, locals, p.each)
	}
	b.alltoallPairwise(s.leaders, func(part int) span { return message(out, part) }, func(part int) span { return message(in, part) })
	for part := range s.count() {
		senders := s.starts[part+1] - s.starts[part]
		for sender := range senders {
			column := table.From(p.at(s.member(s.starts[part] + sender)))
			b.CopyStrided(column, rows.each, message(in, part).From(p.at(sender)), p.at(senders), locals, p.each)
		}
	}
	b.scatter(s.local, table, recv, rows, 0)
}

// sortedPartitions returns p with its blocks in part-by-part order, and the partition into whole parts.
func (b *builder) sortedPartitions(t *team, p partition) (members, parts partition) {
	s, members := t.split, p
	if s.order != nil && p.sums != nil {
		members = b.partition(t.size, func(i int) int { return p.size(s.order[i], s.order[i]+1) })
	}
	return members, b.partition(s.count(), func(part int) int { return members.size(s.starts[part], s.starts[part+1]) })
}
