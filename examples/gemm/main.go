// Command gemm multiplies two matrices on all the facets of a job, and checks the product.
//
//	gompirun -facets 2 -n 2 gemm -n 4096
//	gompirun -facets job.yaml gemm -a A.npy -b B.npy -o C.npy
package main

import (
	"time"

	"gonum.org/v1/gonum/blas"

	"github.com/gompirun/gompi/blas/pblas"
	"github.com/gompirun/gompi/mpi"
)

func main() { mpi.Main(run) }

func run(w *mpi.World) error {
	all, err := w.Port("all")
	if err != nil {
		return err
	}
	j, err := newJob(all)
	if j == nil {
		return err
	}
	defer j.close()
	if j.Type == "float32" {
		return multiply[float32](j)
	}
	return multiply[float64](j)
}

func multiply[T pblas.Float](j *job) error {
	// Each rank takes the share of the matrices that its speed deserves.
	weight := j.givenWeight()
	if weight == 0 {
		var err error
		if weight, err = pblas.Speed[T](j.all.Comm, j.gpu); err != nil {
			return err
		}
	}
	options := pblas.Options{
		M: j.M, N: j.N, Block: j.Block, Weight: weight, SplitK: j.SplitK, LinkSpeed: j.linkSpeed, GPU: j.gpu, Progress: j.showProgress,
	}
	grid, err := pblas.NewGrid(j.all.Comm, options)
	if err != nil {
		return err
	}
	defer grid.Free()

	a, err := factor(j, grid, "A", pblas.LoadRow[T], j.A, j.M, j.K, 2*j.Seed)
	if err != nil {
		return err
	}
	b, err := factor(j, grid, "B", pblas.Load[T], j.B, j.K, j.N, 2*j.Seed+1)
	if err != nil {
		return err
	}
	c, err := pblas.NewMatrix[T](grid, j.M, j.N)
	if err != nil {
		return err
	}
	r, err := j.introduce(grid, share(j, a, b, c))
	if err != nil {
		return err
	}
	if err := j.suggestSplitK(grid, options); err != nil {
		return err
	}

	r.Seconds, r.WANBytes, err = measure(j.all.Comm, func() error {
		return pblas.Gemm(blas.NoTrans, blas.NoTrans, 1, a, b, 0, c)
	})
	if err != nil {
		return err
	}

	if j.Check {
		residual, err := pblas.Verify(a, b, c)
		if err != nil {
			return err
		}
		r.Residual = &residual
	}
	if j.Output != "" {
		save := c.Save
		if j.vector {
			save = c.SaveVector
		}
		if err := save(j.Output); err != nil {
			return err
		}
	}
	return j.conclude(r)
}

// measure runs work on all ranks. It returns the time that the slowest took, and the bytes sent between facets.
func measure(all *mpi.Comm, work func() error) (seconds float64, wanBytes int64, err error) {
	if err := all.Barrier(); err != nil {
		return 0, 0, err
	}
	start, sent := time.Now(), all.World().WANBytes()
	if err := work(); err != nil {
		return 0, 0, err
	}
	if seconds, err = mpi.AllreduceValue(all, time.Since(start).Seconds(), mpi.Max); err != nil {
		return 0, 0, err
	}
	wanBytes, err = mpi.AllreduceValue(all, all.World().WANBytes()-sent, mpi.Sum)
	return seconds, wanBytes, err
}
