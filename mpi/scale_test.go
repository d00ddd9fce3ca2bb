package mpi_test

import (
	"runtime"
	"sync"
	"testing"

	"github.com/gompirun/gompi/mpi"
	"github.com/gompirun/gompi/test/testkit"
)

func TestThousandsOfRanksPassTheCollectives(t *testing.T) {
	n := 4096
	if raceDetector {
		if testkit.Full() {
			withoutRaceDetector(t)
		}
		n = 128
	} else if !testkit.Full() {
		n = 512
	}
	counts, displs := make([]int, n), make([]int, n)
	for i := range n {
		counts[i], displs[i] = 1, i
	}
	run(t, n, func(w *mpi.World) {
		rank := w.Rank()
		check := func(what string, got, want int) {
			if got != want {
				t.Errorf("%s gave rank %d %d, want %d", what, rank, got, want)
			}
		}
		var v int
		must(w.Barrier())
		check("Bcast", get(mpi.BcastSlice(w.Comm, []int{rank}, n-1))[0], n-1)
		check("Allreduce", get(mpi.AllreduceValue(w.Comm, rank, mpi.Sum)), n*(n-1)/2)
		if must(w.Reduce(mpi.Value(&rank), mpi.Value(&v), mpi.Max, 7)); rank == 7 {
			check("Reduce", v, n-1)
		}
		must(w.Scan(mpi.Value(&rank), mpi.Value(&v), mpi.Sum))
		check("Scan", v, rank*(rank+1)/2)
		if must(w.Exscan(mpi.Value(&rank), mpi.Value(&v), mpi.Max)); rank > 0 {
			check("Exscan", v, rank-1)
		}

		own, each := []uint16{uint16(rank)}, make([]uint16, n)
		must(w.Gather(mpi.Slice(own), mpi.Slice(each), 3))
		own[0] = 0
		must(w.Scatter(mpi.Slice(each), mpi.Slice(own), 3))
		check("Gather and Scatter", int(own[0]), rank)
		must(w.Allgather(mpi.Slice(own), mpi.Slice(each)))
		must(w.ReduceScatterBlock(mpi.Slice(each), mpi.Slice(own), mpi.Max))
		check("Allgather and ReduceScatterBlock", int(own[0]), rank)
		ones := mpi.Slice(each).Split(counts, displs)
		must(w.Gatherv(mpi.Slice(own), ones, 0))
		must(w.Scatterv(ones, mpi.Slice(own), 0))
		clear(each)
		must(w.Allgatherv(mpi.Slice(own), ones))
		for i := range each {
			each[i] += uint16(2 * rank)
		}
		must(w.Alltoall(mpi.Slice(each), mpi.Slice(each)))
		for i, got := range each {
			check("Alltoall", int(got), rank+2*i)
		}

		row := get(w.Split(rank/64, 0))
		check("Split", get(mpi.AllreduceValue(row, rank, mpi.Min)), rank/64*64)
	})
}

// There are enough ranks for the trees of these calls to have three levels.
func TestHundredsOfRanksSetUpAndRecover(t *testing.T) {
	const n, victim = 280, 16
	var ready sync.WaitGroup
	ready.Add(n)
	run(t, n, func(w *mpi.World) {
		wantError(t, w.Bcast(mpi.Buffer{}, n), mpi.ErrRoot)
		c, failures := get(w.CreateGroup(w.Group(), 0)), w.Failures()
		must(c.Barrier())
		if ready.Done(); w.Rank() == victim {
			ready.Wait()
			w.Kill()
			return
		}
		if w.Rank() == 0 {
			<-failures
			c.Revoke()
		}
		wantError(t, errorOf(c.Recv(mpi.Buffer{}, 0, 0)), mpi.ErrRevoked)
		rest := get(c.Shrink())
		if sum := get(mpi.AllreduceValue(rest, w.Rank(), mpi.Sum)); sum != n*(n-1)/2-victim || get(rest.Agree(w.Rank() != n-1)) {
			t.Errorf("rank %d has the sum %d, or missed a vote", w.Rank(), sum)
		}
	}, mpi.WithSurvival())
}

// Ranks 0 to 3 form three overlapping groups, each on its own goroutine. Rank 4 calls nothing.
func TestOverlappingGroupsComeAndGoInFlatMemory(t *testing.T) {
	rounds := 10_000
	if raceDetector && !testkit.Full() {
		rounds = 1000
	}
	groups := [][]int{{0, 1, 2}, {3, 2, 1}, {2, 0}}
	var heaps []uint64
	run(t, 5, func(w *mpi.World) {
		if w.Rank() == 4 {
			return
		}
		members := get(w.CreateGroup(get(w.Group().Excl(4)), len(groups)))
		for _, count := range []int{rounds / 10, rounds} {
			var workers sync.WaitGroup
			for tag, ranks := range groups {
				if g := get(w.Group().Incl(ranks...)); g.Rank() != mpi.Undefined {
					workers.Go(func() { churn(t, w.Comm, g, tag, count) })
				}
			}
			workers.Wait()
			if must(members.Barrier()); w.Rank() == 0 {
				heaps = append(heaps, liveHeap())
			}
			must(members.Barrier())
		}
	})
	t.Logf("live heap: %d bytes after warming up, %d after %d rounds", heaps[0], heaps[1], rounds)
	// A round makes eight communicators, so a leak of eight bytes in each would show.
	if growth := int64(heaps[1] - heaps[0]); growth > 640_000 {
		t.Errorf("the heap grew by %d bytes", growth)
	}
}

func churn(t *testing.T, parent *mpi.Comm, g mpi.Group, tag, rounds int) {
	for round := range rounds {
		c := get(parent.CreateGroup(g, tag))
		if sum := get(mpi.AllreduceValue(c, round+tag, mpi.Sum)); sum != (round+tag)*g.Size() {
			t.Errorf("group %d, round %d: the sum is %d", tag, round, sum)
		}
		must(c.Free())
	}
}

func liveHeap() uint64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties the pools
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}
