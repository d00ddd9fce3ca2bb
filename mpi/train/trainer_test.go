package train_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gompirun/gompi/mpi"
	"github.com/gompirun/gompi/mpi/train"
)

func TestSynchronousTrainingMatchesPlainDescent(t *testing.T) {
	const steps = 27
	model := newRegression(0)
	sampler, _ := train.NewSampler(examples, batch, 7)
	for step := range steps {
		batch := sampler.Batch(step, 0, 1)
		model.backward(batch)
		for i := range model.grad {
			model.grad[i] /= float32(len(batch))
		}
		_ = model.Update(step)
	}
	for _, facets := range [][]int{{1}, {4}, {2, 2}, {1, 5, 2}} {
		for _, fusion := range []int{1, 80, 0} {
			j := job{facets: facets, steps: steps, config: train.Config{FusionBytes: fusion}}
			near(t, j.weights(t), model.weights, 1e-5)
		}
	}
}

func TestTheOrderOfReadyChangesNoBit(t *testing.T) {
	for name, config := range modes {
		j := job{facets: []int{3, 2}, steps: 15, config: config}
		want := j.weights(t)
		for j.order = 1; j.order < 4; j.order++ {
			if !slices.Equal(j.weights(t), want) {
				t.Errorf("%s: order %d gave other weights", name, j.order)
			}
		}
	}
}

func TestEveryModeLearns(t *testing.T) {
	for c := train.None; c <= train.Int8; c++ {
		for _, localSteps := range []int{1, 2, 8} {
			t.Run(fmt.Sprint(c, localSteps), func(t *testing.T) {
				config := train.Config{Compression: c, LocalSteps: localSteps, OuterRate: 1, OuterMomentum: 0.5}
				near(t, job{facets: []int{2, 1, 1}, steps: 120, config: config}.weights(t), truth, 0.02)
			})
		}
	}
}

