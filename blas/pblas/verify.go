package pblas

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/floats"

	"github.com/gompirun/gompi/mpi"
)

// Verify checks that C = A·B in quadratic time, with neither Gemm's kernels nor its
// messages. It is collective. For a random vector x of signs, the residual is the greatest
//
//	|C·x − A·(B·x)|ᵢ / (‖row i of A‖·‖B‖)
//
// in Euclidean and Frobenius norms. Verify returns it with an error if it is more than
// the rounding of [Gemm] can explain, or if a matrix holds NaN or infinity.
func Verify[T Float](a, b, c *Matrix[T]) (residual float64, err error) {
	defer c.grid.watch()(&err)
	call := fmt.Sprintf("Verify(%s, %s, %s)", a.describe(), b.describe(), c.describe())
	if err := agree(c.grid.comm, call, checkProduct(blas.NoTrans, blas.NoTrans, a, b, c)); err != nil {
		return 0, err
	}
	random := rand.New(rand.NewPCG(uint64(c.rows), uint64(c.cols)))
	x := make([]float64, c.cols)
	for j := range x {
		x[j] = float64(2*random.IntN(2) - 1)
	}
	bx, normsB, err := b.times(x, "B")
	if err != nil {
		return 0, err
	}
	abx, normsA, err := a.times(bx, "A")
	if err != nil {
		return 0, err
	}
	cx, _, err := c.times(x, "C")
	if err != nil {
		return 0, err
	}

	const epsilon64 = 0x1p-52
	epsilon, leastNormal := epsilon64, 0x1p-1022
	if sizeOf[T]() == 4 {
		epsilon, leastNormal = 0x1p-23, 0x1p-126
	}
	normB, underflow := floats.Norm(normsB, 2), leastNormal*math.Sqrt(float64(c.cols+1))
	for i := range cx {
		residual = max(residual, math.Abs(cx[i]-abx[i])/(normsA[i]*normB+underflow))
	}
	// The second term is for the check's own rounding.
	if limit := float64(roundings(a, b, c))*epsilon + float64(a.cols+c.cols)*epsilon64; !(residual <= limit) {
		return residual, fmt.Errorf("pblas: C is not A·B: the residual is %.2g, and rounding explains at most %.2g", residual, limit)
	}
	return residual, nil
}

// roundings bounds how often Gemm rounds a term on its way into C: in the sum of its own
// block of k, and as each later block is added. With k itself, a long product could be all wrong and pass.
func roundings[T Float](a, b, c *Matrix[T]) int {
	const shallowestBlock, margin = 128, 16 // a kernel may cut a step into blocks
	p := product[T]{tA: blas.NoTrans, tB: blas.NoTrans, a: a, b: b, c: c}
	depth, inBlock := p.depth(p.factors(), nil), c.grid.depth
	if c.grid.splitK { // a kernel gets all of a rank's k at once, and the ranks' sums are added
		inBlock = 2*c.grid.depth + c.grid.comm.Size()
	}
	return min(a.cols, inBlock+a.cols/min(depth, shallowestBlock)) + margin
}

var hypot = mpi.NewOp(func(in, inout []float64) {
	for i := range in {
		inout[i] = math.Hypot(in[i], inout[i])
	}
}, true)

// times returns m·x, and the norm of each row of m, on every rank.
func (m *Matrix[T]) times(x []float64, name string) (result, norms []float64, err error) {
	result, norms = make([]float64, m.rows), make([]float64, m.rows)
	localX, row := make([]float64, m.local.Cols.Len()), make([]float64, m.local.Cols.Len())
	for position, j := range m.local.Cols.All() {
		localX[position] = x[j]
	}
	for position, i := range m.local.Rows.All() {
		for j, element := range m.local.row(position) {
			row[j] = float64(element)
		}
		result[i], norms[i] = floats.Dot(row, localX), floats.Norm(row, 2)
	}
	comm := m.grid.comm
	err = cmp.Or(
		comm.Allreduce(mpi.Slice(result), mpi.Slice(result), mpi.Sum),
		comm.Allreduce(mpi.Slice(norms), mpi.Slice(norms), hypot))
	for i := 0; i < m.rows && err == nil; i++ {
		if math.IsNaN(norms[i]) || math.IsInf(norms[i], 0) {
			err = fmt.Errorf("pblas: row %d of %s holds NaN or infinity, so the product cannot be verified", i, name)
		}
	}
	return result, norms, err
}
