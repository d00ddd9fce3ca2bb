package placement

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func slotsOf(ranks, perFacet, perHost int) []Slot {
	slots := make([]Slot, ranks)
	for i := range slots {
		slots[i] = Slot{i / perFacet, i % perFacet / perHost}
	}
	return slots
}

func gridOf(periodic bool, dims ...int) Grid {
	return Grid{Dims: dims, Periodic: slices.Repeat([]bool{periodic}, len(dims))}
}

func TestShuffledStencilsComeNearTheBestLayout(t *testing.T) {
	for _, c := range []struct {
		grid   Grid
		facets int
		best   int64
	}{
		{gridOf(false, 4, 4, 4), 4, 32},
		{gridOf(true, 4, 4, 4), 4, 64},
		{gridOf(false, 6, 6), 3, 10},
		{gridOf(false, 16, 16), 4, 32},
		{gridOf(false, 8, 8, 8), 2, 64},
		{gridOf(true, 8, 8, 8), 4, 256},
	} {
		size := product(c.grid.Dims)
		slots := slotsOf(size, size/c.facets, size)
		for seed := range uint64(3) {
			edges, name := c.grid.Edges(), rand.New(rand.NewPCG(seed, 0)).Perm(size)
			for i, e := range edges {
				edges[i] = Edge{name[e.From], name[e.To], e.Weight}
			}
			if got := CostOf(edges, slots, Assign(edges, slots)).Facets; 100*got > 115*c.best {
				t.Errorf("%+v on %d facets, seed %d: %d edges cross, and %d is the least", c.grid, c.facets, seed, got, c.best)
			}
		}
	}
}

func TestAssignmentIsAPermutationAndNeverWorse(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		slots := make([]Slot, 1+random.IntN(20))
		unmoved := orderBy(len(slots), func(i int) int { return i })
		var edges []Edge
		for i := range slots {
			slots[i] = Slot{random.IntN(3), random.IntN(3)}
			for range random.IntN(3) {
				edges = append(edges, Edge{i, random.IntN(len(slots)), random.Int64N(5)})
			}
		}
		got := Assign(edges, slots)
		if got[0] != 0 || !slices.Equal(slices.Sorted(slices.Values(got)), unmoved) ||
			CostOf(edges, slots, got).Compare(CostOf(edges, slots, unmoved)) > 0 {
			t.Fatalf("seed %d: %v", seed, got)
		}
	}
}

func TestGridsAreCutIntoBlocks(t *testing.T) {
	g, slots := gridOf(false, 8, 8, 16), slotsOf(1024, 512, 64)
	// One plane of 8×8 between the facets, and three in each that part its eight hosts.
	if got := CostOf(g.Edges(), slots, g.Assign(slots)); got.Facets != 64 || got.Hosts != 2*3*64 {
		t.Errorf("the cost is %+v", got)
	}
}

func TestDivideCutsAcrossTheLongSide(t *testing.T) {
	open := []bool{false, false, false}
	for _, c := range []struct {
		shape, want []int
		slots       []Slot
	}{
		{[]int{48, 48, 768}, []int{1, 1, 4}, slotsOf(4, 2, 2)},
		{[]int{64, 64, 64}, []int{2, 2, 2}, slotsOf(8, 4, 4)},
		{[]int{1, 5, 1}, []int{1, 5, 1}, slotsOf(5, 5, 5)},
		{[]int{9, 9, 9}, []int{1, 1, 1}, slotsOf(1, 1, 1)},
		{[]int{4, 4, 4}, nil, slotsOf(5, 5, 5)},
	} {
		if got, _ := Divide(c.shape, open, c.slots); !slices.Equal(got, c.want) {
			t.Errorf("%v among %d ranks: %v, want %v", c.shape, len(c.slots), got, c.want)
		}
	}
}

func BenchmarkDivide(b *testing.B) {
	for b.Loop() {
		Divide([]int{1024, 1024, 1024}, []bool{true, true, true}, slotsOf(8192, 4096, 64))
	}
}
