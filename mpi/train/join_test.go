package train_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gompirun/gompi/mpi"
	"github.com/gompirun/gompi/mpi/train"
	"github.com/gompirun/gompi/test/testkit"
)

var spotFacets = mpi.WithFacets(mpi.Facet{Size: 2}, mpi.Facet{Size: 1}, mpi.Facet{Size: 2, Optional: true}, mpi.Facet{Size: 1, Optional: true})

// joining trains on spotFacets. The optional ones come after step 3, and the run ends 30 steps after it has had its ranks.
type joining struct {
	config train.Config
	ranks  int
	// onStep is called on the required ranks before each step, and onArrival on the optional ones before Run.
	onStep    func(w *mpi.World, step int)
	onArrival func(w *mpi.World)

	mu      sync.Mutex
	weights map[int][]float32
	steps   int
	samples map[int]int // by facet
}

func (j *joining) run() error {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	defer cancel()
	j.weights, j.samples, j.config.Join = map[int][]float32{}, map[int]int{}, true
	begun := make(chan struct{})
	begin := sync.OnceFunc(func() { close(begun) })
	return mpi.Run(ctx, 1, func(w *mpi.World) error {
		place, model := w.Place(), newRegression(w.Place().Facet)
		end := train.Slice{0}
		sampler, _ := train.NewSampler(examples, batch, 7)
		t, err := train.New(w.Comm, model, append(model.tensors(), train.Tensor{Name: "end", Value: end}), j.config)
		if err != nil {
			return err
		}
		if place.Optional {
			if <-begun; j.onArrival != nil {
				j.onArrival(w)
			}
		}
		samples := 0
		if err := t.Run(func() error {
			if end[0] == 0 && t.Comm().Size() >= j.ranks && len(facetsOf(t.Comm())) > 2 {
				end[0] = float32(t.Steps() + 30)
			}
			for end[0] == 0 || t.Steps() < int(end[0]) {
				if t.Steps() >= 3 {
					begin()
				}
				if j.onStep != nil {
					j.onStep(w, t.Steps())
				}
				batch := sampler.Batch(t.Steps(), t.Comm().Rank(), t.Comm().Size())
				model.backward(batch)
				t.Ready("d")
				if err := t.Step(len(batch)); err != nil {
					return fmt.Errorf("wrapped: %w", err)
				}
				samples += len(batch)
			}
			return nil
		}); errors.Is(err, train.ErrTooLate) {
			return nil
		} else if err != nil {
			return err
		}
		j.mu.Lock()
		defer j.mu.Unlock()
		j.weights[10*place.Facet+place.Rank], j.steps = model.weights, t.Steps()
		j.samples[place.Facet] += samples
		return nil
	}, spotFacets, mpi.WithSurvival())
}

func facetsOf(c *mpi.Comm) (facets []int) {
	for _, place := range c.Group().Places() {
		facets = append(facets, place.Facet)
	}
	return slices.Compact(facets)
}

func TestOptionalFacetsJoin(t *testing.T) {
	for name, config := range modes {
		t.Run(name, func(t *testing.T) {
			var log journal
			config.Log, config.OuterRate, config.OuterMomentum = &log, 1, 0.3
			j := &joining{config: config, ranks: 6}
			if err := j.run(); err != nil || len(j.weights) != 6 || j.samples[2] < 120 || j.samples[3] < 60 || strings.Count(log.String(), " joins; ") != 2 {
				t.Fatalf("%d ranks finished, with the samples %v, the error %v and the log:\n%s", len(j.weights), j.samples, err, &log)
			}
			if got := replica(t, j.weights); name == "plain" {
				near(t, got, job{facets: []int{1}, steps: j.steps}.weights(t), 1e-4)
			} else {
				near(t, got, truth, 0.6)
			}
		})
	}
}

func TestDeathAtAnyMomentOfJoining(t *testing.T) {
	rounds := 24
	if testkit.Full() {
		rounds = 400
	}
	random := rand.New(rand.NewPCG(7, 8))
	for round := range rounds {
		victim := [][2]int{{0, 0}, {0, 1}, {2, 0}, {3, 0}}[round%4]
		delay := time.Duration(random.IntN(4000)) * time.Microsecond
		var killer sync.WaitGroup
		var once sync.Once
		strike := func(w *mpi.World) {
			if victim == [2]int{w.Place().Facet, w.Place().Rank} {
				once.Do(func() { killer.Go(func() { time.Sleep(delay); w.Kill() }) })
			}
		}
		j := &joining{config: modes[[]string{"plain", "local-int8"}[round/4%2]], ranks: 5, onArrival: strike}
		j.config.Log = io.Discard
		j.onStep = func(w *mpi.World, step int) {
			if step >= 3 {
				strike(w)
			}
		}
		err := j.run()
		if killer.Wait(); err != nil {
			t.Fatalf("round %d: %v", round, err)
		}
		if got := replica(t, j.weights); j.config.LocalSteps == 0 {
			near(t, got, job{facets: []int{1}, steps: j.steps}.weights(t), 1e-4)
		}
	}
}

// The facet finalizes instead of aborting, so nobody is told that it has died.
func TestAFacetThatDoesNotFitLeavesTheOthersTraining(t *testing.T) {
	refusal := make(chan error, 1)
	var log journal
	err := mpi.Run(t.Context(), 1, func(w *mpi.World) error {
		trainer, err := train.New(w.Comm, noUpdate, []train.Tensor{parameter("p", 1+w.Place().Facet)}, train.Config{Join: true, Log: &log})
		if err != nil {
			return err
		}
		err = trainer.Run(func() error {
			for !strings.Contains(log.String(), "lost") {
				if err := trainer.Step(1); err != nil {
					return err
				}
			}
			return nil
		})
		if w.Place().Optional {
			refusal <- err
			return nil
		}
		return err
	}, mpi.WithFacets(mpi.Facet{}, mpi.Facet{Optional: true}))
	if err != nil {
		t.Fatal(err)
	}
	wantError(t, <-refusal, "give all ranks the same tensors")
}

func TestALateFacetIsTold(t *testing.T) {
	done := make(chan struct{})
	if err := mpi.Run(t.Context(), 1, func(w *mpi.World) error {
		if w.Place().Optional {
			<-done
		} else {
			defer close(done)
		}
		err := inLoop(w.Comm, train.Config{Join: true, Log: io.Discard}, nil, func(t *train.Trainer) error { return t.Step(1) })
		if w.Place().Optional != errors.Is(err, train.ErrTooLate) {
			t.Errorf("facet %d got %v", w.Place().Facet, err)
		}
		return nil
	}, mpi.WithFacets(mpi.Facet{}, mpi.Facet{Optional: true})); err != nil {
		t.Fatal(err)
	}
}
