package tasks_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"
	"gonum.org/v1/gonum/mat"

	"github.com/gompirun/gompi/mpi"
	"github.com/gompirun/gompi/mpi/tasks"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// patience is generous, for busy machines.
const patience = 3 * time.Minute

func runPool(n int, driver func(*tasks.Task) error, opts ...mpi.Option) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	return mpi.Run(ctx, n, func(w *mpi.World) error {
		return tasks.Run(w, driver, tasks.WithGPU(w.Place().FacetName == "cloud" && w.Place().Rank == 1))
	}, append(opts, mpi.WithSurvival())...)
}

func drive(t *testing.T, n int, driver func(*tasks.Task), opts ...mpi.Option) {
	t.Helper()
	if err := runPool(n, func(task *tasks.Task) error { driver(task); return nil }, opts...); err != nil {
		t.Fatal(err)
	}
}

func twoFacets() mpi.Option {
	return mpi.WithFacets(mpi.Facet{Name: "campus"}, mpi.Facet{Name: "cloud", RanksPerHost: 1})
}

func want[T any](t *testing.T, f tasks.Future[T], expected T) {
	t.Helper()
	if got, err := f.Get(); err != nil || !reflect.DeepEqual(got, expected) {
		t.Errorf("got %v, %v; want %v", got, err, expected)
	}
}

func wantError[T any](t *testing.T, f tasks.Future[T], target error, words ...string) {
	t.Helper()
	_, err := f.Get()
	if err == nil || target != nil && !errors.Is(err, target) {
		t.Errorf("got error %v; want %v", err, target)
		return
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("%q lacks %q", err, word)
		}
	}
}

func upTo(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

// inline runs closures as tasks, which works because goroutine ranks share a process.
var (
	closures   sync.Map
	closureIDs counter
	runClosure = tasks.Register("closure", func(t *tasks.Task, id int) (int, error) {
		body, _ := closures.Load(id)
		return body.(func(*tasks.Task) (int, error))(t)
	})
)

type counter struct {
	mu sync.Mutex
	n  int
}

func (c *counter) add(n int) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.n += n
	return c.n
}

func inline(t *tasks.Task, body func(*tasks.Task) (int, error), opts ...tasks.CallOption) tasks.Future[int] {
	id := closureIDs.add(1)
	closures.Store(id, body)
	return runClosure.Submit(t, id, opts...)
}

// occupy keeps a rank busy until release is called.
func occupy(t *tasks.Task, opts ...tasks.CallOption) (release func()) {
	started, released := make(chan struct{}), make(chan struct{})
	inline(t, func(*tasks.Task) (int, error) { close(started); <-released; return 0, nil }, opts...)
	<-started
	return func() { close(released) }
}

var (
	odd   = tasks.Register("odd", func(_ *tasks.Task, x int) (bool, error) { return x%2 == 1, nil })
	spell = tasks.Register("spell", func(_ *tasks.Task, x int) (string, error) { return fmt.Sprint(x, " "), nil })
	join  = tasks.Register("join", func(_ *tasks.Task, parts []string) (string, error) { return strings.Join(parts, ""), nil })
	where = tasks.Register("where", func(t *tasks.Task, _ int) ([]mpi.Place, error) { return t.Comm().Group().Places(), t.Comm().Barrier() })
)

func TestHelpers(t *testing.T) {
	for _, n := range []int{0, 1, 16, 17, 3000} {
		drive(t, 2, func(task *tasks.Task) {
			var text string
			var odds []int
			for i := range n {
				if text += fmt.Sprint(i, " "); i%2 == 1 {
					odds = append(odds, i)
				}
			}
			futures := tasks.Map(task, spell, upTo(n))
			want(t, tasks.Reduce(task, join, futures), text)
			if got, err := tasks.Filter(task, odd, upTo(n)); err != nil || !slices.Equal(got, odds) {
				t.Errorf("Filter of %d gave %v, %v", n, got, err)
			}
			var seen []int
			for i, f := range tasks.Completed(tasks.Map(task, square, upTo(n))) {
				want(t, f, i*i)
				seen = append(seen, i)
			}
			if slices.Sort(seen); !slices.Equal(seen, upTo(n)) {
				t.Errorf("Completed of %d yielded %v", n, seen)
			}
		}, twoFacets())
	}
}

func TestCompletedDoesNotWaitForEarlierFutures(t *testing.T) {
	drive(t, 2, func(task *tasks.Task) {
		gate := make(chan struct{})
		slow := inline(task, func(*tasks.Task) (int, error) { <-gate; return 0, nil })
		var order []int
		for i := range tasks.Completed([]tasks.Future[int]{slow, square.Submit(task, 2)}) {
			if order = append(order, i); len(order) == 1 {
				close(gate)
			}
		}
		if !slices.Equal(order, []int{1, 0}) {
			t.Errorf("order %v", order)
		}
	})
}

