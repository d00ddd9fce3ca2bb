// Command sweep times a matrix product for each block size on 1, 2 and 4 ranks.
// Each trial is a parallel task, which the pool gives to whichever ranks are free.
//
//	gompirun -n 4 sweep
//	gompirun -facets 2 -n 2 sweep -n 2048 -journal sweep.db
package main

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"time"

	"gonum.org/v1/gonum/blas"

	"github.com/gompirun/gompi/blas/pblas"
	"github.com/gompirun/gompi/mpi"
	"github.com/gompirun/gompi/mpi/tasks"
	"github.com/gompirun/gompi/mpi/tasks/journal"
)

var (
	blocks = []int{32, 64, 128, 256}
	widths = []int{1, 2, 4}
)

// Trial is one product of N×N matrices.
type Trial struct{ N, Block int }

var gemm = tasks.Register("gemm", multiply)

func main() {
	n := flag.Int("n", 1024, "the side of the matrices")
	path := flag.String("journal", "", "record the trials in this SQLite `file`, and skip those that it has")
	flag.Parse()
	tasks.Main(func(t *tasks.Task) error { return sweep(t, *n) }, journal.File(*path))
}

// sweep runs on the job's first rank.
func sweep(t *tasks.Task, n int) error {
	if n < 1 {
		return fmt.Errorf("-n %d: the matrices need at least one row", n)
	}
	var trials []tasks.Future[float64]
	for _, block := range blocks {
		for _, width := range widths {
			trials = append(trials, gemm.Submit(t, Trial{n, block}, tasks.Ranks(width)))
		}
	}

	cells, finished := make([]string, len(trials)), 0
	for i, trial := range tasks.Completed(trials) {
		gflops, err := trial.Get()
		note := fmt.Sprintf("%.1f GFLOP/s", gflops)
		switch {
		case err == nil:
			cells[i] = fmt.Sprintf("%.1f", gflops)
		case errors.Is(err, tasks.ErrNoFit):
			cells[i], note = "-", "the job has too few ranks"
		default:
			return err
		}
		finished++
		fmt.Fprintf(os.Stderr, "[%2d/%d] block %d, ranks %d: %s\n", finished, len(trials), blocks[i/len(widths)], widths[i%len(widths)], note)
	}
	printTable(n, cells)
	return nil
}

// multiply runs on all of a trial's ranks, and returns their GFLOP/s.
func multiply(t *tasks.Task, trial Trial) (float64, error) {
	comm, n := t.Comm(), trial.N
	grid, err := pblas.NewGrid(comm, pblas.Options{M: n, N: n, Block: trial.Block})
	if err != nil {
		return 0, err
	}
	defer grid.Free()

	a, errA := pblas.NewMatrix[float64](grid, n, n)
	b, errB := pblas.NewMatrix[float64](grid, n, n)
	c, errC := pblas.NewMatrix[float64](grid, n, n)
	if err := errors.Join(errA, errB, errC); err != nil {
		return 0, err
	}
	a.Fill(func(i, j int) float64 { return math.Sin(float64(i + 2*j)) })
	b.Fill(func(i, j int) float64 { return math.Cos(float64(3*i + j)) })

	if err := comm.Barrier(); err != nil {
		return 0, err
	}
	start := time.Now()
	if err := pblas.Gemm(blas.NoTrans, blas.NoTrans, 1, a, b, 0, c); err != nil {
		return 0, err
	}
	seconds, err := mpi.AllreduceValue(comm, time.Since(start).Seconds(), mpi.Max)
	if err != nil {
		return 0, err
	}
	_, err = pblas.Verify(a, b, c)
	return 2 * math.Pow(float64(n), 3) / seconds / 1e9, err
}

func printTable(n int, cells []string) {
	fmt.Printf("GFLOP/s at n = %d\n%13s", n, "block \\ ranks")
	for _, width := range widths {
		fmt.Printf("%8d", width)
	}
	for i, cell := range cells {
		if i%len(widths) == 0 {
			fmt.Printf("\n%13d", blocks[i/len(widths)])
		}
		fmt.Printf("%8s", cell)
	}
	fmt.Println()
}
