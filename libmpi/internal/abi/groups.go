package abi

import "github.com/gompirun/gompi/mpi"

const groupEmpty handle = 0x48000000

var groups = registry[mpi.Group]{noun: "group", class: classGroup, kind: kindGroup}

func init() { groups.predefine(groupEmpty, new(mpi.Group)) }

func newGroup(g mpi.Group, err error) (handle, error) {
	switch {
	case err != nil:
		return groupNull, err
	case g.Size() == 0:
		return groupEmpty, nil
	}
	return groups.add(&g), nil
}

func similarity(s mpi.Similarity) int {
	return map[mpi.Similarity]int{mpi.Ident: constant.Ident, mpi.Congruent: constant.Congruent, mpi.Similar: constant.Similar, mpi.Unequal: constant.Unequal}[s]
}

func mpiGroupSize(g *mpi.Group) (int, error)                 { return g.Size(), nil }
func mpiGroupRank(g *mpi.Group) (int, error)                 { return g.Rank(), nil }
func mpiGroupIncl(g *mpi.Group, ranks []int) (handle, error) { return newGroup(g.Incl(ranks...)) }
func mpiGroupExcl(g *mpi.Group, ranks []int) (handle, error) { return newGroup(g.Excl(ranks...)) }
func mpiGroupUnion(a, b *mpi.Group) (handle, error)          { return newGroup(a.Union(*b), nil) }
func mpiGroupIntersection(a, b *mpi.Group) (handle, error)   { return newGroup(a.Intersection(*b), nil) }
func mpiGroupDifference(a, b *mpi.Group) (handle, error)     { return newGroup(a.Difference(*b), nil) }
func mpiGroupCompare(a, b *mpi.Group) (int, error)           { return similarity(a.Compare(*b)), nil }
func mpiGroupFree(slot *handle) error                        { return groups.free(slot) }

func mpiGroupRangeIncl(g *mpi.Group, n int, ranges array) (handle, error) {
	return newGroup(byRanges(g, n, ranges, g.Incl))
}

func mpiGroupRangeExcl(g *mpi.Group, n int, ranges array) (handle, error) {
	return newGroup(byRanges(g, n, ranges, g.Excl))
}

// byRanges spells out n triples of first, last and stride.
func byRanges(g *mpi.Group, n int, ranges array, pick func(...int) (mpi.Group, error)) (mpi.Group, error) {
	if err := ranges.check(n); err != nil {
		return mpi.Group{}, err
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
	return pick(ranks...)
}

func mpiGroupTranslateRanks(from *mpi.Group, ranks []int, to *mpi.Group, out array) error {
	for i, rank := range ranks {
		ranks[i] = rankFromC(rank)
	}
	translated, err := from.Translate(*to, ranks...)
	if err != nil {
		return err
	}
	for i, rank := range translated {
		translated[i] = rankToC(rank)
	}
	return out.write(translated...)
}
