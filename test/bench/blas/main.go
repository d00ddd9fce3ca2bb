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
	"unsafe"

	gonum "gonum.org/v1/gonum/blas"

	"github.com/gompirun/gompi/blas"
)

var (
	timer    = flag.String("timer", "bin/openblas-timer", "the program that times OpenBLAS")
	types    = flag.String("types", "float64,float32", "element types")
	routines = flag.String("routines", "gemm", "from gemm, syrk, trsm and zgemm; syrk and trsm take square shapes")
	threads  = flag.String("threads", "1,2", "numbers of threads")
	shapes   = flag.String("shapes", "256,1920,4096,4096x4096x64", "sizes, each N or MxNxK")
	ops      = flag.String("ops", "NN", "transposes of A and B, from NN, NT, TN and TT; for trsm the second T puts A on the right")
	rounds   = flag.Int("rounds", 3, "turns that each side takes")
	turn     = flag.Duration("turn", 300*time.Millisecond, "length of a turn, which has at least two calls")
)

// A trial is one line of the table.
type trial struct {
	element, threads, shape, ops, routine string
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	_, peer := trial{"float64", "1", "8", "NN", "gemm"}.openBLAS()
	fmt.Printf("GFLOP/s of gompi %s and %s\n", blas.Kernel(), peer)
	fmt.Printf("%-7s %-8s %7s %14s %3s %8s %8s %6s\n", "routine", "type", "threads", "shape", "ops", "gompi", "OpenBLAS", "ratio")
	for element := range strings.SplitSeq(*types, ",") {
		for count := range strings.SplitSeq(*threads, ",") {
			for shape := range strings.SplitSeq(*shapes, ",") {
				for op := range strings.SplitSeq(*ops, ",") {
					for routine := range strings.SplitSeq(*routines, ",") {
						trial{element, count, shape, op, routine}.compare()
					}
				}
			}
		}
	}
}

func (t trial) compare() {
	type round struct{ ours, theirs float64 }
	var impl blas.Implementation
	results := make([]round, max(1, *rounds))
	for i := range results {
		r := &results[i]
		r.theirs, _ = t.openBLAS() // first, because it rejects a malformed trial
		if t.element == "float32" {
			r.ours = measure(t, precision[float32, complex64]{impl.Sgemm, impl.Ssyrk, impl.Strsm, impl.Cgemm})
		} else {
			r.ours = measure(t, precision[float64, complex128]{impl.Dgemm, impl.Dsyrk, impl.Dtrsm, impl.Zgemm})
		}
	}
	slices.SortFunc(results, func(a, b round) int { return cmp.Compare(a.ours/a.theirs, b.ours/b.theirs) })
	r := results[(len(results)-1)/2]
	fmt.Printf("%-7s %-8s %7s %14s %3s %8.1f %8.1f %6.2f\n", t.routine, t.element, t.threads, t.shape, t.ops, r.ours, r.theirs, r.ours/r.theirs)
}

func (t trial) openBLAS() (gflops float64, version string) {
	cmd := exec.Command(*timer, t.element, t.threads, t.shape, t.ops, fmt.Sprint(turn.Seconds()), t.routine)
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

type gemm[T any] = func(tA, tB gonum.Transpose, m, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int)

// A precision is the routines for one real type and its complex type.
type precision[T, C any] struct {
	gemm  gemm[T]
	syrk  func(ul gonum.Uplo, t gonum.Transpose, n, k int, alpha T, a []T, lda int, beta T, c []T, ldc int)
	trsm  func(s gonum.Side, ul gonum.Uplo, t gonum.Transpose, d gonum.Diag, m, n int, alpha T, a []T, lda int, b []T, ldb int)
	zgemm gemm[C]
}

// measure does with package blas what openblas/timer.c does with OpenBLAS.
func measure[T float32 | float64, C complex64 | complex128](t trial, p precision[T, C]) float64 {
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
	parts, side := 1, gonum.Left
	if t.routine == "zgemm" {
		parts = 2
	}
	if tB == gonum.Trans {
		side = gonum.Right
	}
	a, b, c := matrix[T](m*k*parts), matrix[T](k*n*parts), matrix[T](m*n*parts)
	flops := float64(m) * float64(n) * float64(k)
	var call func()
	switch t.routine {
	case "syrk":
		call = func() { p.syrk(gonum.Lower, tA, n, k, 1, a, lda, 1, c, n) }
	case "trsm":
		for i := range a {
			a[i] *= 1e-6
		}
		call = func() { p.trsm(side, gonum.Lower, tA, gonum.Unit, m, n, 1, a, lda, c, n) }
	case "zgemm":
		pairs := func(s []T) []C { return unsafe.Slice((*C)(unsafe.Pointer(&s[0])), len(s)/2) }
		flops, call = 8*flops, func() { p.zgemm(tA, tB, m, n, k, 1, pairs(a), lda, pairs(b), ldb, 1, pairs(c), n) }
	default:
		flops, call = 2*flops, func() { p.gemm(tA, tB, m, n, k, 1, a, lda, b, ldb, 1, c, n) }
	}
	runtime.GC()
	runtime.GOMAXPROCS(count)

	batch, best, deadline := 1+int(2e5/flops), math.Inf(1), time.Now().Add(*turn)
	for sample := 0; sample < 2 || time.Now().Before(deadline); sample++ {
		start := time.Now()
		for range batch {
			call()
		}
		best = min(best, time.Since(start).Seconds()/float64(batch))
	}
	return 1e-9 * flops / best
}

func matrix[T float32 | float64](count int) []T {
	data := make([]T, count)
	for i := range data {
		data[i] = T(i*7919%1009)/1009 - 0.5
	}
	return data
}
