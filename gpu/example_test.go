package gpu_test

import (
	"errors"
	"fmt"
	"log"

	"gonum.org/v1/gonum/blas"

	"github.com/gompirun/gompi/gpu"
	"github.com/gompirun/gompi/mpi"
)

// One binary serves nodes with and without a GPU.
func ExampleOpen() {
	device, err := gpu.Open(0)
	if errors.Is(err, gpu.ErrUnavailable) {
		fmt.Println("using the CPU:", err)
		return
	} else if err != nil {
		log.Fatal(err)
	}
	defer device.Close()
	fmt.Println("using", device)
}

// Each rank squares a matrix on its GPU, and the ranks add up the squares.
func ExampleArray_Buffer() {
	mpi.Main(func(w *mpi.World) error {
		device, err := gpu.ForRank(w.Place().LocalRank)
		if err != nil {
			return err
		}
		defer device.Close()

		both, err := gpu.NewArray[float64](device, 8)
		if err != nil {
			return err
		}
		a, square := both.Slice(0, 4), both.Slice(4, 8)
		if err := a.Upload([]float64{1, 2, 3, 4}); err != nil {
			return err
		}
		if err := gpu.Gemm(device.Stream(), blas.NoTrans, blas.NoTrans, 2, 2, 2, 1, a, 2, a, 2, 0, square, 2); err != nil {
			return err
		}
		return w.Allreduce(square.Buffer(), square.Buffer(), mpi.Sum)
	})
}

// C stays on the device while the panels, here a column and a row, arrive.
func ExampleProduct() {
	device, err := gpu.Open(0)
	if err != nil {
		log.Fatal(err)
	}
	defer device.Close()

	c := make([]float64, 2*2)
	product, err := gpu.NewProduct(device, 2, 2, 0, c, 2)
	if err != nil {
		log.Fatal(err)
	}
	defer product.Close()
	for _, panel := range [][]float64{{1, 2}, {3, 4}} {
		if err := product.Add(blas.NoTrans, blas.NoTrans, 1, 1, panel, 1, panel, 2); err != nil {
			log.Fatal(err)
		}
	}
	if err := product.Finish(); err != nil {
		log.Fatal(err)
	}
	fmt.Println(c) // [10 14 14 20]
}