// Each facet moves by a constant in each step, so the outer steps can be worked out by hand.
func TestOuterStepIsNesterovOnTheWeightedMean(t *testing.T) {
	err := launch([]int{1, 1}, func(all *mpi.Comm) error {
		p := parameter("p", 1)
		value, speed, samples := p.Value.(train.Slice), []float32{1, 5}[all.Rank()], []int{3, 1}[all.Rank()]
		move := updater(func(int) error { value[0] += speed; return nil })
		trainer, _ := train.New(all, move, []train.Tensor{p}, train.Config{LocalSteps: 4, OuterRate: 0.5, OuterMomentum: 0.5})
		// A round's mean movement is 4·(3·1+1·5)/4 = 8. The velocity is 8 and then 12, so the anchor is 6 and then 13.
		want := map[int]float32{5: 5 * speed, 6: 6 + 2*speed, 9: 6 + 5*speed, 10: 13 + 2*speed}
		err := trainer.Run(func() error {
			for trainer.Steps() < 10 {
				if err := trainer.Step(samples); err != nil {
					return err
				}
				if want, ok := want[trainer.Steps()]; ok && value[0] != want {
					return fmt.Errorf("after step %d the value is %v, want %v", trainer.Steps(), value[0], want)
				}
			}
			return nil
		})
		if err == nil && value[0] != 17 {
			return fmt.Errorf("the merged value is %v, want 17", value[0])
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestBytesBetweenFacets(t *testing.T) {
	const n, steps = 20_000, 40
	for _, c := range []struct {
		config   train.Config
		perValue float64
	}{
		{train.Config{}, 4},
		{train.Config{Compression: train.Float16}, 2},
		{train.Config{Compression: train.BFloat16}, 2},
		{train.Config{Compression: train.Int8}, 1},
		{train.Config{Compression: train.Int8, LocalSteps: 10}, 0.1},
	} {
		err := launch([]int{3, 2}, func(all *mpi.Comm) error {
			return inLoop(all, c.config, []train.Tensor{parameter("p", n)}, func(trainer *train.Trainer) error {
				before := all.World().WANBytes()
				for range steps {
					if err := trainer.Step(1); err != nil {
						return err
					}
				}
				sent, err := mpi.AllreduceValue(trainer.Comm(), all.World().WANBytes()-before, mpi.Sum)
				if got := float64(sent) / (2 * n * steps); err == nil && math.Abs(got/c.perValue-1) > 0.3*min(1, 0.1/c.perValue)+0.05 {
					return fmt.Errorf("%.3f bytes a value and step, want %v", got, c.perValue)
				}
				return err
			})
		})
		if err != nil {
			t.Errorf("%+v: %v", c.config, err)
		}
	}
}

func TestErrorFeedbackDeliversWhatRoundingDrops(t *testing.T) {
	const steps, small = 1000, 1e-3 // an eighth of int8's unit, beside a 1
	err := launch([]int{1, 1}, func(all *mpi.Comm) error {
		p, total := parameter("p", 2), 0.0
		grad := p.Grad.(train.Slice)
		return inLoop(all, train.Config{Compression: train.Int8}, []train.Tensor{p}, func(trainer *train.Trainer) error {
			for step := range steps + 1 {
				grad[0], grad[1] = 1, small
				if step == 0 {
					grad[0] = float32(math.Inf(1))
				}
				if err := trainer.Step(1); err != nil {
					return err
				}
				if step > 0 {
					total += float64(grad[1])
				} else if !math.IsNaN(float64(grad[0])) {
					return fmt.Errorf("an overflow arrived as %v", grad[0])
				}
			}
			if !(math.Abs(total-steps*small) < 1.0/127) {
				return fmt.Errorf("the small gradients add up to %v, want %v", total, steps*small)
			}
			return nil
		})
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestReadyStartsTheSumBeforeStep(t *testing.T) {
	const n = 10_000
	for _, name := range []string{"first", "last"} {
		err := launch([]int{2, 2}, func(all *mpi.Comm) error {
			tensors := []train.Tensor{parameter("first", n), parameter("last", n)}
			return inLoop(all, train.Config{FusionBytes: 1}, tensors, func(trainer *train.Trainer) error {
				before := all.World().WANBytes()
				trainer.Ready(name)
				if all.World().Rank() == 0 && !eventually(func() bool { return all.World().WANBytes()-before >= 4*n }) {
					return errors.New("nothing crossed before Step")
				}
				return trainer.Step(1)
			})
		})
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestReadyFromManyGoroutines(t *testing.T) {
	err := launch([]int{2, 1}, func(all *mpi.Comm) error {
		var tensors []train.Tensor
		for i := range 12 {
			tensors = append(tensors, parameter(fmt.Sprint(i), 1))
		}
		return inLoop(all, train.Config{FusionBytes: 8}, tensors, func(trainer *train.Trainer) error {
			var backward sync.WaitGroup
			for i, p := range tensors {
				backward.Go(func() {
					p.Grad.(train.Slice)[0] = float32(i * (all.Rank() + 1))
					trainer.Ready(p.Name)
				})
			}
			backward.Wait()
			err := trainer.Step(2)
			for i, p := range tensors {
				near(t, p.Grad.(train.Slice), []float32{float32(i)}, 1e-5)
			}
			return err
		})
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestStallReportNamesTheTensorAndTheRanks(t *testing.T) {
	var log journal
	const want = `in step 1: gradient "early" is missing from rank 0 of facet facet0 on host0, rank 1 of facet facet1 on host0. `
	err := launch([]int{2, 2}, func(all *mpi.Comm) error {
		tensors := []train.Tensor{parameter("early", 3), parameter("late", 3)}
		return inLoop(all, train.Config{StallAfter: 20 * time.Millisecond, Log: &log}, tensors, func(trainer *train.Trainer) error {
			if err := trainer.Step(1); err != nil {
				return err
			}
			trainer.Ready("late")
			if all.Rank() == 1 || all.Rank() == 2 {
				trainer.Ready("early")
			}
			if err := trainer.Comm().Barrier(); err != nil {
				return err
			}
			if all.Rank() == 0 || all.Rank() == 3 {
				eventually(func() bool { return strings.Contains(log.String(), want) })
			}
			return trainer.Step(1)
		})
	})
	if err != nil || !strings.Contains(log.String(), want) {
		t.Fatalf("error %v; the log lacks %q:\n%s", err, want, &log)
	}
}

func TestMisuse(t *testing.T) {
	p := parameter("p", 2)
	for want, c := range map[string]struct {
		tensors []train.Tensor
		config  train.Config
		loop    func(*train.Trainer) error
	}{
		"tensor 0 has no name":         {tensors: []train.Tensor{parameter("", 1)}},
		`two tensors are named "p"`:    {tensors: []train.Tensor{p, p}},
		`"q" has no Value`:             {tensors: []train.Tensor{{Name: "q"}}},
		"has 2 values and 1 gradients": {tensors: []train.Tensor{{Name: "q", Value: p.Value, Grad: train.Slice{0}}}},
		"Compression(9)":               {config: train.Config{Compression: 9}},
		"LocalSteps is -1":             {config: train.Config{LocalSteps: -1}},
		"OuterMomentum 1":              {config: train.Config{OuterRate: 1, OuterMomentum: 1}},
		"given -1 samples":             {loop: func(t *train.Trainer) error { return t.Step(-1) }},
		"Run was called inside Run":    {loop: func(t *train.Trainer) error { return t.Run(nil) }},
		`Ready("q"): no tensor`:        {loop: func(t *train.Trainer) error { t.Ready("q"); return t.Step(1) }},
		"called twice":                 {tensors: []train.Tensor{p}, loop: func(t *train.Trainer) error { t.Ready("p"); t.Ready("p"); return t.Step(1) }},
		"returned without Step":        {tensors: []train.Tensor{p}, loop: func(t *train.Trainer) error { t.Ready("p"); return nil }},
	} {
		wantError(t, launch([]int{1}, func(all *mpi.Comm) error { return inLoop(all, c.config, c.tensors, c.loop) }), want)
	}
	wantError(t, launch([]int{1}, func(all *mpi.Comm) error {
		trainer, _ := train.New(all, noUpdate, nil, train.Config{})
		return trainer.Step(1)
	}), "Step works only inside the loop")
}

func TestRanksThatDisagree(t *testing.T) {
	step := func(t *train.Trainer) error { return t.Step(1) }
	for want, rank := range map[string]func(*mpi.Comm) error{
		`has parameter "p" of length 2 where rank 0 of facet facet0 on host0 has parameter "p" of length 1`: func(c *mpi.Comm) error {
			return inLoop(c, train.Config{}, []train.Tensor{parameter("p", 1+c.Rank())}, step)
		},
		"has no more tensors where": func(c *mpi.Comm) error {
			return inLoop(c, train.Config{}, []train.Tensor{parameter("p", 1)}[c.Rank():], step)
		},
		"LocalSteps 2": func(c *mpi.Comm) error { return inLoop(c, train.Config{LocalSteps: 1 + c.Rank()}, nil, step) },
	} {
		wantError(t, launch([]int{1, 1}, rank), want)
	}
}

// A rank that keeps its error to itself must not leave the others waiting.
func TestOneRanksErrorReachesAll(t *testing.T) {
	broken := errors.New("broken")
	err := launch([]int{2, 2}, func(all *mpi.Comm) error {
		err := inLoop(all, train.Config{}, []train.Tensor{parameter("p", 1)}, func(trainer *train.Trainer) error {
			if all.Rank() == 3 {
				return broken
			}
			return trainer.Step(1)
		})
		if err == nil || errors.Is(err, broken) != (all.Rank() == 3) {
			return fmt.Errorf("Run returned %v", err) //nolint:errorlint // it may be nil
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestBroadcastAndAverage(t *testing.T) {
	err := launch([]int{2, 1}, func(all *mpi.Comm) error {
		model := newRegression(all.Rank())
		if err := train.Broadcast(all, 2, model.tensors()...); err != nil {
			return err
		}
		if want := newRegression(2); !slices.Equal(model.weights, want.weights) || !slices.Equal(model.velocity, want.velocity) {
			return fmt.Errorf("after Broadcast: %v", model)
		}
		means, err := train.Average(all, all.Rank(), float64(6*all.Rank()), 1)
		if err == nil && !slices.Equal(means, []float64{6, 1}) {
			return fmt.Errorf("the means are %v", means)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
