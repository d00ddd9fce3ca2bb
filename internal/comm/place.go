package comm

import (
	"sync"

	"github.com/gompirun/gompi/internal/control"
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
	addrs := make([]wire.Addr, len(f.Hosts))
	for rank := range addrs {
		addrs[rank] = f.Addr(rank)
	}
	return &facet{Facet: f, ranks: &roster{addrs: addrs}, localRanks: sync.OnceValue(func() []int {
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

// sitesOf returns the site of each of r's ranks, or nil if they share one host.
func (rt *Runtime) sitesOf(r *roster) []site {
	r.sitesOnce.Do(func() {
		type hostKey struct {
			facet *facet
			name  string
		}
		sites := make([]site, r.size())
		known := map[hostKey]site{}
		firstOfFacet := map[*facet]int32{}
		var previous hostKey
		for i, a := range r.addrs {
			f := rt.facetOf(a)
			key := hostKey{f, f.Hosts[a.Rank]}
			if key == previous {
				sites[i] = sites[i-1]
				continue
			}
			if _, ok := firstOfFacet[f]; !ok {
				firstOfFacet[f] = int32(i)
			}
			if _, ok := known[key]; !ok {
				known[key] = site{facet: firstOfFacet[f], host: int32(i)}
			}
			sites[i], previous = known[key], key
		}
		if len(known) > 1 {
			r.sites = sites
		}
	})
	return r.sites
}
