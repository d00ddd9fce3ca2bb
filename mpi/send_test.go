package mpi_test

import (
	"slices"
	"testing"

	"github.com/gompirun/gompi/mpi"
)

func TestSendrecvSendsTheOldContentsOfOverlappingBuffers(t *testing.T) {
	const n = 1 << 18
	run(t, 2, func(w *mpi.World) {
		other := 1 - w.Rank()
		room := slices.Repeat([]int{w.Rank()}, n+1)
		get(w.Sendrecv(mpi.Slice(room[:n]), other, 0, mpi.Slice(room), other, 0))
		if slices.Contains(room[:n], w.Rank()) {
			t.Errorf("rank %d got its own elements back", w.Rank())
		}
	})
}