type sample struct {
	Text   string
	Floats []float64
	Single float32
	Table  map[[2]int]*sample
	When   time.Time
	Raw    []byte
	Big    uint64
	Matrix *mat.Dense
}

var echo = tasks.Register("echo", func(_ *tasks.Task, s sample) (sample, error) { return s, nil })

func TestValuesComeBackWhole(t *testing.T) {
	drive(t, 1, func(task *tasks.Task) {
		sent := sample{
			Text: "not UTF-8: \xff", Floats: make([]float64, 150_000), Single: 0.1, Big: math.MaxUint64,
			Matrix: mat.NewDense(1, 2, []float64{3, 4}),
			Table:  map[[2]int]*sample{{1, 2}: {Raw: []byte{}}, {}: nil}, When: time.Unix(1e9, 123456789).UTC(),
		}
		sent.Floats[1] = math.Inf(-1)
		f := echo.Submit(task, sent, tasks.On(tasks.Facet("cloud")))
		if got, err := f.Get(); err != nil || !reflect.DeepEqual(got, sent) {
			t.Errorf("the value changed, or failed with %v", err)
		}

		floats := []float64{math.NaN()}
		f = echo.Submit(task, sample{Floats: floats})
		floats[0] = 1
		if got, err := f.Get(); err != nil || !math.IsNaN(got.Floats[0]) {
			t.Errorf("got %v, %v; want the argument as it was submitted", got.Floats, err)
		}
	}, twoFacets())
}

func TestRegisterRefuses(t *testing.T) {
	type hidden struct{ secret int } //nolint:unused // it is the point
	type embeds struct {
		tasks.Future[int]
		N int
	}
	type shadows struct {
		sample
		Text string
	}
	for word, register := range map[string]func(){
		"two fields named Text": func() { registerIdentity[shadows]("f") },
		"taken":                 func() { registerIdentity[int]("square") },
		"secret":                func() { registerIdentity[[]hidden]("a") },
		"interface {}":          func() { registerIdentity[map[string]any]("b") },
		"complex128":            func() { registerIdentity[complex128]("c") },
		"a result":              func() { registerIdentity[[]tasks.Future[int]]("d") },
		"embeds":                func() { registerIdentity[embeds]("e") },
	} {
		func() {
			defer func() {
				if message := fmt.Sprint(recover()); !strings.Contains(message, word) {
					t.Errorf("%q lacks %q", message, word)
				}
			}()
			register()
		}()
	}
}

func registerIdentity[T any](name string) {
	tasks.Register(name, func(_ *tasks.Task, v T) (T, error) { return v, nil })
}

type terms struct {
	One      tasks.Future[int]
	Many     []tasks.Future[int]
	Named    map[string]*tasks.Future[int]
	Optional tasks.Future[int]
}

var total = tasks.Register("total", func(t *tasks.Task, in terms) (int, error) {
	all := append(in.Many, in.One)
	for _, f := range in.Named {
		all = append(all, *f)
	}
	return tasks.Reduce(t, sum, all).Get() // an input can be passed on
})

func TestFuturesAsArguments(t *testing.T) {
	drive(t, 2, func(task *tasks.Task) {
		one, two := square.Submit(task, 1), square.Submit(task, 2)
		want(t, total.Submit(task, terms{One: one, Many: []tasks.Future[int]{two, two}, Named: map[string]*tasks.Future[int]{"a": &one}}), 10)

		chain := inline(task, func(*tasks.Task) (int, error) { return 0, fs.ErrNotExist })
		for range 10_000 {
			chain = total.Submit(task, terms{One: chain, Many: []tasks.Future[int]{one}})
		}
		wantError(t, chain, fs.ErrNotExist, "task closure failed on rank")

		wantError(t, inline(task, func(t *tasks.Task) (int, error) { return total.Submit(t, terms{One: one}).Get() }), nil, "another task's future")
		wantError(t, tasks.Reduce(task, sum, make([]tasks.Future[int], 1)), nil, "zero value")
	}, twoFacets())
}

