package control

import (
	"fmt"

	"github.com/gompirun/gompi/internal/wire"
)

// Job describes a job to its ranks. It is complete once all required facets have met.
type Job struct {
	Name string `json:"name,omitempty"`
	// ID is random. It tells this job's ranks from those of another that connects to it.
	ID uint64 `json:"id,omitempty"`
	// Facets is in job-file order, so wire.Addr.Facet indexes it. The first is never optional.
	Facets []Facet `json:"facets"`
	// Ports maps each named port to its required facets, in order. "all" is implied.
	Ports map[string][]int `json:"ports,omitempty"`
	// OneWorld makes the world communicator span all required facets.
	OneWorld bool `json:"one_world,omitempty"`
	// World, if set, reorders that world: its rank r is number World[r] when ranks are counted facet by facet.
	World []int `json:"world,omitempty"`
}

// Facet describes the ranks that one incarnation of a facet began with, or those that one Spawn has added to it.
type Facet struct {
	Index       int    `json:"index"`
	Incarnation int    `json:"incarnation,omitempty"`
	Name        string `json:"name"`
	Optional    bool   `json:"optional,omitempty"`
	// Hosts names the host of each rank. It is empty for an optional facet other
	// than the reader's own: FacetJoined describes those.
	Hosts Hosts `json:"hosts,omitempty"`
	// First is the facet's number for the first of these ranks. It is 0 unless they were spawned.
	First int `json:"first,omitempty"`
}

// Addr returns the address of one of the ranks, which are counted from 0.
func (f Facet) Addr(rank int) wire.Addr {
	return wire.Addr{Facet: uint16(f.Index), Incarnation: uint16(f.Incarnation), Rank: uint32(f.First + rank)}
}

// Has reports whether a is one of the ranks.
func (f Facet) Has(a wire.Addr) bool {
	return a.SameFacet(f.Addr(0)) && uint(int(a.Rank)-f.First) < uint(len(f.Hosts))
}

// Describe names a rank for an error message.
func (f Facet) Describe(rank int) string {
	name := fmt.Sprint("rank ", f.First+rank)
	if f.First > 0 || len(f.Hosts) > 0 && rank >= len(f.Hosts) {
		name = "spawned " + name
	}
	if f.Name != "" {
		name += " of facet " + f.Name
	}
	if f.Addr(0).Foreign() {
		name += " of another job"
	}
	if rank >= 0 && rank < len(f.Hosts) {
		name += " on " + f.Hosts[rank]
	}
	return name
}
