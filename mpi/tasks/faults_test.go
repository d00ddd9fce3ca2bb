package tasks_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gompirun/gompi/mpi"
	"github.com/gompirun/gompi/mpi/tasks"
	"github.com/gompirun/gompi/test/tasks/graph"
	"github.com/gompirun/gompi/test/testkit"
)

func isRoot(w *mpi.World) bool { return w.Place().Facet == 0 && w.Place().Rank == 0 }

// Random ranks die at random moments, schedulers and whole facets among them.
func TestGraphSurvivesDeaths(t *testing.T) {
	seeds, size := 4, 600
	if testkit.Full() {
		seeds, size = 12, 10_000
	}
	for seed := range uint64(seeds) {
		random := rand.New(rand.NewPCG(seed, 1))
		var worlds [9]*mpi.World
		var joined sync.WaitGroup
		joined.Add(len(worlds))
		// Four required ranks stay, for the widest task.
		victims := map[int][]int{random.IntN(size): {1 + random.IntN(2)}, random.IntN(size): {3 + random.IntN(2)}}
		for _, optional := range random.Perm(3)[:1+random.IntN(3)] {
			moment := random.IntN(size)
			victims[moment] = append(victims[moment], 6+optional)
		}
		var ran counter
		graph.Observe(func(*tasks.Task, graph.Node) {
			for _, victim := range victims[ran.add(1)] {
				worlds[victim].Kill()
			}
		})
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		err := mpi.Run(ctx, 3, func(w *mpi.World) error {
			worlds[3*w.Place().Facet+w.Rank()] = w
			joined.Done()
			joined.Wait()
			return tasks.Run(w, func(task *tasks.Task) error {
				want(t, graph.Submit(task, size, 4), graph.Expected(size))
				return nil
			})
		}, mpi.WithSurvival(), mpi.WithFacets(mpi.Facet{}, mpi.Facet{}, mpi.Facet{Optional: true}))
		if cancel(); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

func TestLostTaskRunsAgain(t *testing.T) {
	for name, opts := range map[string][]tasks.CallOption{
		"worker":    {tasks.Prefer(tasks.Rank(1))},
		"scheduler": {tasks.Prefer(tasks.Rank(3)), tasks.On(tasks.Facet("cloud"))},
		"parallel":  {tasks.Ranks(2), tasks.On(tasks.Facet("cloud"))},
		"spanning":  {tasks.Ranks(5)},
	} {
		t.Run(name, func(t *testing.T) {
			drive(t, 3, func(task *tasks.Task) {
				want(t, inline(task, func(t *tasks.Task) (int, error) {
					c := t.Comm()
					if t.Attempt() > 1 {
						return t.Attempt(), c.Barrier()
					}
					if c.Rank() == c.Size()-1 {
						c.World().Kill()
					}
					_, err := c.Recv(mpi.Buffer{}, 0, 0) // from a rank that lives, but never sends
					return 0, err
				}, opts...), 2)
			}, twoFacets())
		})
	}
}

func TestTaskThatKillsItsRanksIsGivenUp(t *testing.T) {
	drive(t, 6, func(task *tasks.Task) {
		killer := inline(task, func(t *tasks.Task) (int, error) { t.Comm().World().Kill(); return 0, nil }, tasks.On(tasks.Facet("cloud")))
		wantError(t, killer, tasks.ErrLost, "4 have died", "rank 2 of facet cloud")
		want(t, square.Submit(task, 3, tasks.On(tasks.Facet("cloud"))), 9)
	}, twoFacets())
}

func TestTaskThatNoLongerFitsFails(t *testing.T) {
	drive(t, 2, func(task *tasks.Task) {
		wantError(t, inline(task, func(t *tasks.Task) (int, error) { t.Comm().World().Kill(); return 0, nil }, tasks.On(tasks.GPU())), tasks.ErrNoFit)
	}, twoFacets())
}

func TestLosingTheDriverEndsThePool(t *testing.T) {
	err := runPool(2, func(task *tasks.Task) error {
		task.Comm().World().Kill()
		return nil
	}, twoFacets())
	if !errors.Is(err, mpi.ErrProcFailed) || !strings.Contains(err.Error(), "running the job again") {
		t.Errorf("got %v", err)
	}
}

func TestOptionalFacetJoinsLate(t *testing.T) {
	late := make(chan struct{})
	err := mpi.Run(t.Context(), 2, func(w *mpi.World) error {
		if w.Place().Optional {
			<-late
		}
		return tasks.Run(w, func(task *tasks.Task) error {
			defer occupy(task, tasks.On(tasks.Rank(0)))()
			defer occupy(task, tasks.On(tasks.Rank(1)))()
			f := where.Submit(task, 0, tasks.Ranks(2))
			time.Sleep(10 * time.Millisecond)
			close(late)
			if places, err := f.Get(); err != nil || !places[0].Optional {
				t.Errorf("ran at %+v, %v", places, err)
			}
			wantError(t, square.Submit(task, 1, tasks.Ranks(3)), tasks.ErrNoFit, "optional")
			return nil
		})
	}, mpi.WithFacets(mpi.Facet{}, mpi.Facet{Optional: true}))
	if err != nil {
		t.Error(err)
	}
}

func TestOptionalFacetComesTooLate(t *testing.T) {
	over := make(chan struct{})
	err := mpi.Run(t.Context(), 2, func(w *mpi.World) error {
		if w.Place().Optional {
			<-over
		} else if isRoot(w) {
			defer close(over)
		}
		return tasks.Run(w, func(*tasks.Task) error { return nil })
	}, mpi.WithFacets(mpi.Facet{}, mpi.Facet{Optional: true}))
	if err != nil {
		t.Error(err)
	}
}