func TestFailuresReachTheFuture(t *testing.T) {
	drive(t, 2, func(task *tasks.Task) {
		wantError(t, inline(task, func(*tasks.Task) (int, error) { panic("boom") }), tasks.ErrPanic, "boom", "tasks_test.go")
		wantError(t, inline(task, func(*tasks.Task) (int, error) { runtime.Goexit(); return 0, nil }), nil, "exited")
		wantError(t, inline(task, func(*tasks.Task) (int, error) { return 0, (*fs.PathError)(nil) }), nil, "nil *fs.PathError")
		wantError(t, square.Submit(task, 1, tasks.Ranks(0)), nil, "0 ranks")
		wantError(t, square.Submit(task, 1, tasks.Retries(-1)), nil, "-1 retries")
		wantError(t, square.Submit(task, 1, tasks.On(tasks.Host(""), tasks.Rank(0))), nil, "Host", "empty name")
		wantError(t, square.Submit(task, 1, tasks.Prefer(tasks.Facet(""))), nil, "Facet", "empty name")
		want(t, square.Submit(task, 2, tasks.CallOption{}), 4)

		for _, ranks := range []int{1, 2, 3} {
			var runs counter
			flaky := func(t *tasks.Task) (int, error) {
				if t.Comm().Rank() == 0 {
					runs.add(1)
				}
				if t.Attempt() < 3 && t.Comm().Rank() == 0 {
					return 0, fmt.Errorf("not yet: %w", fs.ErrClosed)
				}
				return t.Attempt(), nil
			}
			want(t, inline(task, flaky, tasks.Retries(5), tasks.Ranks(ranks)), 3)
			wantError(t, inline(task, flaky, tasks.Retries(1), tasks.Ranks(ranks)), fs.ErrClosed, "attempt 2")
			if runs.add(0) != 5 {
				t.Errorf("%d runs on %d ranks; want 3 and 2", runs.add(0), ranks)
			}
		}
	}, twoFacets())
}

func TestRunEnds(t *testing.T) {
	var finished counter
	drive(t, 2, func(task *tasks.Task) {
		inline(task, func(t *tasks.Task) (int, error) {
			inline(t, func(*tasks.Task) (int, error) { time.Sleep(20 * time.Millisecond); return finished.add(1), nil })
			return 0, nil
		})
	})
	if finished.add(0) != 1 {
		t.Error("Run did not wait for a task's task")
	}

	err := runPool(2, func(task *tasks.Task) error {
		inline(task, func(*tasks.Task) (int, error) { return 0, fs.ErrExist })
		return nil
	})
	if !errors.Is(err, fs.ErrExist) {
		t.Errorf("a failure that nobody looked at gave %v", err)
	}

	err = mpi.Run(t.Context(), 2, func(w *mpi.World) error {
		cancelled := make(chan struct{})
		err := tasks.Run(w, func(task *tasks.Task) error {
			started := make(chan struct{})
			inline(task, func(t *tasks.Task) (int, error) {
				close(started)
				<-t.Context().Done()
				close(cancelled)
				return 0, nil
			})
			<-started
			return fs.ErrInvalid
		})
		if !errors.Is(err, fs.ErrInvalid) {
			return fmt.Errorf("the driver's error came as %v", err) //nolint:errorlint // it may be nil
		}
		if w.Rank() == 0 && w.Place().Facet == 0 {
			<-cancelled
		}
		return tasks.Run(w, func(task *tasks.Task) error { want(t, square.Submit(task, 3, tasks.Ranks(4)), 9); return nil })
	}, twoFacets())
	if err != nil {
		t.Error(err)
	}
}

func TestNestedTasks(t *testing.T) {
	drive(t, 1, func(task *tasks.Task) { want(t, fibonacci.Submit(task, 14), 377) })
	drive(t, 2, func(task *tasks.Task) {
		want(t, fibonacci.Submit(task, 16), 987)
		want(t, inline(task, func(t *tasks.Task) (int, error) {
			places, err := where.Submit(t, 0, tasks.On(tasks.GPU())).Get()
			return len(places), err
		}, tasks.On(tasks.Facet("campus"))), 1)
	}, twoFacets())
}

func TestNestedTasksNeedNoOtherFacet(t *testing.T) {
	drive(t, 2, func(task *tasks.Task) {
		sent, err := inline(task, func(t *tasks.Task) (int, error) {
			// Only the scheduler, rank 0, talks to the root.
			before := t.Comm().World().WANBytes()
			_, err := echo.Submit(t, sample{Raw: make([]byte, 1<<20)}).Get()
			return int(t.Comm().World().WANBytes() - before), err
		}, tasks.On(tasks.Facet("cloud"), tasks.Rank(0))).Get()
		if err != nil || sent >= 1<<20 {
			t.Errorf("%d bytes left the facet; error %v", sent, err)
		}
	}, twoFacets())
}

func TestIdlePoolReportsNoStall(t *testing.T) {
	output := captureStderr(t, func() {
		drive(t, 2, func(task *tasks.Task) {
			release := occupy(task, tasks.On(tasks.Facet("cloud")))
			wide := square.Submit(task, 2, tasks.Ranks(4))
			time.Sleep(2500 * time.Millisecond)
			release()
			want(t, wide, 4)
		}, twoFacets(), mpi.WithStallReport(2*time.Second))
	})
	for _, word := range []string{"Probe", "CreateGroup", "without receiving"} {
		if strings.Contains(output, word) {
			t.Errorf("the pool printed %q", output)
		}
	}
}

func captureStderr(t *testing.T, run func()) string {
	file, err := os.CreateTemp(t.TempDir(), "")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	defer func(old *os.File) { os.Stderr = old }(os.Stderr)
	os.Stderr = file
	run()
	output, err := os.ReadFile(file.Name())
	if err != nil {
		t.Fatal(err)
	}
	return string(output)
}
