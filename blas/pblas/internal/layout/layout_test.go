package layout

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func equalMembers(facetSizes ...int) (members []Member) {
	for facet, size := range facetSizes {
		members = append(members, slices.Repeat([]Member{{facet, 1}}, size)...)
	}
	return members
}

// owners lists the owner of each element, and fails unless there is exactly one.
func owners(t *testing.T, table Table, rows, cols int) []int {
	t.Helper()
	owner := slices.Repeat([]int{-1}, rows*cols)
	for rank, region := range table {
		for _, i := range region.Rows.All() {
			for _, j := range region.Cols.All() {
				if owner[i*cols+j] >= 0 {
					t.Fatalf("element (%d, %d) has two owners", i, j)
				}
				owner[i*cols+j] = rank
			}
		}
	}
	if slices.Contains(owner, -1) {
		t.Fatal("an element has no owner")
	}
	return owner
}

func TestEqualWeightsAreBlockCyclic(t *testing.T) {
	const rows, cols, block = 23, 17, 3
	for _, grid := range []struct{ ranks, m, n, p, q int }{
		{2, 100, 100, 2, 1}, {4, 100, 100, 2, 2}, {6, 100, 100, 3, 2}, {6, 100, 150, 2, 3}, {4, 1000, 10, 4, 1}, {4, 10, 1000, 1, 4},
	} {
		table := NewPartition(equalMembers(grid.ranks), grid.m, grid.n).Table(rows, cols, block)
		for x, got := range owners(t, table, rows, cols) {
			if want := x/cols/block%grid.p + x%cols/block%grid.q*grid.p; got != want {
				t.Fatalf("%+v: element (%d, %d) is rank %d's, want rank %d's", grid, x/cols, x%cols, got, want)
			}
		}
	}
}

func TestSharesFollowWeights(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 50 {
		members, total := equalMembers(1+r.IntN(4), r.IntN(4), r.IntN(3)), 0.0
		for i := range members {
			members[i].Weight = 1 + 4*r.Float64()
			total += members[i].Weight
		}
		p := NewPartition(members, 1+r.IntN(1000), 1+r.IntN(1000))
		owners(t, p.Table(31, 45, 1+r.IntN(9)), 31, 45)
		for rank, region := range p.Table(2000, 2000, 1) {
			if ratio := float64(region.Len()) / 4e6 / (members[rank].Weight / total); math.Abs(ratio-1) > 0.03 {
				t.Fatalf("%v: rank %d has %.3f times its share", members, rank, ratio)
			}
		}
	}
}

func TestNoGridOfFacetsMovesFewerBytes(t *testing.T) {
	for facets := 1; facets <= 12; facets++ {
		for _, shape := range [][2]int{{5040, 5040}, {5040, 15120}, {25200, 5040}} {
			m, n := shape[0], shape[1]
			moved := -m - n
			for _, region := range NewPartition(equalMembers(slices.Repeat([]int{1}, facets)...), m, n).Table(m, n, 2) {
				moved += region.Rows.Len() + region.Cols.Len()
			}
			for p := 1; p <= facets; p++ {
				if onGrid := (facets/p-1)*m + (p-1)*n; facets%p == 0 && moved > onGrid {
					t.Errorf("%d facets move %d for %d×%d, and a grid of %d rows moves %d", facets, moved, m, n, p, onGrid)
				}
			}
		}
	}
}

func TestBlockShrinksOnlyToShareEvenly(t *testing.T) {
	for _, test := range []struct {
		members       []Member
		side, largest int
		want          int
	}{
		{equalMembers(2, 2), 4096, 256, 256},
		{equalMembers(1), 10, 256, 256},
		{equalMembers(4), 256, 256, 128},
		{[]Member{{0, 300}, {1, 1}}, 16384, 1024, 1024},
	} {
		if got := NewPartition(test.members, test.side, test.side).Block(test.side, test.side, test.largest); got != test.want {
			t.Errorf("%+v: got %d", test, got)
		}
	}
}
