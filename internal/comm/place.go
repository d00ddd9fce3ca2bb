package comm

import (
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

// facet is one incarnation of a facet whose ranks are known.
type facet struct {
	control.Facet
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
	if f := rt.layout.facets[a.Facet]; !f.Optional {
		return f
	}
	rt.mu.Lock()
	defer rt.mu.Unlock()
	a.Rank = 0
	return rt.optional[a]
}

// learn records an incarnation of an optional facet.
func (rt *Runtime) learn(f control.Facet) *facet {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	if rt.optional == nil {
		rt.optional = map[wire.Addr]*facet{}
	}
	if rt.optional[f.Addr(0)] == nil {
		rt.optional[f.Addr(0)] = newFacet(f)
	}
	return rt.optional[f.Addr(0)]
}

func (rt *Runtime) placeOf(a wire.Addr) Place {
	f := rt.facetOf(a)
	return Place{
		Facet: int(a.Facet), FacetName: f.Name, Optional: f.Optional,
		Rank: int(a.Rank), Host: f.Hosts[a.Rank], LocalRank: f.localRanks()[a.Rank],
	}
}

// Place says where this rank runs.
func (rt *Runtime) Place() Place { return rt.placeOf(rt.self) }

// slots numbers the facet and the host of each of r's ranks.
// Numbers go by first appearance, and no two hosts share one.
func (rt *Runtime) slots(r *roster) []placement.Slot {
	type host struct {
		facet *facet
		name  string
	}
	slots := make([]placement.Slot, r.size())
	facets, hosts := map[*facet]int{}, map[host]int{}
	var previous host
	for i, a := range r.all() {
		f := rt.facetOf(a)
		h := host{f, f.Hosts[a.Rank]}
		if h == previous {
			slots[i] = slots[i-1]
			continue
		}
		slots[i], previous = placement.Slot{Facet: numberOf(facets, f), Host: numberOf(hosts, h)}, h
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
