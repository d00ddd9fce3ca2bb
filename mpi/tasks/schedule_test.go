package tasks_test

import (
	"io/fs"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gompirun/gompi/mpi"
	"github.com/gompirun/gompi/mpi/tasks"
)

func placesOf(t *testing.T, task *tasks.Task, opts ...tasks.CallOption) []mpi.Place {
	t.Helper()
	places, err := where.Submit(task, 0, opts...).Get()
	if err != nil {
		t.Error(err)
		return make([]mpi.Place, 1)
	}
	return places
}

func TestPlacement(t *testing.T) {
	drive(t, 2, func(task *tasks.Task) {
		for _, c := range []struct {
			conditions  []tasks.Where
			facet, rank int
		}{
			{[]tasks.Where{tasks.Rank(1)}, 0, 1},
			{[]tasks.Where{tasks.Rank(2)}, 1, 0},
			{[]tasks.Where{tasks.Facet("cloud"), tasks.Rank(0)}, 1, 0},
			{[]tasks.Where{tasks.Host("HOST1")}, 1, 1},
			{[]tasks.Where{tasks.GPU()}, 1, 1},
		} {
			for _, option := range []tasks.CallOption{tasks.On(c.conditions...), tasks.Prefer(c.conditions...)} {
				if p := placesOf(t, task, option)[0]; p.Facet != c.facet || p.Rank != c.rank {
					t.Errorf("%v ran at %+v", c.conditions, p)
				}
			}
		}

		release := occupy(task, tasks.On(tasks.GPU()))
		hard := where.Submit(task, 0, tasks.On(tasks.GPU()))
		for range 5 {
			placesOf(t, task, tasks.Prefer(tasks.GPU())) // would wait for ever if it insisted
		}
		placesOf(t, task, tasks.Prefer(tasks.Facet("moon")))
		release()
		want(t, hard, placesOf(t, task, tasks.On(tasks.GPU())))
	}, twoFacets())
}

func TestTaskThatCannotFitFailsAtOnce(t *testing.T) {
	drive(t, 2, func(task *tasks.Task) {
		for rank := range 4 {
			defer occupy(task, tasks.On(tasks.Rank(rank)))()
		}
		wantError(t, square.Submit(task, 1, tasks.Ranks(5)), tasks.ErrNoFit, "5 ranks", "4 of the pool's 4")
		wantError(t, square.Submit(task, 1, tasks.Ranks(2), tasks.On(tasks.GPU())), tasks.ErrNoFit, "with a GPU")
		wantError(t, square.Submit(task, 1, tasks.On(tasks.Facet("moon"))), tasks.ErrNoFit, `"moon"`)
		wantError(t, square.Submit(task, 1, tasks.On(tasks.Rank(-1))), tasks.ErrNoFit)
	}, twoFacets())
}

func TestPriority(t *testing.T) {
	drive(t, 1, func(task *tasks.Task) {
		release := occupy(task)
		var order []int
		var futures []tasks.Future[int]
		for i := range 90 {
			priority := i/30 - 1
			futures = append(futures, inline(task, func(*tasks.Task) (int, error) {
				order = append(order, priority)
				return 0, nil
			}, tasks.Priority(priority)))
		}
		release()
		if _, err := tasks.GetAll(futures); err != nil {
			t.Error(err)
		}
		// The few that were lent before the later ones came may go early.
		var early int
		for i, priority := range order {
			if priority < slices.Max(order[i:]) {
				early++
			}
		}
		if early > 4 {
			t.Errorf("order %v", order)
		}
	})
}

func TestParallelTasksGetFreeRanks(t *testing.T) {
	drive(t, 3, func(task *tasks.Task) {
		var busy [2][3]atomic.Int32
		var futures []tasks.Future[int]
		for i := range 300 {
			width := 1 + i*7%6
			futures = append(futures, inline(task, func(task *tasks.Task) (int, error) {
				p, places := task.Comm().World().Place(), task.Comm().Group().Places()
				if busy[p.Facet][p.Rank].Add(1) != 1 {
					t.Errorf("two tasks run at %+v", p)
				}
				defer busy[p.Facet][p.Rank].Add(-1)
				if width <= 3 && slices.ContainsFunc(places, func(q mpi.Place) bool { return q.Facet != p.Facet }) {
					t.Errorf("%d ranks span facets", width)
				}
				size, err := mpi.AllreduceValue(task.Comm(), 1, mpi.Sum)
				return size + 100*task.Comm().Rank(), err
			}, tasks.Ranks(width)))
		}
		for i, f := range futures {
			want(t, f, 1+i*7%6)
		}
	}, twoFacets())
}

