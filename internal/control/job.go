package control

import (
	"fmt"

	"github.com/gompirun/gompi/internal/wire"
)

// Job describes a job to its ranks. It is complete once all required facets have met.
type Job struct {
	Name string `json:"name,omitempty"`
	// Facets is in job-file order, so wire.Addr.Facet indexes it. The first is never optional.
	Facets []Facet `json:"facets"`
	// Ports maps each named port to its required facets, in order. "all" is implied.
	Ports map[string][]int `json:"ports,omitempty"`
	// OneWorld makes the world communicator span all required facets.
	OneWorld bool `json:"one_world,omitempty"`
	// World, if set, reorders that world: its rank r is number World[r] when ranks are counted facet by facet.
	World []int `json:"world,omitempty"`
}

// Facet describes one incarnation of a facet.
type Facet struct {
	Index       int    `json:"index"`
	Incarnation int    `json:"incarnation,omitempty"`
	Name        string `json:"name"`
	Optional    bool   `json:"optional,omitempty"`
	// Hosts names the host of each rank. It is empty for an optional facet other
	// than the reader's own: FacetJoined describes those.
	Hosts Hosts `json:"hosts,omitempty"`
}

// Addr returns the address of one of the facet's ranks.
func (f Facet) Addr(rank int) wire.Addr {
	return wire.Addr{Facet: uint16(f.Index), Incarnation: uint16(f.Incarnation), Rank: uint32(rank)}
}

// Describe names a rank for an error message.
func (f Facet) Describe(rank int) string {
	if rank < 0 || rank >= len(f.Hosts) {
		return fmt.Sprintf("rank %d of facet %s", rank, f.Name)
	}
	if f.Name == "" {
		return fmt.Sprintf("rank %d on %s", rank, f.Hosts[rank])
	}
	return fmt.Sprintf("rank %d of facet %s on %s", rank, f.Name, f.Hosts[rank])
}
