package comm

import (
	"slices"
	"sync"

	"github.com/gompirun/gompi/internal/mpierr"
	"github.com/gompirun/gompi/internal/wire"
)

// roster is an immutable list of ranks. Goroutine ranks share those of their world and ports.
type roster struct {
	addrs []wire.Addr

	indexOnce sync.Once
	index     map[wire.Addr]int32

	sitesOnce sync.Once
	sites     []site // nil if all share a host
}

// site identifies a rank's facet and host by the first rank of the roster that shares each.
type site struct{ facet, host int32 }

var emptyRoster = &roster{}

func (r *roster) size() int { return len(r.addrs) }

// rankOf returns a's position, or Undefined.
func (r *roster) rankOf(a wire.Addr) int {
	if i := int(a.Rank); i < len(r.addrs) && r.addrs[i] == a {
		return i
	}
	const worthAMap = 32
	if len(r.addrs) < worthAMap {
		if i := slices.Index(r.addrs, a); i >= 0 {
			return i
		}
		return Undefined
	}
	r.indexOnce.Do(func() {
		r.index = make(map[wire.Addr]int32, len(r.addrs))
		for i, addr := range r.addrs {
			r.index[addr] = int32(i)
		}
	})
	if i, ok := r.index[a]; ok {
		return int(i)
	}
	return Undefined
}

func (r *roster) contains(a wire.Addr) bool { return r.rankOf(a) != Undefined }

func (r *roster) filter(keep func(wire.Addr) bool) *roster {
	return &roster{addrs: slices.DeleteFunc(slices.Clone(r.addrs), func(a wire.Addr) bool { return !keep(a) })}
}

func join(a, b *roster) *roster { return &roster{addrs: slices.Concat(a.addrs, b.addrs)} }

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
	case r == other || slices.Equal(r.addrs, other.addrs):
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
	for i, a := range g.roster().addrs {
		places[i] = g.rt.placeOf(a)
	}
	return places
}

// chosen marks ranks, which must be distinct members.
func (g Group) chosen(call string, ranks []int) ([]bool, error) {
	marks := make([]bool, g.Size())
	for _, rank := range ranks {
		if rank < 0 || rank >= len(marks) {
			return nil, mpierr.In(badRank(mpierr.Rank, rank, len(marks)), call, "")
		}
		if marks[rank] {
			return nil, mpierr.In(mpierr.New(mpierr.Rank, "%d is listed twice", rank), call, "")
		}
		marks[rank] = true
	}
	return marks, nil
}

// Incl returns the given members, in the given order.
func (g Group) Incl(ranks []int) (Group, error) {
	if _, err := g.chosen("Incl", ranks); err != nil {
		return Group{}, err
	}
	addrs := make([]wire.Addr, len(ranks))
	for i, rank := range ranks {
		addrs[i] = g.members.addrs[rank]
	}
	return Group{&roster{addrs: addrs}, g.rt}, nil
}

// Excl returns all but the given members.
func (g Group) Excl(ranks []int) (Group, error) {
	excluded, err := g.chosen("Excl", ranks)
	if err != nil {
		return Group{}, err
	}
	return Group{g.roster().filter(func(a wire.Addr) bool { return !excluded[g.members.rankOf(a)] }), g.rt}, nil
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
			translated[i] = other.roster().rankOf(g.members.addrs[rank])
		}
	}
	return translated, nil
}

// Compare returns Ident, Similar or Unequal.
func (g Group) Compare(other Group) Similarity { return g.roster().compare(other.roster()) }
