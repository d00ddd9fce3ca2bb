package train_test

import (
	"context"
	"fmt"
	"log"

	"github.com/gompirun/gompi/mpi"
	"github.com/gompirun/gompi/mpi/train"
)

// line is a model, y = slope·x + intercept, and its own optimiser.
type line struct{ value, grad train.Slice }

func (l line) Update(int) error {
	for i, g := range l.grad {
		l.value[i] -= 0.5 * g
	}
	return nil
}

// Two facets of two ranks fit a line to 100 points, and talk once in ten steps.
func Example() {
	fit := func(w *mpi.World) error {
		all, err := w.Port("all")
		if err != nil {
			return err
		}
		sampler, err := train.NewSampler(100, 20, 1)
		if err != nil {
			return err
		}
		model := line{make(train.Slice, 2), make(train.Slice, 2)}
		t, err := train.New(all.Comm, model, []train.Tensor{{Name: "line", Value: model.value, Grad: model.grad}},
			train.Config{Compression: train.Int8, LocalSteps: 10, OuterRate: 1, OuterMomentum: 0.5})
		if err != nil {
			return err
		}
		err = t.Run(func() error {
			for t.Steps() < 300 {
				batch := sampler.Batch(t.Steps(), t.Comm().Rank(), t.Comm().Size())
				clear(model.grad)
				for _, i := range batch {
					x := float32(i) / 100
					miss := model.value[0]*x + model.value[1] - (3*x + 2)
					model.grad[0] += miss * x
					model.grad[1] += miss
				}
				if err := t.Step(len(batch)); err != nil {
					return err
				}
			}
			return nil
		})
		if all.Rank() == 0 {
			fmt.Printf("y = %.2fx + %.2f\n", model.value[0], model.value[1])
		}
		return err
	}
	if err := mpi.Run(context.Background(), 2, fit, mpi.WithFacets(mpi.Facet{}, mpi.Facet{})); err != nil {
		log.Fatal(err)
	}
	// Output: y = 3.00x + 2.00
}
