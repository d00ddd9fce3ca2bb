// Command products runs many small matrix products on a GPU, each as its own task, and checks them.
// Build it with -tags cuda.
package main

import (
	"flag"
	"fmt"
	"slices"
	"time"

	"gonum.org/v1/gonum/blas"

	"github.com/gompirun/gompi/gpu"
	"github.com/gompirun/gompi/mpi"
	"github.com/gompirun/gompi/mpi/tasks"
	"github.com/gompirun/gompi/mpi/tasks/gemm"
)

var (
	count   = flag.Int("tasks", 10_000, "how many")
	order   = flag.Int("n", 16, "the matrices' order")
	batches = flag.Bool("batches", true, "let tasks run in batches, and not one by one")

	device  *gpu.Device
	batched = gemm.Register[float32]("batched", func() *gpu.Device { return device })
	single  = tasks.Register("single", func(_ *tasks.Task, p gemm.Product[float32]) (gemm.Matrix[float32], error) {
		n := *order
		c := gemm.Matrix[float32]{Rows: n, Cols: n, Data: make([]float32, n*n)}
		return c, gpu.HostGemm(device, blas.NoTrans, blas.NoTrans, n, n, n, 1, p.A.Data, n, p.B.Data, n, 0, c.Data, n)
	})
)

func main() {
	flag.Parse()
	mpi.Main(func(w *mpi.World) (err error) {
		if device, err = gpu.ForRank(w.Place().LocalRank); err != nil {
			return err
		}
		return tasks.Run(w, drive, tasks.WithGPU(true))
	})
}

func filled(value int) gemm.Matrix[float32] {
	m := gemm.Matrix[float32]{Rows: *order, Cols: *order, Data: make([]float32, *order**order)}
	for i := range m.Data {
		m.Data[i] = float32(value)
	}
	return m
}

func drive(t *tasks.Task) error {
	multiply := single
	if *batches {
		multiply = batched
	}
	products := make([]gemm.Product[float32], *count)
	for i := range products {
		products[i] = gemm.Product[float32]{A: filled(i % 1000), B: filled(2)}
	}
	start := time.Now()
	results, err := tasks.GetAll(tasks.Map(t, multiply, products, tasks.On(tasks.GPU())))
	if err != nil {
		return err
	}
	elapsed := time.Since(start)
	for i, c := range results {
		if !slices.Equal(c.Data, filled(i%1000*2**order).Data) {
			return fmt.Errorf("product %d is wrong", i)
		}
	}
	fmt.Printf("%d right products, batches %t: %.0f a second\n", *count, *batches, float64(*count)/elapsed.Seconds())
	return nil
}
