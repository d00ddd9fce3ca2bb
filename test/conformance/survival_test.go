package conformance

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/gompirun/gompi/mpi"
	"github.com/gompirun/gompi/test/testkit"
)

// survivalPrograms each kill one of four ranks.
var survivalPrograms = map[string]func(*mpi.World){
	"death in an allreduce": dieInAllreduce,
	"death between calls":   dieBetweenCalls,
	"death on a board":      dieOnABoard,
}

func TestSurvivorsShrinkAfterDeathInAllreduce(t *testing.T) { testSurvival(t, "death in an allreduce") }
func TestDeathFailsOnlyTheCallsThatInvolveIt(t *testing.T)  { testSurvival(t, "death between calls") }

func testSurvival(t *testing.T, program string) {
	var runs []run
	for _, transport := range transports {
		runs = append(runs, run{transport: transport, ranks: 4, program: program})
	}
	testRuns(t, runs)
}

// dieInAllreduce kills a rank from inside the operation, when its data is on the move.
func dieInAllreduce(w *mpi.World) {
	all := get(w.Port("all"))
	const victim = 2 // the first of its facet, which has a part in every algorithm
	lethalSum := mpi.NewOp(func(in, inout []int64) {
		if all.Rank() == victim {
			w.Kill()
		}
		for i := range in {
			inout[i] += in[i]
		}
	}, true)
	values := ramp(large, all.Rank())
	err := all.Allreduce(mpi.Slice(values), mpi.Slice(make([]int64, large)), lethalSum)
	if all.Rank() == victim {
		return
	}
	equal(fails(err, mpi.ErrProcFailed).Peer, victim)
	equal(all.Failed(), []int{victim})

	rest := get(all.Shrink())
	must(rest.Allreduce(mpi.Slice(values), mpi.Slice(values), mpi.Sum))
	equal(values, tabulate(large, func(i int) int64 { return int64(i + (i + 1) + (i + 3)) }))
}

func dieBetweenCalls(w *mpi.World) {
	all := get(w.Port("all"))
	victim := all.Size() - 1
	win := get(mpi.NewWindow(all.Comm, []int{0}))
	failures, idle := w.Failures(), all.Idle().Irecv(nothing, mpi.AnySource, 1)
	if all.Rank() == victim {
		must(win.Lock(0))
		for range victim {
			get(all.Recv(nothing, mpi.AnySource, 2))
		}
		w.Kill()
		return
	}
	anyone := all.Irecv(nothing, mpi.AnySource, 0)
	must(all.Send(nothing, victim, 2))
	fails(errorOf(anyone.Wait()), mpi.ErrProcFailed)
	<-failures
	fails(all.Send(nothing, victim, 0), mpi.ErrProcFailed)
	fails(errorOf(all.Recv(nothing, victim, 0)), mpi.ErrProcFailed)
	fails(all.Barrier(), mpi.ErrProcFailed)
	fails(errorOf(all.CreateGroup(all.Group(), 0)), mpi.ErrProcFailed)
	ok, err := all.Agree(true)
	expect(ok, "the living all voted true")
	fails(err, mpi.ErrProcFailed)

	equal(all.Failed(), []int{victim})
	get(all.Agree(true))
	right := (all.Rank() + 1) % victim
	get(all.Sendrecv(nothing, right, 0, nothing, mpi.AnySource, 0))
	must(all.Send(nothing, right, 1))
	get(idle.Wait())
	must(win.Lock(0))
	must(win.Unlock(0))
	must(get(all.CreateGroup(get(all.Group().Excl(victim)), 0)).Barrier())
}

// TestAgreementIsUniform kills ranks at random moments of a series of Agree and
// Shrink calls. Every rank that returns from a call, even one about to die, must have the same result.
func TestAgreementIsUniform(t *testing.T) {
	const ranks = 6
	seeds := uint64(30)
	if testkit.Full() {
		seeds = 400
	}
	for seed := range seeds {
		t.Setenv("GOMPI_EAGER_LIMIT", []string{"0", "4096"}[seed%2])
		rng := rand.New(rand.NewPCG(seed, 0))
		victims := rng.Perm(ranks)[:1+rng.IntN(ranks-2)]
		delays := tabulate(ranks, func(int) time.Duration { return time.Duration(rng.IntN(3000)) * time.Microsecond })
		var results sync.Map
		err := mpi.Run(t.Context(), ranks, func(w *mpi.World) error {
			doomed := slices.Contains(victims, w.Rank())
			if doomed {
				time.AfterFunc(delays[w.Rank()], w.Kill)
			}
			for c, step := w.Comm, 0; c.Size() > ranks-len(victims); step++ {
				// Only the doomed ever vote false, so the outcome depends on whose votes count.
				ok, err := c.Agree(!doomed || step%2 == 0)
				if err != nil && !errors.Is(err, mpi.ErrProcFailed) {
					return err
				}
				result := fmt.Sprint(ok, err == nil)
				if c, err = c.Shrink(); err != nil {
					return err
				}
				members := ranksIn(w.Comm, c.Group())
				result += fmt.Sprint(members)
				if first, _ := results.LoadOrStore(step, result); first != result || step%2 == 0 && !ok {
					t.Errorf("seed %d, step %d: one rank got %s, and another %s", seed, step, first, result)
				}
				if lost := ranksWhere(w.Comm, func(rank int) bool { return !slices.Contains(members, rank) && !slices.Contains(victims, rank) }); len(lost) > 0 {
					t.Errorf("seed %d: Shrink left out the living ranks %v", seed, lost)
				}
			}
			return nil
		}, mpi.WithSurvival())
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}
