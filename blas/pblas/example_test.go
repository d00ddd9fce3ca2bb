package pblas_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/mat"

	"github.com/gompirun/gompi/blas/pblas"
	"github.com/gompirun/gompi/mpi"
)

// Four ranks compute AᵀA for a matrix that rank 0 holds.
func Example() {
	err := mpi.Run(context.Background(), 4, func(w *mpi.World) error {
		grid, err := pblas.NewGrid(w.Comm, pblas.Options{Block: 1})
		if err != nil {
			return err
		}
		defer grid.Free()

		var whole *mat.Dense
		if w.Rank() == 0 {
			whole = mat.NewDense(3, 2, []float64{1, 2, 3, 4, 5, 6})
		}
		a, err := pblas.Scatter[float64](grid, whole, 0)
		if err != nil {
			return err
		}
		c, err := pblas.NewMatrix[float64](grid, 2, 2)
		if err != nil {
			return err
		}
		if err := pblas.Gemm(blas.Trans, blas.NoTrans, 1, a, a, 0, c); err != nil {
			return err
		}
		product, err := c.Gather(0)
		if product != nil {
			fmt.Println(mat.Formatted(product))
		}
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// ⎡35  44⎤
	// ⎣44  56⎦
}

// Conjugate gradients solve A·x = b. Only vectors travel.
func ExampleGemv() {
	err := mpi.Run(context.Background(), 3, func(w *mpi.World) error {
		const n = 5
		grid := must(pblas.NewGrid(w.Comm, pblas.Options{Block: 2, SplitK: true}))
		defer grid.Free()
		vector := func() *pblas.Matrix[float64] { return must(pblas.NewMatrix[float64](grid, n, 1)) }
		a, x, r, p, ap := must(pblas.NewMatrix[float64](grid, n, n)), vector(), vector(), vector(), vector()
		a.Fill(func(i, j int) float64 { return map[int]float64{-1: -1, 0: 2, 1: -1}[i-j] })
		r.Fill(func(int, int) float64 { return 1 }) // b, the residual of x = 0

		for rr, last := must(pblas.Dot(r, r)), 1.0; rr > 1e-20; rr, last = must(pblas.Dot(r, r)), rr {
			pblas.Scale(rr/last, p)
			check(pblas.Axpy(1, r, p))
			check(pblas.Gemv(blas.NoTrans, 1, a, p, 0, ap))
			step := rr / must(pblas.Dot(p, ap))
			check(pblas.Axpy(step, p, x))
			check(pblas.Axpy(-step, ap, r))
		}

		if whole := must(x.Gather(0)); whole != nil {
			fmt.Printf("%.1f\n", mat.Col(nil, 0, whole))
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: [2.5 4.0 4.5 4.0 2.5]
}

// Rank 0 has twice the weight of rank 1, so it owns two of every three block rows.
func ExampleMatrix_Local() {
	err := mpi.Run(context.Background(), 2, func(w *mpi.World) error {
		grid, err := pblas.NewGrid(w.Comm, pblas.Options{Block: 2, Weight: float64(2 - w.Rank())})
		if err != nil {
			return err
		}
		defer grid.Free()
		m, err := pblas.NewMatrix[float32](grid, 12, 3)
		if err != nil {
			return err
		}
		if _, rows, cols := m.Local(); w.Rank() == 0 {
			fmt.Println("rows", rows, "columns", cols)
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: rows [0 1 2 3 6 7 8 9] columns [0 1 2]
}
