package blas_test

import (
	"fmt"

	gonum "gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"

	"github.com/gompirun/gompi/blas"
)

func Example() {
	blas64.Use(blas.Implementation{})

	a := mat.NewDense(2, 3, []float64{1, 2, 3, 4, 5, 6})
	b := mat.NewDense(3, 2, []float64{1, 0, 0, 1, 1, 1})
	var c mat.Dense
	c.Mul(a, b)
	fmt.Println(mat.Formatted(&c))
	// Output:
	// ⎡ 4   5⎤
	// ⎣10  11⎦
}

func ExampleImplementation_Sgemm() {
	// A layer of a neural network: outputs = inputs·weightsᵀ.
	const batch, in, out = 2, 3, 2
	inputs := []float32{1, 2, 3, 4, 5, 6}
	weights := []float32{1, 0, 0, 1, 1, 1}
	outputs := make([]float32, batch*out)

	blas.Implementation{}.Sgemm(gonum.NoTrans, gonum.Trans, batch, out, in,
		1, inputs, in, weights, in, 0, outputs, out)
	fmt.Println(outputs)
	// Output: [1 6 4 15]
}
