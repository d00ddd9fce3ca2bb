package comm

import (
	"slices"

	"github.com/gompirun/gompi/internal/mpierr"
	"github.com/gompirun/gompi/internal/wire"
)

// Similarity is the result of comparing two groups or communicators. Greater is less alike.
type Similarity int

// The degrees of Similarity.
const (
	Ident Similarity = iota
	Congruent
	Similar
	Unequal
)

func (r *roster) compare(other *roster) Similarity {
	switch {
	case r.equal(other):
		return Ident
	case r.size() == other.size() && r.filter(other.contains).size() == r.size():
		return Similar
	}
	return Unequal
}

// Group is a list of ranks as one rank sees it. The zero Group is empty.
type Group struct {
	members *roster
	rt      *Runtime
}

func (g Group) roster() *roster {
	if g.members == nil {
		return emptyRoster
	}
	return g.members
}

// Size returns the number of members.
func (g Group) Size() int { return g.roster().size() }

// Rank returns the caller's position, or Undefined.
func (g Group) Rank() int {
	if g.rt == nil {
		return Undefined
	}
	return g.roster().rankOf(g.rt.self)
}

// Places says where each member runs.
func (g Group) Places() []Place {
	places := make([]Place, g.Size())
	for i, a := range g.roster().all() {
		places[i] = g.rt.placeOf(a)
	}
	return places
}

// sortedRanks returns a sorted copy of ranks, which must be distinct members.
func (g Group) sortedRanks(call string, ranks []int) ([]int, error) {
	sorted := slices.Sorted(slices.Values(ranks))
	for i, rank := range sorted {
		if rank < 0 || rank >= g.Size() {
			return nil, mpierr.In(badRank(mpierr.Rank, rank, g.Size()), call, "")
		}
		if i > 0 && rank == sorted[i-1] {
			return nil, mpierr.In(mpierr.New(mpierr.Rank, "%d is listed twice", rank), call, "")
		}
	}
	return sorted, nil
}

// Incl returns the given members, in the given order.
func (g Group) Incl(ranks []int) (Group, error) {
	if _, err := g.sortedRanks("Incl", ranks); err != nil {
		return Group{}, err
	}
	return Group{g.roster().pick(ranks), g.rt}, nil
}

// Excl returns all but the given members.
func (g Group) Excl(ranks []int) (Group, error) {
	excluded, err := g.sortedRanks("Excl", ranks)
	if err != nil {
		return Group{}, err
	}
	return Group{g.roster().without(excluded, 0), g.rt}, nil
}

// Union returns g, followed by the members of other that g lacks.
func (g Group) Union(other Group) Group {
	if g.Size() == 0 {
		return other
	}
	return Group{join(g.members, other.Difference(g).roster()), g.rt}
}

// Intersection returns the members of g that other has too.
func (g Group) Intersection(other Group) Group {
	return Group{g.roster().filter(other.roster().contains), g.rt}
}

// Difference returns the members of g that other lacks.
func (g Group) Difference(other Group) Group {
	return Group{g.roster().filter(func(a wire.Addr) bool { return !other.roster().contains(a) }), g.rt}
}

// Translate returns the positions in other of the given members of g.
func (g Group) Translate(other Group, ranks []int) ([]int, error) {
	translated := make([]int, len(ranks))
	for i, rank := range ranks {
		switch {
		case rank == ProcNull:
			translated[i] = ProcNull
		case rank < 0 || rank >= g.Size():
			return nil, mpierr.In(badRank(mpierr.Rank, rank, g.Size()), "Translate", "")
		default:
			translated[i] = other.roster().rankOf(g.members.addr(rank))
		}
	}
	return translated, nil
}

// Compare returns Ident, Similar or Unequal.
func (g Group) Compare(other Group) Similarity { return g.roster().compare(other.roster()) }
