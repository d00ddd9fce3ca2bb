package abi

import "github.com/gompirun/gompi/mpi"

const groupEmpty handle = 0x48000000

type group struct {
	mpi.Group
	session *session // that it comes from, if any
}

var groups = registry[group]{noun: "group", class: classGroup, kind: kindGroup}

func init() { groups.predefine(groupEmpty, new(group)) }

func newGroup(g mpi.Group, err error) (handle, error) { return (*session)(nil).newGroup(g, err) }

func (s *session) newGroup(g mpi.Group, err error) (handle, error) {
	switch {
	case err != nil:
		return groupNull, err
	case g.Size() == 0:
		return groupEmpty, nil
	}
	return groups.add(&group{g, s}), nil
}

func similarity(s mpi.Similarity) int {
	return map[mpi.Similarity]int{mpi.Ident: constant.Ident, mpi.Congruent: constant.Congruent, mpi.Similar: constant.Similar, mpi.Unequal: constant.Unequal}[s]
}

func mpiGroupSize(g *group) (int, error)                 { return g.Size(), nil }
func mpiGroupRank(g *group) (int, error)                 { return g.Rank(), nil }
func mpiGroupIncl(g *group, ranks []int) (handle, error) { return g.session.newGroup(g.Incl(ranks...)) }
func mpiGroupExcl(g *group, ranks []int) (handle, error) { return g.session.newGroup(g.Excl(ranks...)) }
func mpiGroupUnion(a, b *group) (handle, error)          { return a.session.newGroup(a.Union(b.Group), nil) }
func mpiGroupIntersection(a, b *group) (handle, error) {
	return a.session.newGroup(a.Intersection(b.Group), nil)
}
func mpiGroupDifference(a, b *group) (handle, error) {
	return a.session.newGroup(a.Difference(b.Group), nil)
}
func mpiGroupCompare(a, b *group) (int, error) { return similarity(a.Compare(b.Group)), nil }
func mpiGroupFree(slot *handle) error          { return groups.free(slot) }

func mpiGroupRangeIncl(g *group, n int, ranges array) (handle, error) {
	return g.session.newGroup(byRanges(g, n, ranges, g.Incl))
}

func mpiGroupRangeExcl(g *group, n int, ranges array) (handle, error) {
	return g.session.newGroup(byRanges(g, n, ranges, g.Excl))
}

// byRanges spells out n triples of first, last and stride.
func byRanges(g *group, n int, ranges array, pick func(...int) (mpi.Group, error)) (mpi.Group, error) {
	if ranges.check(n) != nil {
		return mpi.Group{}, errorf(classArg, "there are no %d ranges", n)
	}
	var ranks []int
	for i := range n {
		first, last, stride := ranges.get(3*i), ranges.get(3*i+1), ranges.get(3*i+2)
		if stride == 0 || (last-first)*stride < 0 {
			return mpi.Group{}, errorf(classArg, "steps of %d do not lead from %d to %d", stride, first, last)
		}
		// More ranks than the group has are an error, which pick explains.
		for step := 0; step <= (last-first)/stride && len(ranks) <= g.Size(); step++ {
			ranks = append(ranks, first+step*stride)
		}
	}
	picked, err := pick(ranks...)
	if err != nil {
		return picked, errorf(classArg, "%v", err)
	}
	return picked, nil
}

func mpiGroupTranslateRanks(from *group, ranks []int, to *group, out array) error {
	for i, rank := range ranks {
		ranks[i] = rankFromC(rank)
	}
	translated, err := from.Translate(to.Group, ranks...)
	if err != nil {
		return err
	}
	for i, rank := range translated {
		translated[i] = rankToC(rank)
	}
	return out.write(translated...)
}