func TestParallelTaskLeavesOtherRanksAlone(t *testing.T) {
	drive(t, 4, func(task *tasks.Task) {
		defer occupy(task, tasks.On(tasks.Rank(0)))()
		want(t, sumOfRanks.Submit(task, struct{}{}, tasks.Ranks(3)), 3)
	})
}

func TestWideTaskDoesNotStarve(t *testing.T) {
	for _, width := range []int{2, 4} {
		drive(t, 2, func(task *tasks.Task) {
			var done atomic.Bool
			var feeders sync.WaitGroup
			var count counter
			for i := range 16 {
				feeders.Go(func() {
					for !done.Load() {
						want(t, inline(task, func(*tasks.Task) (int, error) {
							time.Sleep(time.Duration(1+i%3) * time.Millisecond)
							count.add(1)
							return 0, nil
						}), 0)
					}
				})
			}
			for count.add(0) < 50 {
				time.Sleep(time.Millisecond)
			}
			want(t, square.Submit(task, 3, tasks.Ranks(width)), 9)
			done.Store(true)
			feeders.Wait()
		}, twoFacets())
	}
}

func TestOneRankFailsAParallelTask(t *testing.T) {
	drive(t, 2, func(task *tasks.Task) {
		for _, width := range []int{2, 4} {
			wantError(t, inline(task, func(t *tasks.Task) (int, error) {
				if t.Comm().Rank() == width-1 {
					return 0, fs.ErrPermission
				}
				_, err := t.Comm().Recv(mpi.Buffer{}, mpi.AnySource, 0)
				return 0, err
			}, tasks.Ranks(width)), fs.ErrPermission)
		}
	}, twoFacets())
}

func TestParallelTaskWaitsForOneAsWide(t *testing.T) {
	drive(t, 2, func(task *tasks.Task) {
		for _, width := range []int{2, 4} {
			parents := make([]tasks.Future[int], 5)
			for i := range parents {
				parents[i] = inline(task, func(t *tasks.Task) (total int, err error) {
					if t.Comm().Rank() == i%width {
						if total, err = sumOfRanks.Submit(t, struct{}{}, tasks.Ranks(4)).Get(); err != nil {
							return 0, err
						}
					}
					return mpi.AllreduceValue(t.Comm(), total, mpi.Sum)
				}, tasks.Ranks(width))
			}
			want(t, tasks.Reduce(task, sum, parents), 30)
		}
	}, twoFacets())
}

// After many short tasks the queues are deep, so these land behind one another and must be stolen to meet.
func TestIdleRanksSteal(t *testing.T) {
	meet := func(task *tasks.Task, opts ...tasks.CallOption) (int, error) {
		var met sync.WaitGroup
		met.Add(4)
		futures := tasks.Map(task, square, upTo(2000))
		for range 4 {
			futures = append(futures, inline(task, func(*tasks.Task) (int, error) { met.Done(); met.Wait(); return 0, nil }, opts...))
		}
		_, err := tasks.GetAll(futures)
		return 0, err
	}
	drive(t, 2, func(task *tasks.Task) {
		for _, opts := range [][]tasks.CallOption{nil, {tasks.Prefer(tasks.GPU())}} {
			if _, err := meet(task, opts...); err != nil {
				t.Error(err)
			}
			want(t, inline(task, func(t *tasks.Task) (int, error) { return meet(t, opts...) }, tasks.On(tasks.Facet("cloud"))), 0)
		}
	}, twoFacets())
}

func TestRecursionSpreadsToOtherFacets(t *testing.T) {
	var spread atomic.Bool
	var branch func(depth int) func(*tasks.Task) (int, error)
	branch = func(depth int) func(*tasks.Task) (int, error) {
		return func(t *tasks.Task) (int, error) {
			if t.Comm().World().Place().FacetName == "cloud" {
				spread.Store(true)
			}
			if depth > 0 && !spread.Load() {
				inline(t, branch(depth-1))
				inline(t, branch(depth-1))
			}
			return 0, nil
		}
	}
	drive(t, 1, func(task *tasks.Task) { want(t, inline(task, branch(20), tasks.On(tasks.Facet("campus"))), 0) }, twoFacets())
	if !spread.Load() {
		t.Error("two million tasks stayed in one facet")
	}
}
