package comm

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gompirun/gompi/internal/wire"
)

func listOf(r *roster) (addrs []wire.Addr) {
	for _, a := range r.all() {
		addrs = append(addrs, a)
	}
	return addrs
}

func TestARosterBehavesAsAList(t *testing.T) {
	for seed := range uint64(300) {
		random, world := rand.New(rand.NewPCG(seed, 0)), new(roster)
		world.addRun(wire.Addr{}, 1+random.IntN(80), 1)
		world.addRun(wire.Addr{Facet: 1}, 1+random.IntN(40), 1)
		everyone, ranks := listOf(world), random.Perm(world.size())
		ranks = ranks[:random.IntN(len(ranks)+1)]
		slices.Sort(ranks[:random.IntN(len(ranks)+1)])
		var want []wire.Addr
		for _, rank := range ranks {
			want = append(want, everyone[rank])
		}
		picked, rest := world.pick(ranks), world.without(slices.Sorted(slices.Values(ranks)), 0)
		if !slices.Equal(listOf(picked), want) || !picked.equal(rosterOf(want...)) || rest.size()+len(want) != len(everyone) {
			t.Fatalf("seed %d: picked %v, and left %v", seed, listOf(picked), listOf(rest))
		}
		for _, a := range everyone {
			if rank := picked.rankOf(a); rest.contains(a) != (rank == Undefined) || rank != Undefined && picked.addr(rank) != a {
				t.Fatalf("seed %d: %v has rank %d", seed, a, rank)
			}
		}
	}
}

func TestUsualGroupsTakeAFewRuns(t *testing.T) {
	world := new(roster)
	world.addRun(wire.Addr{}, 1_000_000, 1)
	column := world.filter(func(a wire.Addr) bool { return a.Rank%1000 == 7 })
	survivors := world.without([]int{5, 70_000}, 0)
	if len(column.runs) != 1 || len(survivors.runs) != 3 || survivors.rankOf(wire.Addr{Rank: 999_999}) != 999_997 {
		t.Errorf("a column has %d runs, and the survivors of two deaths %d", len(column.runs), len(survivors.runs))
	}
}
