package main

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/blas"

	fastblas "github.com/gompirun/gompi/blas"
	"github.com/gompirun/gompi/gpu"
	"github.com/gompirun/gompi/mpi/train"
)

// machine holds vectors and computes on them: the processor, or a GPU.
// Operations work on the start of a vector, and leave their first error for Err.
type machine interface {
	vector(n int) train.Vector
	upload(dst train.Vector, src []float32)
	download(dst []float32, src train.Vector)
	// gemm computes c = op(a)·op(b) + beta·c, where c is m×n and the sums have k terms.
	gemm(tA, tB blas.Transpose, m, n, k int, a, b train.Vector, beta float32, c train.Vector)
	// relu zeroes the negative elements.
	relu(v train.Vector, n int)
	// gate zeroes the elements of delta where relu left a zero in output. It may overwrite output.
	gate(delta, output train.Vector, n int)
	// descend computes velocity = momentum·velocity + gradient + weightDecay·value, then value -= rate·velocity.
	descend(value, gradient, velocity train.Vector, rate float32)

	Err() error
	Close() error
	fmt.Stringer
}

func chooseMachine(useGPU string, localRank int) (machine, error) {
	if useGPU == "off" {
		return processor{}, nil
	}
	device, err := gpu.ForRank(localRank)
	switch {
	case err == nil:
		return &accelerator{Device: device, constants: map[float32]array{}}, nil
	case useGPU == "auto" && errors.Is(err, gpu.ErrUnavailable):
		return processor{}, nil
	}
	return nil, err
}

// strides returns the row lengths of gemm's a and b.
func strides(tA, tB blas.Transpose, m, n, k int) (lda, ldb int) {
	lda, ldb = k, n
	if tA == blas.Trans {
		lda = m
	}
	if tB == blas.Trans {
		ldb = k
	}
	return max(lda, 1), max(ldb, 1)
}

type processor struct{}

func (processor) vector(n int) train.Vector                { return make(train.Slice, n) }
func (processor) upload(dst train.Vector, src []float32)   { copy(dst.(train.Slice), src) }
func (processor) download(dst []float32, src train.Vector) { copy(dst, src.(train.Slice)) }
func (processor) Err() error                               { return nil }
func (processor) Close() error                             { return nil }
func (processor) String() string                           { return "the processor (" + fastblas.Kernel() + ")" }

func (processor) gemm(tA, tB blas.Transpose, m, n, k int, a, b train.Vector, beta float32, c train.Vector) {
	lda, ldb := strides(tA, tB, m, n, k)
	fastblas.Implementation{}.Sgemm(tA, tB, m, n, k, 1, a.(train.Slice), lda, b.(train.Slice), ldb, beta, c.(train.Slice), n)
}

// relu and gate work on bits, since a branch on each sign would be mispredicted half the time.
func (processor) relu(v train.Vector, n int) {
	values := v.(train.Slice)[:n]
	for i, x := range values {
		values[i] = math.Float32frombits(uint32(max(int32(math.Float32bits(x)), 0)))
	}
}

func (processor) gate(delta, output train.Vector, n int) {
	deltas := delta.(train.Slice)[:n]
	for i, x := range output.(train.Slice)[:n] {
		onesIfPositive := uint32(-int32(math.Float32bits(x)) >> 31)
		deltas[i] = math.Float32frombits(math.Float32bits(deltas[i]) & onesIfPositive)
	}
}

func (processor) descend(value, gradient, velocity train.Vector, rate float32) {
	w := value.(train.Slice)
	g, v := gradient.(train.Slice)[:len(w)], velocity.(train.Slice)[:len(w)]
	for i := range w {
		// The conversions forbid fused multiply-adds, so replicas on any architectures stay equal.
		v[i] = float32(momentum*v[i]) + g[i] + float32(weightDecay*w[i])
		w[i] -= float32(rate * v[i])
	}
}
