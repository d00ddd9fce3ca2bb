package train_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gompirun/gompi/mpi/train"
)

func TestSamplerCoversEachEpochOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 9))
	for range 200 {
		samples, batch, seed := 1+random.IntN(60), 1+random.IntN(70), random.Uint64()
		shared, _ := train.NewSampler(samples, batch, seed)
		alone, _ := train.NewSampler(samples, batch, seed)
		first, seen := random.IntN(5)*shared.StepsPerEpoch(), []int{}
		for step := first; step < first+shared.StepsPerEpoch(); step++ {
			ranks, global, sizes := 1+random.IntN(9), []int{}, []int{}
			for rank := range ranks {
				share := shared.Batch(step, rank, ranks)
				global, sizes = append(global, share...), append(sizes, len(share))
			}
			if !slices.Equal(global, alone.Batch(step, 0, 1)) || slices.Max(sizes)-slices.Min(sizes) > 1 {
				t.Fatalf("step %d on %d ranks has %v in shares of %v", step, ranks, global, sizes)
			}
			seen = append(seen, global...)
		}
		if slices.Sort(seen); len(seen) != samples || len(slices.Compact(seen)) != samples || seen[0] != 0 || seen[samples-1] != samples-1 {
			t.Fatalf("an epoch of %d samples had %v", samples, seen)
		}
	}
}

// A run resumes in the order in which it began, so no release may change it.
func TestSamplerOrderIsStable(t *testing.T) {
	s, _ := train.NewSampler(8, 8, 1)
	other, _ := train.NewSampler(8, 8, 2)
	got := [][]int{s.Batch(0, 0, 1), s.Batch(1, 0, 1), other.Batch(0, 0, 1)}
	if want := [][]int{{2, 7, 1, 5, 6, 4, 0, 3}, {3, 6, 2, 1, 4, 5, 7, 0}, {4, 0, 3, 6, 1, 2, 5, 7}}; !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v, want %v", got, want)
	}
	if _, err := train.NewSampler(0, 1, 1); err == nil {
		t.Error("an empty data set was accepted")
	}
}
