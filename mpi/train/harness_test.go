package train_test

import (
	"bytes"
	"context"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/gompirun/gompi/mpi"
	"github.com/gompirun/gompi/mpi/train"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// launch runs a job with a facet of each size, two ranks to a host.
func launch(sizes []int, rank func(all *mpi.Comm) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	defer cancel()
	var facets []mpi.Facet
	for _, size := range sizes {
		facets = append(facets, mpi.Facet{Size: size, RanksPerHost: 2})
	}
	return mpi.Run(ctx, 1, func(w *mpi.World) error {
		all, err := w.Port("all")
		if err != nil {
			return err
		}
		return rank(all.Comm)
	}, mpi.WithFacets(facets...), mpi.WithSurvival())
}

const (
	features = 40
	examples = 409
	batch    = 17 // which leaves one example for the last batch, and so some ranks with none
)

var (
	names = []string{"a", "b", "empty", "c", "d"}
	cuts  = []int{0, 3, 20, 20, 21, features}

	truth, inputs = func() ([]float32, [][]float32) {
		random := rand.New(rand.NewPCG(1, 2))
		rows := make([][]float32, examples+1)
		for i := range rows {
			for range features {
				rows[i] = append(rows[i], float32(random.NormFloat64()))
			}
		}
		return rows[0], rows[1:]
	}()
)

// regression learns truth from its products with inputs, by descent with momentum.
type regression struct{ weights, grad, velocity []float32 }

// newRegression starts each rank differently, so that only a broadcast makes them agree.
func newRegression(rank int) *regression {
	start := func() []float32 { return slices.Repeat([]float32{float32(rank)}, features) }
	return &regression{start(), start(), start()}
}

// opaque is a Vector that the trainer can reach only through its methods, like a device array.
type opaque struct{ train.Slice }

func (r *regression) tensors() []train.Tensor {
	tensors := []train.Tensor{{Name: "velocity", Value: train.Slice(r.velocity)}}
	for i, name := range names {
		value, grad := train.Slice(r.weights[cuts[i]:cuts[i+1]]), train.Slice(r.grad[cuts[i]:cuts[i+1]])
		tensors = append(tensors, train.Tensor{Name: name, Value: value, Grad: grad})
		if name == "b" {
			tensors[i+1].Value, tensors[i+1].Grad = opaque{value}, opaque{grad}
		}
	}
	return tensors
}

func (r *regression) backward(batch []int) {
	clear(r.grad)
	for _, example := range batch {
		var miss float32
		for i, x := range inputs[example] {
			miss += x * (r.weights[i] - truth[i])
		}
		for i, x := range inputs[example] {
			r.grad[i] += miss * x
		}
	}
}

func (r *regression) Update(int) error {
	for i, g := range r.grad {
		r.velocity[i] = 0.5*r.velocity[i] + g
		r.weights[i] -= 0.04 * r.velocity[i]
	}
	return nil
}

// job is a whole training of a regression.
type job struct {
	facets []int
	steps  int
	config train.Config
	order  uint64 // seeds each rank's order of Ready calls
	// before and after are called around each step.
	before, after func(t *train.Trainer, all *mpi.Comm) error
}

// run returns the final weights of each rank that finishes.
func (j job) run() (map[int][]float32, error) {
	var mu sync.Mutex
	results := map[int][]float32{}
	if j.config.Log == nil {
		j.config.Log = io.Discard
	}
	err := launch(j.facets, func(all *mpi.Comm) error {
		model := newRegression(all.Rank())
		sampler, _ := train.NewSampler(examples, batch, 7)
		config := j.config
		if all.Rank() > 0 {
			config.Checkpoint, config.Identity = "", ""
		}
		t, err := train.New(all, model, model.tensors(), config)
		if err != nil {
			return err
		}
		random := rand.New(rand.NewPCG(j.order, uint64(all.Rank())))
		call := func(hook func(*train.Trainer, *mpi.Comm) error) error {
			if hook == nil {
				return nil
			}
			return hook(t, all)
		}
		if err := t.Run(func() error {
			for t.Steps() < j.steps {
				if err := call(j.before); err != nil {
					return err
				}
				batch := sampler.Batch(t.Steps(), t.Comm().Rank(), t.Comm().Size())
				model.backward(batch)
				for _, i := range random.Perm(len(names))[:random.IntN(len(names)+1)] {
					t.Ready(names[i])
				}
				if err := t.Step(len(batch)); err != nil {
					return err
				}
				if err := call(j.after); err != nil {
					return err
				}
			}
			return nil
		}); err != nil {
			return err
		}
		mu.Lock()
		defer mu.Unlock()
		results[all.Rank()] = model.weights
		return nil
	})
	return results, err
}

// weights runs the job, and checks that all replicas have the same bits.
func (j job) weights(t *testing.T) []float32 {
	t.Helper()
	results, err := j.run()
	if err != nil {
		t.Fatal(err)
	}
	return replica(t, results)
}

func replica(t *testing.T, results map[int][]float32) (common []float32) {
	t.Helper()
	for rank, weights := range results {
		if common != nil && !slices.Equal(weights, common) {
			t.Fatalf("rank %d has\n%v\nand another has\n%v", rank, weights, common)
		}
		common = weights
	}
	if common == nil {
		t.Fatal("no rank finished")
	}
	return common
}

func near(t *testing.T, got, want []float32, tolerance float64) {
	t.Helper()
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= tolerance) {
			t.Fatalf("element %d is %v, want %v within %v", i, got[i], want[i], tolerance)
		}
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want one with %q", err, text)
	}
}

// journal is a Log for all ranks.
type journal struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (j *journal) Write(p []byte) (int, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.text.Write(p)
}

func (j *journal) String() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.text.String()
}

// eventually waits up to a minute for a condition.
func eventually(condition func() bool) bool {
	for deadline := time.Now().Add(time.Minute); !condition(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

type updater func(step int) error

func (u updater) Update(step int) error { return u(step) }

var noUpdate = updater(func(int) error { return nil })

func parameter(name string, n int) train.Tensor {
	return train.Tensor{Name: name, Value: make(train.Slice, n), Grad: make(train.Slice, n)}
}

// inLoop runs loop on a trainer of the given tensors that never changes them.
func inLoop(c *mpi.Comm, cfg train.Config, tensors []train.Tensor, loop func(*train.Trainer) error) error {
	t, err := train.New(c, noUpdate, tensors, cfg)
	if err != nil {
		return err
	}
	return t.Run(func() error { return loop(t) })
}

// modes are the ways to join facets. Their buckets hold one or two tensors.
var modes = map[string]train.Config{
	"plain":      {FusionBytes: 80},
	"int8":       {FusionBytes: 80, Compression: train.Int8},
	"local":      {FusionBytes: 80, LocalSteps: 5, OuterRate: 0.9, OuterMomentum: 0.3},
	"local-int8": {FusionBytes: 80, LocalSteps: 6, Compression: train.Int8},
}
