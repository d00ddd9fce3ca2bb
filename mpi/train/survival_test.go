package train_test

import (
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

// killAt returns a hook that kills each listed rank before the given step.
func killAt(steps map[int]int) func(*train.Trainer, *mpi.Comm) error {
	return func(t *train.Trainer, all *mpi.Comm) error {
		if step, ok := steps[all.Rank()]; ok && t.Steps() >= step {
			all.World().Kill()
		}
		return nil
	}
}

func TestSurvivorsFinish(t *testing.T) {
	for name, config := range modes {
		for loss, deaths := range map[string]map[int]int{
			"a facet":        {2: 12, 3: 12},
			"two facets":     {2: 6, 3: 7, 4: 31, 5: 31},
			"a leader":       {4: 10},
			"the first rank": {0: 14},
		} {
			t.Run(name+"/"+loss, func(t *testing.T) {
				var log journal
				config.Log, config.OuterRate, config.OuterMomentum = &log, 1, 0.3
				results, err := job{facets: []int{2, 2, 2}, steps: 90, config: config, before: killAt(deaths)}.run()
				if err != nil || len(results) != 6-len(deaths) || !strings.Contains(log.String(), "train: lost rank") {
					t.Fatalf("%d ranks finished, with the error %v and the log:\n%s", len(results), err, &log)
				}
				near(t, replica(t, results), truth, 0.1)
			})
		}
	}
}

// No synchronous step may be lost or repeated, so the result is that of an unbroken run.
func TestDeathAtAnyMoment(t *testing.T) {
	const steps = 12
	want := job{facets: []int{1}, steps: steps}.weights(t)
	rounds := 40
	if testkit.Full() {
		rounds = 300
	}
	random := rand.New(rand.NewPCG(3, 4))
	for round := range rounds {
		victims := [][]int{{2, 3}, {4}, {1}, {1, 2, 4}}[round%4]
		step, delay := random.IntN(steps), time.Duration(random.IntN(3000))*time.Microsecond
		var killers sync.WaitGroup
		j := job{facets: []int{2, 2, 1}, steps: steps, config: modes[[]string{"plain", "local-int8"}[round/4%2]]}
		j.before = func(t *train.Trainer, all *mpi.Comm) error {
			if t.Steps() == step && slices.Contains(victims, all.Rank()) {
				// Victims die one after another, so some die while the others recover.
				killers.Go(func() { time.Sleep(delay * time.Duration(all.Rank()) / 4); all.World().Kill() })
			}
			return nil
		}
		results, err := j.run()
		killers.Wait()
		if err != nil || len(results) < 5-len(victims) {
			t.Fatalf("round %d: %d ranks finished: %v", round, len(results), err)
		}
		if got := replica(t, results); j.config.LocalSteps == 0 {
			near(t, got, want, 1e-5)
		}
	}
}

// The survivors have no step left in which to make up for the exchange that is lost.
func TestDeathInTheLastExchangeKeepsTheRound(t *testing.T) {
	for _, steps := range []int{4, 5} {
		j := job{facets: []int{1, 1, 1}, steps: steps, config: modes["local"]}
		var waiting sync.WaitGroup
		waiting.Add(2)
		j.before = func(t *train.Trainer, all *mpi.Comm) error {
			if all.Rank() == 2 {
				waiting.Wait()
				all.World().Kill()
			}
			return nil
		}
		j.after = func(t *train.Trainer, all *mpi.Comm) error {
			if t.Steps() == steps {
				waiting.Done()
			}
			return nil
		}
		if got := j.weights(t); slices.Equal(got, newRegression(0).weights) {
			t.Errorf("after %d steps, the weights are those of the start", steps)
		}
	}
}
