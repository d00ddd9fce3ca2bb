// Command blas compares package blas with OpenBLAS. In a round, each takes a
// turn and its best call counts. A shared processor's speed drifts from round to
// round, so the one with the median ratio is shown. Run it with "make bench-blas".
package main

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	gonum "gonum.org/v1/gonum/blas"

	"github.com/gompirun/gompi/blas"
)

var (
	timer   = flag.String("timer", "bin/openblas-timer", "the program that times OpenBLAS")
	types   = flag.String("types", "float64,float32", "element types")
	threads = flag.String("threads", "1,2", "numbers of threads")
	shapes  = flag.String("shapes", "256,1920,4096,4096x4096x64", "sizes, each N or MxNxK")
	ops     = flag.String("ops", "NN", "transposes of A and B, from NN, NT, TN and TT")
	rounds  = flag.Int("rounds", 3, "turns that each side takes")
	turn    = flag.Duration("turn", 300*time.Millisecond, "length of a turn, which has at least two calls")
)

// A trial is one line of the table.
type trial struct {
	element, threads, shape, ops string
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	_, peer := trial{"float64", "1", "8", "NN"}.openBLAS()
	fmt.Printf("GFLOP/s of gompi %s and %s\n", blas.Kernel(), peer)
	fmt.Printf("%-8s %7s %14s %3s %8s %8s %6s\n", "type", "threads", "shape", "ops", "gompi", "OpenBLAS", "ratio")
	for element := range strings.SplitSeq(*types, ",") {
		for count := range strings.SplitSeq(*threads, ",") {
			for shape := range strings.SplitSeq(*shapes, ",") {
				for op := range strings.SplitSeq(*ops, ",") {
					trial{element, count, shape, op}.compare()
				}
			}
		}
	}
}

func (t trial) compare() {
	type round struct{ ours, theirs float64 }
	results := make([]round, max(1, *rounds))
	for i := range results {
		r := &results[i]
		r.theirs, _ = t.openBLAS() // first, because it rejects a malformed trial
		if t.element == "float32" {
			r.ours = measure(t, blas.Implementation{}.Sgemm)
		} else {
			r.ours = measure(t, blas.Implementation{}.Dgemm)
		}
	}
	slices.SortFunc(results, func(a, b round) int { return cmp.Compare(a.ours/a.theirs, b.ours/b.theirs) })
	r := results[(len(results)-1)/2]
	fmt.Printf("%-8s %7s %14s %3s %8.1f %8.1f %6.2f\n", t.element, t.threads, t.shape, t.ops, r.ours, r.theirs, r.ours/r.theirs)
}

func (t trial) openBLAS() (gflops float64, version string) {
	cmd := exec.Command(*timer, t.element, t.threads, t.shape, t.ops, fmt.Sprint(turn.Seconds()))
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		log.Fatalf("%v: %v", cmd, err)
	}
	rate, version, _ := strings.Cut(strings.TrimSpace(string(out)), " GFLOP/s ")
	if gflops, err = strconv.ParseFloat(rate, 64); err != nil {
		log.Fatalf("%v: %v", cmd, err)
	}
	return gflops, version
}

// measure does with gemm what openblas/timer.c does with OpenBLAS.
func measure[T float32 | float64](t trial, gemm func(tA, tB gonum.Transpose, m, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int)) float64 {
	var m, n, k int
	if count, _ := fmt.Sscanf(t.shape, "%dx%dx%d", &m, &n, &k); count == 1 {
		n, k = m, m
	}
	count, err := strconv.Atoi(t.threads)
	if err != nil {
		log.Fatalf("-threads: %v", err)
	}
	tA, tB, lda, ldb := gonum.NoTrans, gonum.NoTrans, k, n
	if t.ops[0] == 'T' {
		tA, lda = gonum.Trans, m
	}
	if t.ops[1] == 'T' {
		tB, ldb = gonum.Trans, k
	}
	a, b, c := matrix[T](m*k), matrix[T](k*n), matrix[T](m*n)
	runtime.GC()
	runtime.GOMAXPROCS(count)

	best, deadline := math.Inf(1), time.Now().Add(*turn)
	for call := 0; call < 2 || time.Now().Before(deadline); call++ {
		start := time.Now()
		gemm(tA, tB, m, n, k, 1, a, lda, b, ldb, 1, c, n)
		best = min(best, time.Since(start).Seconds())
	}
	return 2e-9 * float64(m) * float64(n) * float64(k) / best
}

func matrix[T float32 | float64](count int) []T {
	data := make([]T, count)
	for i := range data {
		data[i] = T(i*7919%1009)/1009 - 0.5
	}
	return data
}
