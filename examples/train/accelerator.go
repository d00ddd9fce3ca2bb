package main

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"

	"github.com/gompirun/gompi/gpu"
	"github.com/gompirun/gompi/mpi/train"
)

type array = gpu.Array[float32]

// accelerator keeps the whole network on a GPU, and builds every operation from gpu.Gemm and gpu.Reduce.
type accelerator struct {
	*gpu.Device
	constants map[float32]array
	err       error
}

func (a *accelerator) check(err error) { a.err = cmp.Or(a.err, err) }
func (a *accelerator) Err() error      { return a.err }

func (a *accelerator) vector(n int) train.Vector {
	v, err := gpu.NewArray[float32](a.Device, n)
	a.check(err)
	return v
}

func (a *accelerator) upload(dst train.Vector, src []float32)   { a.check(dst.Upload(src)) }
func (a *accelerator) download(dst []float32, src train.Vector) { a.check(src.Download(dst)) }

func (a *accelerator) gemm(tA, tB blas.Transpose, m, n, k int, x, y train.Vector, beta float32, c train.Vector) {
	lda, ldb := strides(tA, tB, m, n, k)
	a.check(gpu.Gemm(a.Stream(), tA, tB, m, n, k, 1, x.(array), lda, y.(array), ldb, beta, c.(array), n))
}

// constant returns an array of at least n copies of value.
func (a *accelerator) constant(value float32, n int) array {
	if a.constants[value].Len() < n {
		a.check(a.constants[value].Free())
		a.constants[value] = a.vector(n).(array)
		a.upload(a.constants[value], slices.Repeat([]float32{value}, n))
	}
	return a.constants[value]
}

// combine computes y = op(x, y) for the first n elements.
func (a *accelerator) combine(op gpu.Op, x, y train.Vector, n int) {
	if a.err == nil && n > 0 {
		a.check(gpu.Reduce(a.Stream(), op, x.(array).Slice(0, n), y.(array).Slice(0, n)))
	}
}

func (a *accelerator) relu(v train.Vector, n int) { a.combine(gpu.Max, a.constant(0, n), v, n) }

// gate turns output into a mask of zeros and ones, by scaling it up and capping it.
func (a *accelerator) gate(delta, output train.Vector, n int) {
	a.combine(gpu.Prod, a.constant(math.MaxFloat32, n), output, n)
	a.combine(gpu.Min, a.constant(1, n), output, n)
	a.combine(gpu.Prod, output, delta, n)
}

// axpby computes y = alpha·x + beta·y, as the product of 1 and a row.
func (a *accelerator) axpby(alpha float32, x train.Vector, beta float32, y train.Vector) {
	n := x.Len()
	a.check(gpu.Gemm(a.Stream(), blas.NoTrans, blas.NoTrans, 1, n, 1, alpha, a.constant(1, 1), 1, x.(array), n, beta, y.(array), n))
}

func (a *accelerator) descend(value, gradient, velocity train.Vector, rate float32) {
	a.axpby(1, gradient, momentum, velocity)
	a.axpby(weightDecay, value, 1, velocity)
	a.axpby(-rate, velocity, 1, value)
}
