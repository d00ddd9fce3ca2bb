package collectives

import "slices"

// A Topology is one rank's view of where a communicator's ranks are. It is immutable.
type Topology struct{ all *team }

// NewTopology asks place for each rank's facet and host. The ids are arbitrary, and
// hosts of different facets may share one. A nil place puts all ranks on one host.
func NewTopology(rank, size int, place func(rank int) (facet, host int)) *Topology {
	all := &team{size: size, me: rank}
	if place != nil {
		all.divide(place)
	}
	return &Topology{all}
}

// A team is the ranks that run an algorithm together. Its members are numbered from 0, in rank order.
type team struct {
	size, me int
	first    int    // member i is rank first+i,
	ranks    []int  // unless this lists them
	spread   bool   // over several hosts
	split    *split // nil where no members are closer to each other than to the rest
}

func (t *team) rank(member int) int {
	if t.ranks != nil {
		return t.ranks[member]
	}
	return t.first + member
}

// ahead and behind return the member up to size steps away, round the team.
func (t *team) ahead(steps int) int  { return (t.me + steps) % t.size }
func (t *team) behind(steps int) int { return (t.me + t.size - steps) % t.size }

// A split divides a team into parts: its facets or, within one facet, its hosts.
// Parts are in the order of their first members, who lead them.
type split struct {
	facets  bool
	order   []int // the members, part by part; nil if they are in that order already
	starts  []int // where each part begins in that order, and where the last ends
	mine    int
	local   *team // this rank's part
	leaders *team // meaningful only on a leader
}

func (s *split) parts() int { return len(s.starts) - 1 }

func (s *split) leads() bool { return s.local.me == 0 }

// member returns who stands at a position of the part-by-part order.
func (s *split) member(position int) int {
	if s.order != nil {
		return s.order[position]
	}
	return position
}

// locate returns a member's part and its number there.
func (s *split) locate(member int) (part, index int) {
	if s.order == nil {
		next, _ := slices.BinarySearch(s.starts, member+1)
		return next - 1, member - s.starts[next-1]
	}
	for part := 0; ; part++ {
		if index, ok := slices.BinarySearch(s.order[s.starts[part]:s.starts[part+1]], member); ok {
			return part, index
		}
	}
}

// spokesmen are the members through whom parts' data crosses: the leaders, and a root for its own part.
type spokesmen struct {
	*split
	rootPart, rootIndex int
}

func (s *split) withRoot(root int) spokesmen {
	part, index := s.locate(root)
	return spokesmen{s, part, index}
}

func (s spokesmen) index(part int) int {
	if part == s.rootPart {
		return s.rootIndex
	}
	return 0
}

func (s spokesmen) of(part int) int { return s.member(s.starts[part] + s.index(part)) }

func (t *team) divide(place func(rank int) (facet, host int)) {
	t.split = t.splitBy(func(rank int) int { facet, _ := place(rank); return facet })
	if t.split != nil {
		t.spread, t.split.facets = true, true
		t.split.local.divide(place)
		return
	}
	t.split = t.splitBy(func(rank int) int { _, host := place(rank); return host })
	t.spread = t.split != nil
	if t.spread && t.split.parts() == t.size {
		t.split = nil
	}
}

// splitBy returns nil if all members have one key.
func (t *team) splitBy(key func(rank int) int) *split {
	uniform, first := true, key(t.rank(0))
	for i := 1; i < t.size && uniform; i++ {
		uniform = key(t.rank(i)) == first
	}
	if uniform {
		return nil
	}
	var parts [][]int
	partOf := map[int]int{}
	for i := range t.size {
		k := key(t.rank(i))
		part, known := partOf[k]
		if !known {
			part, partOf[k], parts = len(parts), len(parts), append(parts, nil)
		}
		parts[part] = append(parts[part], i)
	}
	s := &split{mine: partOf[key(t.rank(t.me))], starts: []int{0}, order: slices.Concat(parts...)}
	var leaders []int
	for i, part := range parts {
		s.starts = append(s.starts, s.starts[i]+len(part))
		leaders = append(leaders, part[0])
	}
	if slices.IsSorted(s.order) {
		s.order = nil
	}
	s.local = t.subteam(parts[s.mine], slices.Index(parts[s.mine], t.me))
	s.leaders = t.subteam(leaders, s.mine)
	s.leaders.spread = true
	return s
}

func (t *team) subteam(members []int, me int) *team {
	sub := &team{size: len(members), me: me, first: t.rank(members[0])}
	if t.rank(members[sub.size-1]) != sub.first+sub.size-1 {
		for _, member := range members {
			sub.ranks = append(sub.ranks, t.rank(member))
		}
	}
	return sub
}

// sortedCuts returns the cuts of c's blocks in part-by-part order, and the cuts between whole parts.
func (r *Runner) sortedCuts(t *team, c cuts) (members, parts cuts) {
	s, members := t.split, c
	if s.order != nil && c.sums != nil {
		members = r.cutsOf(t.size, func(i int) int { return c.size(s.order[i], s.order[i]+1) })
	}
	return members, r.cutsOf(s.parts(), func(p int) int { return members.size(s.starts[p], s.starts[p+1]) })
}
