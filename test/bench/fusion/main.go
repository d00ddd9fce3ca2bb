// Fusion times the averaging of many small gradients by a trainer, and by one Allreduce each.
//
//	GOMPI_TRANSPORT=tcp gompirun -n 2 fusion
//
// With -overlap it times a step whose gradients are announced during the backward pass, and one whose are not.
package main

import (
	"flag"
	"fmt"
	"slices"
	"time"

	"github.com/gompirun/gompi/mpi"
	"github.com/gompirun/gompi/mpi/train"
)

var (
	count   = flag.Int("tensors", 200, "the number of tensors")
	overlap = flag.Bool("overlap", false, "time overlap instead of fusion")
	rounds  = flag.Int("rounds", 100, "how often each way is timed")
)

type noUpdate struct{}

func (noUpdate) Update(int) error { return nil }

func main() {
	flag.Parse()
	mpi.Main(func(w *mpi.World) error {
		if *overlap {
			return timeOverlap(w)
		}
		for _, length := range []int{16, 256, 1024} {
			if err := compare(w.Comm, length); err != nil {
				return err
			}
		}
		return nil
	})
}

func newTensors(count, length int) []train.Tensor {
	tensors := make([]train.Tensor, count)
	for i := range tensors {
		tensors[i] = train.Tensor{Name: fmt.Sprint(i), Value: make(train.Slice, length), Grad: make(train.Slice, length)}
	}
	return tensors
}

func compare(c *mpi.Comm, length int) error {
	tensors := newTensors(*count, length)
	t, err := train.New(c, noUpdate{}, tensors, train.Config{})
	if err != nil {
		return err
	}
	oneByOne := func() error {
		for _, tensor := range tensors {
			grad := tensor.Grad.(train.Slice)
			if err := c.Allreduce(mpi.Slice(grad), mpi.Slice(grad), mpi.Sum); err != nil {
				return err
			}
			share := 1 / float32(c.Size())
			for i := range grad {
				grad[i] *= share
			}
		}
		return nil
	}
	fused := func() error {
		for _, tensor := range slices.Backward(tensors) {
			t.Ready(tensor.Name)
		}
		return t.Step(1)
	}

	slow, err := median(oneByOne)
	if err != nil {
		return err
	}
	var fast time.Duration
	err = t.Run(func() (err error) {
		fast, err = median(fused)
		return err
	})
	if err == nil && c.Rank() == 0 {
		fmt.Printf("%d ranks, %d tensors of %4d floats: one by one %v, fused %v, %.1f times as fast\n",
			c.Size(), *count, length, slow.Round(time.Microsecond), fast.Round(time.Microsecond), float64(slow)/float64(fast))
	}
	return err
}

func median(work func() error) (time.Duration, error) {
	times := make([]time.Duration, *rounds)
	for i := range times {
		start := time.Now()
		if err := work(); err != nil {
			return 0, err
		}
		times[i] = time.Since(start)
	}
	slices.Sort(times)
	return times[len(times)/2], nil
}
