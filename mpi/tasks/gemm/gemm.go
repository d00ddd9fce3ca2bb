// Package gemm runs small matrix products as tasks on GPUs. Each product is submitted
// alone, and a rank runs those in its queue together: one copy each way, one launch and
// one wait for the batch, in device memory that the next batch reuses.
//
//	var multiply = gemm.Register[float32]("multiply", func() *gpu.Device { return device })
//
//	c, err := multiply.Submit(t, gemm.Product[float32]{A: a, B: b}, tasks.On(tasks.GPU())).Get()
//
// It is apart from package tasks so that only programs that want package gpu link it.
package gemm

import (
	"encoding/binary"
	"errors"
	"fmt"

	"gonum.org/v1/gonum/blas"

	"github.com/gompirun/gompi/gpu"
	"github.com/gompirun/gompi/mpi/tasks"
)

const (
	batchSize = 512
	// batchesAtOnce lets one batch be decoded and copied while another computes.
	batchesAtOnce = 2
)

// Matrix is Rows by Cols elements, row after row.
type Matrix[T gpu.Float] struct {
	Rows, Cols int
	Data       Elements[T]
}

// Elements travel as one run of bytes, which is many times faster than number by number.
type Elements[T gpu.Float] []T

// MarshalBinary gives the elements in little-endian order.
func (e Elements[T]) MarshalBinary() ([]byte, error) {
	return binary.Append(nil, binary.LittleEndian, []T(e))
}

// UnmarshalBinary undoes MarshalBinary.
func (e *Elements[T]) UnmarshalBinary(data []byte) error {
	*e = make([]T, len(data)/binary.Size(T(0)))
	_, err := binary.Decode(data, binary.LittleEndian, []T(*e))
	return err
}

// Product asks for A·B.
type Product[T gpu.Float] struct{ A, B Matrix[T] }

// Register names a task that computes a product on the rank's GPU, which device returns.
func Register[T gpu.Float](name string, device func() *gpu.Device) *tasks.Func[Product[T], Matrix[T]] {
	return tasks.RegisterBatch(name, batchSize, func(_ *tasks.Task, products []Product[T]) ([]Matrix[T], error) {
		batch, results := make([]gpu.GemmArgs[T], len(products)), make([]Matrix[T], len(products))
		for i, p := range products {
			a, b := p.A, p.B
			if !a.whole() || !b.whole() || a.Cols != b.Rows {
				return nil, fmt.Errorf("cannot multiply %d×%d with %d elements by %d×%d with %d", a.Rows, a.Cols, len(a.Data), b.Rows, b.Cols, len(b.Data))
			}
			results[i] = Matrix[T]{a.Rows, b.Cols, make([]T, a.Rows*b.Cols)}
			batch[i] = gpu.GemmArgs[T]{
				TransA: blas.NoTrans, TransB: blas.NoTrans, M: a.Rows, N: b.Cols, K: a.Cols, Alpha: 1,
				A: a.Data, B: b.Data, C: results[i].Data, LDA: max(1, a.Cols), LDB: max(1, b.Cols), LDC: max(1, b.Cols),
			}
		}
		d := device()
		if d == nil {
			return nil, errors.New("this rank has no GPU: submit the call with tasks.On(tasks.GPU())")
		}
		return results, gpu.HostGemmBatch(d, batch)
	}).AtOnce(batchesAtOnce)
}

func (m Matrix[T]) whole() bool { return m.Rows >= 0 && m.Cols >= 0 && len(m.Data) == m.Rows*m.Cols }
