package pool

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/gompirun/gompi/mpi/tasks/internal/store"
)

// widespread is the number of copies past which a blob draws calls to no rank in particular.
const widespread = 8

// drawn returns the blobs that a call should run beside. Those of Put and NewFile are meant to spread.
func (c *call) drawn() (blobs []store.Blob) {
	if c.Spec.Need.Prefer != (Where{}) {
		return nil
	}
	for _, input := range c.inputs() {
		if !input.Shared {
			blobs = append(blobs, input.Blobs...)
		}
	}
	return blobs
}

// richest returns the rank with the most bytes of blobs, within the facet that has the most.
func richest(blobs []store.Blob, holders func(store.Blob) iter.Seq[owner]) (best owner, found bool) {
	ofRank, ofFacet := map[owner]int64{}, map[int32]int64{}
	for _, b := range blobs {
		counted := map[int32]bool{}
		for holder := range holders(b) {
			if ofRank[holder] += b.Size; !counted[holder.Term] {
				ofFacet[holder.Term] += b.Size
				counted[holder.Term] = true
			}
		}
	}
	if len(ofRank) == 0 {
		return best, false
	}
	// Ties go away from the root and the schedulers, which have copies of what only passed through them.
	best = slices.MaxFunc(slices.Collect(maps.Keys(ofRank)), func(a, b owner) int {
		return cmp.Or(cmp.Compare(ofFacet[a.Term], ofFacet[b.Term]), cmp.Compare(a.Term, b.Term),
			cmp.Compare(ofRank[a], ofRank[b]), cmp.Compare(a.Rank, b.Rank))
	})
	return best, ofFacet[best.Term] >= largeValue
}

func (c *call) preferring(facet string, rank int32) *call {
	changed, s := *c, *c.Spec
	s.Need.Prefer, changed.Spec = Where{Facet: facet, Rank: int(rank), ByRank: true}, &s
	return &changed
}

// place makes a call prefer the rank that has its inputs.
func (r *root) place(c *call) *call {
	blobs := c.drawn()
	if len(blobs) == 0 {
		return c
	}
	best, found := richest(blobs, func(b store.Blob) iter.Seq[owner] {
		return func(yield func(owner) bool) {
			if l := r.catalog.blobs[b]; l != nil && len(l.copies) <= widespread {
				for holder := range l.copies {
					if r.lives(holder) && !yield(holder) {
						return
					}
				}
			}
		}
	})
	if !found {
		return c
	}
	return c.preferring(r.terms[best.Term].name, best.Rank)
}

// place is the same within a facet. It reports false if most of the inputs are in others.
func (s *scheduler) place(c *call) (placed *call, here bool) {
	blobs := c.drawn()
	if len(blobs) == 0 {
		return c, true
	}
	var near, far int64
	for _, b := range blobs {
		if len(s.copies[b]) > 0 {
			near += b.Size
		} else {
			far += b.Size
		}
	}
	if far > max(near, largeValue) {
		return c, false
	}
	best, found := richest(blobs, func(b store.Blob) iter.Seq[owner] {
		return func(yield func(owner) bool) {
			for rank := range s.copies[b] {
				if len(s.copies[b]) > widespread || !yield(owner{Rank: rank}) {
					return
				}
			}
		}
	})
	if !found {
		return c, true
	}
	return c.preferring(s.node.self.Place.FacetName, best.Rank), true
}

// holders returns the workers that have b.
func (s *scheduler) holders(b store.Blob) (addresses []address) {
	for rank := range s.copies[b] {
		if worker := s.byOwner[rank]; worker.ready {
			addresses = append(addresses, worker.address)
		}
	}
	return addresses
}

// hearData notes a worker's copies, and passes all its news on.
func (s *scheduler) hearData(news *dataNews) {
	for _, c := range news.Copies {
		if s.copies[c.Blob] == nil {
			s.copies[c.Blob] = map[int32]uint64{}
		}
		s.copies[c.Blob][c.Rank] = c.Serial
	}
	up := s.report().data()
	up.Pins, up.Copies, up.Unpins = append(up.Pins, news.Pins...), append(up.Copies, news.Copies...), append(up.Unpins, news.Unpins...)
}

func (s *scheduler) drop(r replica) {
	if holders := s.copies[r.Blob]; holders[r.Rank] == r.Serial {
		if delete(holders, r.Rank); len(holders) == 0 {
			delete(s.copies, r.Blob)
		}
	}
	if worker := s.byOwner[r.Rank]; worker.ready {
		worker.orders().Drop = append(worker.orders().Drop, r)
	}
}
