package pblas

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/gompirun/gompi/mpi"
)

func TestLikeSpeedsAreEvenedOut(t *testing.T) {
	for mine, want := range map[float64]float64{50: 50, 96: 100, 104: 100, 3000: 3000} {
		if got := meanOfPeers([]float64{104, 3000, 50, 96}, mine); got != want {
			t.Errorf("%g became %g, want %g", mine, got, want)
		}
	}
}

func TestOnlyCrowdsAreEvenedOut(t *testing.T) {
	got := evenOutCrowds([]measurement{
		{30, 1, 2, 1}, {30, 1, 2, 1}, {60, 1, 2, 1}, // three ranks on two cores
		{30, 2, 2, 1}, {60, 2, 2, 1}, // a core each
		{30, 3, 1, 1}, {60, 3, 1, 1}, // bound to a core each
		{900, 0, 2, 2}, {500, 0, 2, 2}, // on GPUs
	})
	if want := []float64{40, 40, 40, 30, 60, 30, 60, 900, 500}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFaultOfTheRootsFileReachesEveryRank(t *testing.T) {
	err := mpi.Run(t.Context(), 3, func(w *mpi.World) error {
		g, err := NewGrid(w.Comm, Options{})
		if err != nil {
			return err
		}
		m, err := NewMatrix[float64](g, 1100, 1100)
		if err != nil {
			return err
		}
		bands := 0
		failLater := func([]float64) error {
			if bands++; bands%2 == 0 {
				return errors.New("the disk broke")
			}
			return nil
		}
		for _, err := range []error{m.scatter(0, true, failLater), m.gather(0, failLater)} {
			if err == nil || !strings.Contains(err.Error(), "the disk broke") {
				t.Errorf("rank %d got %v", w.Rank(), err)
			}
		}
		_, err = m.Gather(1)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestRanksOfAHostShareItsMemory(t *testing.T) {
	err := mpi.Run(t.Context(), 4, func(w *mpi.World) error {
		g, err := NewGrid(w.Comm, Options{})
		if want := []float64{0.75, 0.75, 0.75, 0.25}[w.Rank()]; err == nil && g.hostShare != want {
			t.Errorf("the host of rank %d holds %g of a matrix, want %g", w.Rank(), g.hostShare, want)
		}
		return err
	}, mpi.WithFacets(mpi.Facet{RanksPerHost: 3}))
	if err != nil {
		t.Fatal(err)
	}
}
