package main

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/gompirun/gompi/blas/pblas"
	"github.com/gompirun/gompi/mpi"
)

type loader[T pblas.Float] = func(*pblas.Grid, string) (*pblas.Matrix[T], error)

// factor loads a matrix or, if it has no file, makes one that depends on the seed alone.
func factor[T pblas.Float](j *job, grid *pblas.Grid, name string, load loader[T], path string, rows, cols int, seed uint64) (*pblas.Matrix[T], error) {
	if path == "" {
		m, err := pblas.NewMatrix[T](grid, rows, cols)
		if err == nil {
			m.Fill(func(i, j int) T {
				bits := rand.NewPCG(seed, uint64(i*cols+j)).Uint64()
				return T(int64(bits)) / (1 << 63)
			})
		}
		return m, err
	}
	m, err := load(grid, path)
	if err != nil || !j.Check {
		return m, err
	}
	first, err := mpi.AllreduceValue(j.all.Comm, firstNonFinite(m), mpi.Min)
	if err == nil && first < math.MaxInt64 {
		err = fmt.Errorf("gemm: %s: row %d of %s holds NaN or infinity as a %T, in column %d, so the product could not be verified; -check=false multiplies anyway",
			path, first/int64(cols), name, T(0), first%int64(cols))
	}
	return m, err
}

// firstNonFinite returns the row-major index of this rank's first NaN or infinity, or else the greatest index.
func firstNonFinite[T pblas.Float](m *pblas.Matrix[T]) int64 {
	_, width := m.Dims()
	data, rows, cols := m.Local()
	for i, x := range data {
		if math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) {
			return int64(rows[i/len(cols)]*width + cols[i%len(cols)])
		}
	}
	return math.MaxInt64
}
