package conformance

import (
	"sync"
	"testing"

	"github.com/gompirun/gompi/internal/comm"
	"github.com/gompirun/gompi/mpi"
)

// Each side of a partition is told that the other is lost, as gompirun would tell it.
func TestOnlyTheFirstFacetGoesOnAfterAPartition(t *testing.T) {
	const first = 3
	var connected sync.WaitGroup
	connected.Add(first + 2)
	err := mpi.Run(t.Context(), first+2, func(w *mpi.World) error {
		core, own := (*comm.Comm)(w.Comm), get(w.SplitByFacet(0))
		other := 0
		if w.Rank() < first {
			other = first
		}
		lost := core.Addr(other)
		connected.Done()
		connected.Wait()
		core.Engine().FailFacet(lost, "the link is down")

		if w.Rank() < first {
			equal(get(w.Shrink()).Size(), first)
			return nil
		}
		mentions(fails(errorOf(w.Shrink()), mpi.ErrProcFailed), "first facet")
		w.Failed()
		fails(errorOf(w.Agree(true)), mpi.ErrProcFailed)
		fails(errorOf(own.Shrink()), mpi.ErrProcFailed)
		return nil
	}, mpi.WithFacets(mpi.Facet{Size: first}, mpi.Facet{Size: 2}), mpi.WithOneWorld(), mpi.WithSurvival())
	if err != nil {
		t.Fatal(err)
	}
}
