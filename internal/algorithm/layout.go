package algorithm

import "slices"

// A Layout says which of some ranks are close to each other. It is immutable, and the same for all of
// them. Where the ranks of each host are consecutive, its size goes with the number of hosts.
type Layout struct {
	size     int
	first    int       // member i is rank first+i,
	ranks    []int     // unless this lists them
	spread   bool      // over several hosts
	division *division // nil where no members are closer to each other than to the rest
}

// A division cuts a layout into parts: its facets or, within one facet, its hosts.
// Parts are in the order of their first members, who lead them.
type division struct {
	facets       bool
	order        []int // the members, part by part; nil if they are in that order already
	starts       []int // where each part begins in that order, and where the last ends
	parts        []*Layout
	leaderLayout *Layout
}

// NewLayout asks place for each rank's facet and host. The ids are arbitrary, and
// hosts of different facets may share one. A nil place puts all ranks on one host.
func NewLayout(size int, place func(rank int) (facet, host int)) *Layout {
	l := &Layout{size: size}
	if place != nil {
		l.divide(place)
	}
	return l
}

func (l *Layout) rank(member int) int {
	if l.ranks != nil {
		return l.ranks[member]
	}
	return l.first + member
}

func (l *Layout) divide(place func(rank int) (facet, host int)) {
	if l.division = l.divideBy(func(rank int) int { facet, _ := place(rank); return facet }); l.division != nil {
		l.spread, l.division.facets = true, true
		for _, facet := range l.division.parts {
			facet.divide(place)
		}
		return
	}
	l.division = l.divideBy(func(rank int) int { _, host := place(rank); return host })
	if l.spread = l.division != nil; l.spread && l.division.count() == l.size {
		l.division = nil
	}
}

// divideBy returns nil if all members have one key.
func (l *Layout) divideBy(key func(rank int) int) *division {
	var parts [][]int
	partOf := map[int]int{}
	for i := range l.size {
		k := key(l.rank(i))
		part, known := partOf[k]
		if !known {
			part, partOf[k], parts = len(parts), len(parts), append(parts, nil)
		}
		parts[part] = append(parts[part], i)
	}
	if len(parts) < 2 {
		return nil
	}
	d := &division{starts: []int{0}, order: slices.Concat(parts...)}
	var leaders []int
	for i, part := range parts {
		d.starts = append(d.starts, d.starts[i]+len(part))
		d.parts = append(d.parts, l.subset(part))
		leaders = append(leaders, part[0])
	}
	if slices.IsSorted(d.order) {
		d.order = nil
	}
	d.leaderLayout = l.subset(leaders)
	d.leaderLayout.spread = true
	return d
}

func (l *Layout) subset(members []int) *Layout {
	sub := &Layout{size: len(members), first: l.rank(members[0])}
	if l.rank(members[sub.size-1]) != sub.first+sub.size-1 {
		for _, member := range members {
			sub.ranks = append(sub.ranks, l.rank(member))
		}
	}
	return sub
}

func (d *division) count() int { return len(d.parts) }

// member returns who stands at a position of the part-by-part order.
func (d *division) member(position int) int {
	if d.order != nil {
		return d.order[position]
	}
	return position
}

// locate returns a member's part and its number there.
func (d *division) locate(member int) (part, index int) {
	if d.order == nil {
		next, _ := slices.BinarySearch(d.starts, member+1)
		return next - 1, member - d.starts[next-1]
	}
	for part := 0; ; part++ {
		if index, ok := slices.BinarySearch(d.order[d.starts[part]:d.starts[part+1]], member); ok {
			return part, index
		}
	}
}

// Place numbers a member's facet, and its host within that facet.
func (l *Layout) Place(member int) (facet, host int) {
	switch d := l.division; {
	case d == nil && l.spread:
		return 0, member
	case d == nil:
		return 0, 0
	case d.facets:
		facet, index := d.locate(member)
		_, host = d.parts[facet].Place(index)
		return facet, host
	default:
		host, _ = d.locate(member)
		return 0, host
	}
}

// Spread reports whether the ranks are on more than one host.
func (l *Layout) Spread() bool { return l.spread }
