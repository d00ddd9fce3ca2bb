package comm

import (
	"math/rand/v2"

	"github.com/gompirun/gompi/internal/control"
	"github.com/gompirun/gompi/internal/wire"
)

// An introduction presents one group of a new intercommunicator to the other, which may belong to another job.
type introduction struct {
	Runs   []introducedRun // by public addresses
	Facets []jobFacet      // of its members
	Key    uint64          // half the key of the meeting of both groups
}

type introducedRun struct {
	First         wire.Addr
	Count, Stride int
}

// jobFacet is a facet, or the ranks of a Spawn, as its own job describes it.
type jobFacet struct {
	Job   uint64
	Facet control.Facet
}

func (rt *Runtime) public(a wire.Addr) wire.Addr { return a.Public(rt.rank.Job.ID) }

// local returns this rank's name for a rank of some job.
func (rt *Runtime) local(job uint64, a wire.Addr) wire.Addr {
	if job == rt.rank.Job.ID {
		return a
	}
	return a.Public(job)
}

// facetsOf lists the facets of some rosters' ranks, once each.
func (rt *Runtime) facetsOf(rosters ...*roster) (facets []*facet) {
	listed := map[*facet]bool{}
	for _, r := range rosters {
		var f *facet
		for _, a := range r.all() {
			if f != nil && f.Has(a) {
				continue
			}
			if f = rt.facetOf(a); !listed[f] {
				facets, listed[f] = append(facets, f), true
			}
		}
	}
	return facets
}

func (rt *Runtime) introduce(group *roster) introduction {
	intro := introduction{Key: rand.Uint64()}
	for _, r := range group.runs {
		intro.Runs = append(intro.Runs, introducedRun{rt.public(r.first), r.count, r.stride})
	}
	for _, f := range rt.facetsOf(group) {
		intro.Facets = append(intro.Facets, rt.originOf(f))
	}
	return intro
}

func (rt *Runtime) originOf(f *facet) jobFacet {
	if f.origin != nil {
		return *f.origin
	}
	return jobFacet{rt.rank.Job.ID, f.Facet}
}

// learnGroup returns the group that an introduction presents.
func (rt *Runtime) learnGroup(intro introduction) *roster {
	names := map[wire.Addr]wire.Addr{} // of facets: this rank's by the public one
	for _, origin := range intro.Facets {
		first := origin.Facet.Addr(0).FacetOf()
		name := rt.local(origin.Job, first)
		names[first.Public(origin.Job)] = name
		described := origin.Facet
		described.Index, described.Incarnation = int(name.Facet), int(name.Incarnation)
		if name.Foreign() {
			rt.learn(described, &origin)
		} else if described.Optional || described.First > 0 {
			rt.learn(described, nil)
		}
	}
	group := new(roster)
	for _, r := range intro.Runs {
		first := names[r.First.FacetOf()]
		first.Rank = r.First.Rank
		group.addRun(first, r.Count, r.Stride)
	}
	return group
}

// spansLaunches reports whether some of the ranks were not started together with the others, and so need their contacts.
// Every one of them gets the same answer.
func (rt *Runtime) spansLaunches(rosters ...*roster) bool {
	facets := rt.facetsOf(rosters...)
	for _, f := range facets {
		if len(facets) > 1 && (f.First > 0 || rt.originOf(f).Job != rt.originOf(facets[0]).Job) {
			return true
		}
	}
	return false
}
