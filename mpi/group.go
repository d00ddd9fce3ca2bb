package mpi

import "github.com/gompirun/gompi/internal/comm"

// Group is an immutable list of ranks. Its methods involve no other rank. The zero Group is empty.
type Group comm.Group

func (g Group) core() comm.Group { return comm.Group(g) }

// Similarity is the result of comparing two groups or two communicators.
type Similarity int

// The degrees of Similarity.
const (
	Ident     = Similarity(comm.Ident)     // the same ranks in the same order; of communicators, one and the same
	Congruent = Similarity(comm.Congruent) // two communicators with identical groups
	Similar   = Similarity(comm.Similar)   // the same ranks in another order
	Unequal   = Similarity(comm.Unequal)   // anything else
)

// Size returns the number of members.
func (g Group) Size() int { return g.core().Size() }

// Rank returns the caller's number in g, or Undefined.
func (g Group) Rank() int { return g.core().Rank() }

// Incl returns the given members of g, in the given order.
func (g Group) Incl(ranks ...int) (Group, error) {
	included, err := g.core().Incl(ranks)
	return Group(included), err
}

// Excl returns g without the given members.
func (g Group) Excl(ranks ...int) (Group, error) {
	rest, err := g.core().Excl(ranks)
	return Group(rest), err
}

// Union returns g, followed by the members of other that g lacks.
func (g Group) Union(other Group) Group { return Group(g.core().Union(other.core())) }

// Intersection returns the members of g that other has too, in g's order.
func (g Group) Intersection(other Group) Group { return Group(g.core().Intersection(other.core())) }

// Difference returns the members of g that other lacks.
func (g Group) Difference(other Group) Group { return Group(g.core().Difference(other.core())) }

// Translate returns the numbers in other of the given members of g: Undefined for those that other lacks.
func (g Group) Translate(other Group, ranks ...int) ([]int, error) {
	return g.core().Translate(other.core(), ranks)
}

// Compare returns Ident, Similar or Unequal.
func (g Group) Compare(other Group) Similarity { return Similarity(g.core().Compare(other.core())) }

// Place says where a rank runs. Later releases may add fields.
type Place struct {
	Facet     int    // its facet's position in the job, from 0, or -1 if it is of another job
	FacetName string // empty in a job without facets
	Optional  bool   // its facet may join late, leave and come back
	Rank      int    // its number within the facet
	Host      string // two facets may each have a host of this name
	LocalRank int    // its number among the facet's ranks on that host
}

// Places says where each member of g runs.
func (g Group) Places() []Place {
	places := make([]Place, g.Size())
	for i, place := range g.core().Places() {
		places[i] = Place(place)
	}
	return places
}
