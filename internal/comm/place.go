package comm

import (
	"slices"
	"sync"

	"github.com/gompirun/gompi/internal/algorithm"
	"github.com/gompirun/gompi/internal/control"
	"github.com/gompirun/gompi/internal/placement"
	"github.com/gompirun/gompi/internal/wire"
)

// Place says where a rank runs. Package mpi describes the fields.
type Place struct {
	Facet     int
	FacetName string
	Optional  bool
	Rank      int
	Host      string
	LocalRank int
}

// facet is ranks that were started together: one incarnation of a facet, or those that a Spawn added to it.
type facet struct {
	control.Facet
	origin     *jobFacet // nil unless it belongs to another job
	ranks      *roster
	localRanks func() []int
}

func newFacet(f control.Facet) *facet {
	ranks := new(roster)
	ranks.addRun(f.Addr(0), len(f.Hosts), 1)
	return &facet{Facet: f, ranks: ranks, localRanks: sync.OnceValue(func() []int {
		local, seen := make([]int, len(f.Hosts)), map[string]int{}
		for rank, host := range f.Hosts {
			local[rank] = seen[host]
			seen[host]++
		}
		return local
	})}
}

// facetOf returns the facet of a member of any of this rank's groups.
func (rt *Runtime) facetOf(a wire.Addr) *facet {
	if !a.Foreign() {
		if f := rt.layout.facets[a.Facet]; !f.Optional && f.Has(a) {
			return f
		}
	}
	rt.mu.Lock()
	defer rt.mu.Unlock()
	return rt.findLearned(a)
}

func (rt *Runtime) findLearned(a wire.Addr) *facet {
	for _, f := range slices.Backward(rt.learned[a.FacetOf()]) {
		if f.Has(a) {
			return f
		}
	}
	return nil
}

// learn records ranks that the job did not begin with.
func (rt *Runtime) learn(described control.Facet, origin *jobFacet) *facet {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	f, first := rt.findLearned(described.Addr(0)), described.Addr(0).FacetOf()
	if f == nil {
		f = newFacet(described)
		f.origin, rt.learned[first] = origin, append(rt.learned[first], f)
		rt.rank.Engine.AddFacet(described)
	}
	return f
}

func (rt *Runtime) placeOf(a wire.Addr) Place {
	f := rt.facetOf(a)
	i := int(a.Rank) - f.First
	place := Place{
		Facet: int(a.Facet), FacetName: f.Name, Optional: f.Optional,
		Rank: int(a.Rank), Host: f.Hosts[i], LocalRank: f.localRanks()[i],
	}
	if a.Foreign() {
		place.Facet = -1
	}
	return place
}

// Place says where this rank runs.
func (rt *Runtime) Place() Place { return rt.placeOf(rt.self) }

// slots numbers the facet and the host of each of r's ranks.
// Numbers go by first appearance, and no two hosts share one. Ranks that were not
// started together share no memory, and so count as on different hosts.
func (rt *Runtime) slots(r *roster) []placement.Slot {
	type host struct {
		facet *facet
		name  string
	}
	slots := make([]placement.Slot, r.size())
	facets, hosts := map[wire.Addr]int{}, map[host]int{}
	var previous host
	for i, a := range r.all() {
		f := rt.facetOf(a)
		h := host{f, f.Hosts[int(a.Rank)-f.First]}
		if h == previous {
			slots[i] = slots[i-1]
			continue
		}
		slots[i], previous = placement.Slot{Facet: numberOf(facets, a.FacetOf()), Host: numberOf(hosts, h)}, h
	}
	return slots
}

func numberOf[K comparable](numbers map[K]int, key K) int {
	if _, ok := numbers[key]; !ok {
		numbers[key] = len(numbers)
	}
	return numbers[key]
}

// layoutOf returns which of r's ranks are close to each other.
func (rt *Runtime) layoutOf(r *roster) *algorithm.Layout {
	r.layoutOnce.Do(func() {
		slots := rt.slots(r)
		r.layout = algorithm.NewLayout(r.size(), func(rank int) (facet, host int) { return slots[rank].Facet, slots[rank].Host })
	})
	return r.layout
}
