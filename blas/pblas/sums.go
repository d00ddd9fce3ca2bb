package pblas

// When A or B stays in place, several ranks each compute a part of the sum for one element
// of C. The parts travel to its owner by the route that a panel would take from there,
// backwards, and are added up on the way. So a facet sends one sum over a link.

import (
	"slices"

	"github.com/gompirun/gompi/blas/pblas/internal/layout"
	"github.com/gompirun/gompi/blas/pblas/internal/plan"
	"github.com/gompirun/gompi/mpi"
)

// A partialSum is what one rank adds up of a piece of C.
type partialSum[T Float] struct {
	layout.Region
	terms   [][]T // in an order that the plan fixes
	own     bool  // the first term is this rank's own
	missing int   // terms
	to, tag int
}

// expectSums posts the receives of the terms that other ranks send in a step.
func (p *pipeline[T]) expectSums(s *slot[T], pieces []plan.Piece, firstTag int) {
	elements := 0
	for _, planned := range pieces {
		elements += planned.Len() * (1 + len(planned.To))
	}
	s.sums, s.terms = make([]partialSum[T], len(pieces)), slices.Grow(s.terms[:0], elements)[:elements]
	room := arena[T](s.terms)
	for i, planned := range pieces {
		sum := &s.sums[i]
		*sum = partialSum[T]{Region: p.result.stored(planned.Region), own: planned.Needed, to: planned.From, tag: (firstTag + planned.Stream) % mpi.MaxTag}
		if sum.own {
			sum.terms = append(sum.terms, room.take(sum.Len()))
		}
		for _, rank := range planned.To {
			term := room.take(sum.Len())
			sum.terms = append(sum.terms, term)
			p.track(p.grid.comm.Irecv(mpi.Slice(term), rank, sum.tag), transfer[T]{slot: s, pending: &s.collecting, termOf: sum})
		}
		sum.missing = len(sum.terms)
	}
}

// contribute supplies this rank's own terms of a step.
func (p *pipeline[T]) contribute(s *slot[T], partial dense[T]) {
	for i := range s.sums {
		if sum := &s.sums[i]; sum.own {
			copyRegion(packed(sum.Region, sum.terms[0]), partial, sum.Region)
			p.countTerm(s, sum)
		}
	}
}

// countTerm notes that a term has come. With the last, the sum goes into C or towards its owner.
// It must not wait for the step's other sums, whose routes may run the opposite way.
func (p *pipeline[T]) countTerm(s *slot[T], sum *partialSum[T]) {
	if sum.missing--; sum.missing > 0 {
		return
	}
	total := sum.terms[0]
	for _, term := range sum.terms[1:] {
		addTo(total, term)
	}
	if sum.to == p.grid.comm.Rank() {
		eachStretch(p.result.local, packed(sum.Region, total), sum.Region, addTo)
	} else {
		p.send(transfer[T]{slot: s, data: total, tag: sum.tag, to: []int{sum.to}})
	}
}

func addTo[T Float](sum, term []T) {
	for i, x := range term {
		sum[i] += x
	}
}
