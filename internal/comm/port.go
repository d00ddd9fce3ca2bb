package comm

import (
	"cmp"
	"slices"

	"github.com/gompirun/gompi/internal/mpierr"
)

type portLayout struct {
	context uint32
	facets  []int // indexes into the job's facets
	starts  []int // the first rank of each facet, then the size
	ranks   *roster
}

func (l *Layout) newPort(context uint32, facets []int) *portLayout {
	p := &portLayout{context: context, facets: facets, starts: []int{0}, ranks: new(roster)}
	for _, f := range facets {
		p.ranks.addRange(l.facets[f].ranks, 0, l.facets[f].ranks.size())
		p.starts = append(p.starts, p.ranks.size())
	}
	return p
}

// A port numbers its facets from 0, in its own order. Any other communicator has no facets.

var noFacets = &portLayout{}

func (s *shared) facets() *portLayout { return cmp.Or(s.port, noFacets) }

// Facet returns a port's number for the caller's facet, or -1.
func (c *Comm) Facet() int { return slices.Index(c.facets().facets, int(c.rt.self.Facet)) }

// FacetCount returns the number of a port's facets.
func (c *Comm) FacetCount() int { return len(c.facets().facets) }

// FacetSize returns the number of ranks in a facet, or 0 if there is no such facet.
func (c *Comm) FacetSize(facet int) int {
	if facet < 0 || facet >= c.FacetCount() {
		return 0
	}
	return c.port.starts[facet+1] - c.port.starts[facet]
}

// At returns a port's number for a rank of a facet, or Undefined.
func (c *Comm) At(facet, rank int) int {
	if rank < 0 || rank >= c.FacetSize(facet) {
		return Undefined
	}
	return c.port.starts[facet] + rank
}

// Intercomm joins the caller's facet to another of the port.
func (c *Comm) Intercomm(other int) (*Comm, error) {
	const call = "Intercomm"
	own := c.Facet()
	if c.FacetSize(other) == 0 || other == own {
		return nil, c.fail(call, mpierr.New(mpierr.Arg, "%d is not another of the %d facets; this one is %d", other, c.FacetCount(), own))
	}
	low, high := min(own, other), max(own, other)
	ranksOf := func(facet int) *roster { return c.rt.layout.facets[c.port.facets[facet]].ranks }
	return c.meeting(call, forFacets, low*c.FacetCount()+high).create(ranksOf(low), ranksOf(high))
}
