package engine

import (
	"maps"
	"slices"

	"github.com/gompirun/gompi/internal/control"
	"github.com/gompirun/gompi/internal/wire"
)

// directory knows the job's facets, and the ranks that this one has dealt with.
type directory struct {
	byAddr map[wire.Addr]*Peer
	facets map[wire.Addr]control.Facet // by the address of rank 0
	// spawned holds the ranks that have been added to facets, by the address of the first, until they leave.
	spawned map[wire.Addr]control.Facet
	left    []rankRange
	count   int // of the job's facets
	// busy holds every peer with an unfinished transfer, and perhaps others. Failures
	// and Finalize look only at these, so that their cost does not grow with the job.
	busy []*Peer
}

func newDirectory(facets []control.Facet) directory {
	d := directory{byAddr: map[wire.Addr]*Peer{}, facets: map[wire.Addr]control.Facet{}, count: len(facets)}
	d.spawned = map[wire.Addr]control.Facet{}
	for _, facet := range facets {
		d.addFacet(facet)
	}
	return d
}

func (d *directory) addFacet(facet control.Facet) {
	if facet.First > 0 {
		d.spawned[facet.Addr(0)] = facet
	} else {
		d.facets[facet.Addr(0)] = facet
	}
}

func (d *directory) facetOf(a wire.Addr) (control.Facet, bool) {
	facet, ok := d.facets[a.FacetOf()]
	if facet.Has(a) {
		return facet, true
	}
	for _, spawned := range d.spawned {
		if spawned.Has(a) {
			return spawned, true
		}
	}
	if !ok { // an optional facet's first message can overtake the news that it joined
		facet, ok = d.facets[wire.Addr{Facet: a.Facet}]
	}
	return facet, ok
}

func (d *directory) describe(a wire.Addr) string {
	if facet, ok := d.facetOf(a); ok {
		return facet.Describe(int(a.Rank) - facet.First)
	}
	return a.String()
}

// rankRange is ranks of one facet.
type rankRange struct {
	first wire.Addr
	count uint32
}

func (d *directory) noteLeft(ranks control.Facet) {
	first, count := ranks.Addr(0), uint32(len(ranks.Hosts))
	delete(d.spawned, first)
	for i, r := range slices.Backward(d.left) {
		if r.first.SameFacet(first) && r.first.Rank+r.count == first.Rank {
			d.left[i].count += count
			return
		}
	}
	d.left = append(d.left, rankRange{first, count})
}

func (d *directory) hasLeft(a wire.Addr) bool {
	return slices.ContainsFunc(d.left, func(r rankRange) bool { return r.first.SameFacet(a) && a.Rank-r.first.Rank < r.count })
}

// ranksOf lists the known ranks of the facet whose rank 0 is first.
func (d *directory) ranksOf(first wire.Addr) (ranks []wire.Addr) {
	for _, facet := range append(slices.Collect(maps.Values(d.spawned)), d.facets[first]) {
		for rank := 0; facet.Addr(0).SameFacet(first) && rank < len(facet.Hosts); rank++ {
			ranks = append(ranks, facet.Addr(rank))
		}
	}
	return ranks
}

// rivals estimates how many ranks like self may send to one peer.
func (d *directory) rivals(self wire.Addr, far bool) int {
	facet, _ := d.facetOf(self)
	if far {
		return len(facet.Hosts) * (d.count - 1)
	}
	return len(facet.Hosts)
}

func (d *directory) markBusy(p *Peer) {
	if !p.listedBusy {
		p.listedBusy = true
		d.busy = append(d.busy, p)
	}
}

// findBusy returns a busy peer that holds, or nil. It forgets the others that it meets.
func (d *directory) findBusy(holds func(*Peer) bool) *Peer {
	for last := len(d.busy) - 1; last >= 0; last-- {
		p := d.busy[last]
		if holds(p) {
			return p
		}
		p.listedBusy, d.busy = false, d.busy[:last]
	}
	return nil
}

// transfers appends the unfinished transfers of all peers.
func (d *directory) transfers(all []*request) []*request {
	kept := d.busy[:0]
	for _, p := range d.busy {
		all = p.transfers(all)
		if p.listedBusy = p.holdsUpDeparture(); p.listedBusy {
			kept = append(kept, p)
		}
	}
	d.busy = kept
	return all
}
