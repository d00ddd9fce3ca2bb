package train_test

import (
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gompirun/gompi/mpi"
	"github.com/gompirun/gompi/mpi/train"
)

type optimizer interface {
	train.Optimizer
	Skipped() int
}

// Each result is PyTorch's, after five steps from 1, -2, 3 on the gradient 2x + step.
var optimizers = map[string]struct {
	make func([]train.Tensor) optimizer
	want []float32
}{
	"SGD": {func(p []train.Tensor) optimizer { return train.NewSGD(p, 0.1) }, []float32{-0.491520, -1.474560, 0.163840}},
	"Nesterov": {func(p []train.Tensor) optimizer {
		o := train.NewSGD(p, 0.2)
		o.Momentum, o.Nesterov, o.WeightDecay, o.Schedule = 0.9, true, 0.01, func(int) float32 { return 0.5 }
		return o
	}, []float32{-2.208133, -0.959053, -3.040853}},
	"AdamW": {func(p []train.Tensor) optimizer {
		o := train.NewAdam(p, 0.1)
		o.WeightDecay = 0.1
		return o
	}, []float32{0.462609, -1.489388, 2.360649}},
}

// descend takes steps up to the given one. In those that are spoiled, one rank's gradient is bad.
func descend(t *testing.T, newOptimizer func([]train.Tensor) optimizer, config train.Config, steps int, spoiled map[int]float32) (result []float32, skipped int) {
	t.Helper()
	if err := launch([]int{1, 1}, func(all *mpi.Comm) error {
		x, grad := train.Slice{1, -2, 3}, make(train.Slice, 3)
		tensors := []train.Tensor{{Name: "x", Value: x[:1], Grad: grad[:1]}, {Name: "y", Value: opaque{x[1:]}, Grad: opaque{grad[1:]}}}
		o := newOptimizer(tensors)
		trainer, err := train.New(all, o, tensors, config)
		if err != nil {
			return err
		}
		return trainer.Run(func() error {
			for trainer.Steps() < steps {
				for i := range x {
					grad[i] = 2*x[i] + float32(trainer.Steps()-o.Skipped())
				}
				if bad, ok := spoiled[trainer.Steps()]; ok && all.Rank() == 1 {
					grad[2] = bad
				}
				if err := trainer.Step(1); err != nil {
					return err
				}
			}
			if all.Rank() == 0 {
				result, skipped = x, o.Skipped()
			}
			return trainer.Checkpoint()
		})
	}); err != nil {
		t.Fatal(err)
	}
	return result, skipped
}

func TestOptimizers(t *testing.T) {
	for name, o := range optimizers {
		t.Run(name, func(t *testing.T) {
			unbroken, _ := descend(t, o.make, train.Config{}, 5, nil)
			near(t, unbroken, o.want, 1e-5)

			var log journal
			config := train.Config{Checkpoint: filepath.Join(t.TempDir(), "model"), Log: &log}
			spoiled := map[int]float32{1: nan, 4: -infinity}
			descend(t, o.make, config, 3, spoiled)
			got, skipped := descend(t, o.make, config, 7, spoiled)
			if !slices.Equal(got, unbroken) || skipped != 2 || strings.Count(log.String(), `skipped step 1, in which the gradient of "y"`) != 1 {
				t.Errorf("resumed, with %d steps skipped: got %v, want %v\n%s", skipped, got, unbroken, &log)
			}
		})
	}
}

func TestAdamSkipsAGradientWhoseSquareOverflows(t *testing.T) {
	got, skipped := descend(t, optimizers["AdamW"].make, train.Config{Log: io.Discard}, 6, map[int]float32{2: 1e25})
	if near(t, got, optimizers["AdamW"].want, 1e-5); skipped != 1 {
		t.Errorf("%d steps were skipped", skipped)
	}
}

func TestClipNorm(t *testing.T) {
	sgd := optimizers["SGD"].make
	// The first gradient is 2, -4, 6, whose norm is 7.4833.
	got, _ := descend(t, sgd, train.Config{Clip: train.ClipNorm(0.74833)}, 1, nil)
	near(t, got, []float32{0.98, -1.96, 2.94}, 1e-5)
	got, skipped := descend(t, sgd, train.Config{Clip: train.ClipNorm(100), Log: io.Discard}, 6, map[int]float32{0: infinity})
	if near(t, got, optimizers["SGD"].want, 1e-5); skipped != 1 {
		t.Errorf("%d steps were skipped", skipped)
	}
}
