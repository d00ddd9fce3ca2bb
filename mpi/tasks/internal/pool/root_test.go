package pool

import (
	"context"
	"testing"
	"time"

	"github.com/gompirun/gompi/mpi"
)

func TestDepartedFacetIsForgotten(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	guest := make(chan *mpi.World, 1)
	driver := func(task *Task) error {
		n := task.node
		awaitGuests := func(want int) []*channel {
			for ; ctx.Err() == nil; time.Sleep(time.Millisecond) {
				n.mu.Lock()
				guests, ready := append([]*channel{}, n.guests...), n.root.allReady()
				n.mu.Unlock()
				if ready && len(guests) == want {
					return guests
				}
			}
			t.Errorf("the root never had %d guests", want)
			return nil
		}
		for _, via := range awaitGuests(1) {
			(<-guest).Kill()
			if awaitGuests(0); via.comm.Free() == nil {
				t.Error("the communicator had not been freed")
			}
		}
		return nil
	}
	err := mpi.Run(ctx, 1, func(w *mpi.World) error {
		if w.Place().Optional {
			guest <- w
		}
		return Run(w, driver, Config{})
	}, mpi.WithSurvival(), mpi.WithFacets(mpi.Facet{}, mpi.Facet{Optional: true}))
	if err != nil {
		t.Error(err)
	}
}
