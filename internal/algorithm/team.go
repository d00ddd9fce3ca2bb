package algorithm

// A team is the ranks that run an algorithm together, as one of them sees it.
// Its members are numbered from 0, in rank order.
type team struct {
	*Layout
	me    int
	split *split // nil if the layout has no division
}

// A split is a division as one member sees it.
type split struct {
	*division
	mine    int
	local   *team // this member's part
	leaders *team // meaningful only on a leader
}

func (l *Layout) team(me int) *team {
	t := &team{Layout: l, me: me}
	if d := l.division; d != nil {
		part, index := d.locate(me)
		t.split = &split{division: d, mine: part, local: d.parts[part].team(index), leaders: d.leaderLayout.team(part)}
	}
	return t
}

// ahead and behind return the member up to size steps away, round the team.
func (t *team) ahead(steps int) int  { return (t.me + steps) % t.size }
func (t *team) behind(steps int) int { return (t.me + t.size - steps) % t.size }

func (s *split) leads() bool { return s.local.me == 0 }

// A rootedSplit is a split in which a collective's root leads its own part, which saves a hop.
type rootedSplit struct {
	*split
	rootPart, rootIndex int
}

func (s *split) ledBy(root int) rootedSplit {
	part, index := s.locate(root)
	return rootedSplit{s, part, index}
}

// leaderIndex returns the number, within a part, of its leader.
func (s rootedSplit) leaderIndex(part int) int {
	if part == s.rootPart {
		return s.rootIndex
	}
	return 0
}

// leader returns the member that leads a part.
func (s rootedSplit) leader(part int) int { return s.member(s.starts[part] + s.leaderIndex(part)) }
