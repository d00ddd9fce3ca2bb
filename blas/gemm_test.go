package blas

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/testblas"

	"github.com/gompirun/gompi/blas/internal/kernel"
	"github.com/gompirun/gompi/test/testkit"
)

// eachKernel runs a test on every kernel that this processor has.
func eachKernel(t *testing.T, test64 func(*testing.T, *multiplier[float64]), test32 func(*testing.T, *multiplier[float32])) {
	for _, k := range kernel.Float64 {
		t.Run(k.Name+"/float64", func(t *testing.T) { test64(t, &multiplier[float64]{Kernel: k}) })
	}
	for _, k := range kernel.Float32 {
		t.Run(k.Name+"/float32", func(t *testing.T) { test32(t, &multiplier[float32]{Kernel: k}) })
	}
}

func setThreads(t *testing.T, n int) {
	before := runtime.GOMAXPROCS(n)
	t.Cleanup(func() { runtime.GOMAXPROCS(before) })
}

func TestGonumConformance(t *testing.T) {
	defer func(mu *multiplier[float64]) { multiplier64 = mu }(multiplier64)
	for _, k := range kernel.Float64 {
		t.Run(k.Name, func(t *testing.T) {
			multiplier64 = &multiplier[float64]{Kernel: k}
			if Kernel() != k.Name {
				t.Fatalf("Kernel() = %q", Kernel())
			}
			testblas.TestDgemm(t, Implementation{})
			testblas.DsymmTest(t, Implementation{})
			testblas.DsyrkTest(t, Implementation{})
			testblas.Dsyr2kTest(t, Implementation{})
			testblas.DtrmmTest(t, Implementation{})
			testblas.DtrsmTest(t, Implementation{})
			if k == kernel.Float64[0] || testkit.Full() {
				testblas.ZgemmTest(t, Implementation{})
			}
		})
	}
}

func (mu *multiplier[T]) call(p *product[T]) {
	flags := map[bool]blas.Transpose{false: blas.NoTrans, true: blas.Trans}
	mu.gemm(flags[p.a.transposed], flags[p.b.transposed], p.m, p.n, p.k,
		p.alpha, p.a.data, p.a.stride, p.b.data, p.b.stride, p.beta, p.c.data, p.c.stride)
}

func (p *product[T]) String() string {
	return fmt.Sprintf("m=%d n=%d k=%d alpha=%v beta=%v transposed=%v,%v strides=%d,%d,%d",
		p.m, p.n, p.k, p.alpha, p.beta, p.a.transposed, p.b.transposed, p.a.stride, p.b.stride, p.c.stride)
}

const guardCells = 70 // more than a row of any tile

// randomMatrix holds small integers, whose products are exact in any order, or
// NaNs if it must not be read. Guard cells lie between its rows and around it.
func randomMatrix[T kernel.Float](r *rand.Rand, rows, cols int, transposed, unread bool, guard T) (x matrix[T], memory []T) {
	if transposed {
		rows, cols = cols, rows
	}
	stride := max(1, cols) + r.IntN(2)*r.IntN(20)
	size := max(0, (rows-1)*stride+cols)
	memory = slices.Repeat([]T{guard}, size+2*guardCells)
	data := memory[guardCells:][:size:size]
	for i := range rows {
		for j := range cols {
			if data[i*stride+j] = T(r.IntN(9) - 4); unread {
				data[i*stride+j] = T(math.NaN())
			}
		}
	}
	return matrix[T]{data, stride, transposed}, memory
}

func randomProduct[T kernel.Float](r *rand.Rand, m, n, k int) (p *product[T], memoryOfC []T) {
	p = &product[T]{m: m, n: n, k: k}
	p.alpha = []T{1, 1, 1, -1, 0.5, 3, 0}[r.IntN(7)]
	p.beta = []T{0, T(math.Copysign(0, -1)), 1, 1, -2, 0.25}[r.IntN(6)]
	p.a, _ = randomMatrix(r, m, k, r.IntN(2) == 0, p.alpha == 0, T(math.NaN()))
	p.b, _ = randomMatrix(r, k, n, r.IntN(2) == 0, p.alpha == 0, T(math.NaN()))
	p.c, memoryOfC = randomMatrix(r, m, n, false, p.beta == 0, T(-777))
	return p, memoryOfC
}

// byDefinition computes p into c, a copy of its C.
func byDefinition[T kernel.Float](p *product[T], c []T) {
	for i := range p.m {
		for j := range p.n {
			var sum T
			for l := 0; l < p.k && p.alpha != 0; l++ {
				sum += p.a.from(i, l).data[0] * p.b.from(l, j).data[0]
			}
			if sum *= p.alpha; p.beta != 0 {
				sum += p.beta * c[i*p.c.stride+j]
			}
			c[i*p.c.stride+j] = sum
		}
	}
}

func check[T kernel.Float](t *testing.T, r *rand.Rand, m, n, k int, compute func(*product[T])) {
	t.Helper()
	p, got := randomProduct[T](r, m, n, k)
	want := slices.Clone(got)
	byDefinition(p, want[guardCells:])
	compute(p)
	for i := range want {
		if got[i] != want[i] {
			t.Errorf("%v: c[%d] = %v, want %v", p, i-guardCells, got[i], want[i])
			return
		}
	}
}

func samples(n int) int {
	if testkit.Full() {
		return 8 * n
	}
	return n
}

func TestEveryTileShape(t *testing.T) { eachKernel(t, everyTileShape, everyTileShape) }

func everyTileShape[T kernel.Float](t *testing.T, mu *multiplier[T]) {
	r := rand.New(rand.NewPCG(1, 1))
	for m := range 2*mu.MR + 2 {
		for n := range mu.NR + 2 {
			for range samples(2) {
				check(t, r, m, n, r.IntN(20), mu.call)
			}
		}
	}
}

// withSmallBlocks lets small products take several turns of every loop.
func withSmallBlocks[T kernel.Float](mu *multiplier[T]) *multiplier[T] {
	k := *mu.Kernel
	k.MC, k.KC, k.NC = 4*k.MR, 16, 2*k.NR
	return &multiplier[T]{Kernel: &k}
}

// onThreads shares even a product that is too small to be worth it.
func onThreads[T kernel.Float](mu *multiplier[T], threads int) func(*product[T]) {
	return func(p *product[T]) {
		if p.alpha == 0 {
			mu.call(p)
			return
		}
		mu.parallel(*p, threads)
	}
}

func TestBlocksAndThreads(t *testing.T) { eachKernel(t, blocksAndThreads, blocksAndThreads) }

func blocksAndThreads[T kernel.Float](t *testing.T, mu *multiplier[T]) {
	r := rand.New(rand.NewPCG(2, 2))
	mu = withSmallBlocks(mu)
	for range samples(40) {
		check(t, r, 1+r.IntN(10*mu.MR), 1+r.IntN(5*mu.NR), 1+r.IntN(50), onThreads(mu, 1+r.IntN(7)))
	}
}

func TestSkinnyShapes(t *testing.T) { eachKernel(t, skinnyShapes, skinnyShapes) }

func skinnyShapes[T kernel.Float](t *testing.T, mu *multiplier[T]) {
	r := rand.New(rand.NewPCG(3, 3))
	for range samples(2) {
		check(t, r, mu.MC+7, 3, 5, mu.call)
		check(t, r, 14, 8*mu.NC+9, 3, mu.call)
		check(t, r, 13, 35, 2*mu.KC+3, mu.call)
		check(t, r, 1, mu.NC+1, mu.KC+1, mu.call)
		check(t, r, 300, 1, mu.KC+1, mu.call)
		for range 4 {
			check(t, r, 1100, 1+r.IntN(2*mu.MR), 9, mu.call)
		}
	}
}

func TestConcurrentCallers(t *testing.T) { eachKernel(t, concurrentCallers, concurrentCallers) }

func concurrentCallers[T kernel.Float](t *testing.T, mu *multiplier[T]) {
	setThreads(t, 4)
	var callers sync.WaitGroup
	for caller := range uint64(8) {
		callers.Go(func() {
			r := rand.New(rand.NewPCG(4, caller))
			for range samples(10) {
				check(t, r, 1+r.IntN(30), 1+r.IntN(100), 1+r.IntN(20), onThreads(mu, 3))
			}
		})
	}
	callers.Wait()
}

func TestThreadsDoNotChangeRounding(t *testing.T) { eachKernel(t, sameRounding, sameRounding) }

func sameRounding[T kernel.Float](t *testing.T, mu *multiplier[T]) {
	r := rand.New(rand.NewPCG(5, 5))
	p, _ := randomProduct[T](r, 131, 149, 600)
	p.alpha, p.beta = 0.7, 1.3
	for _, data := range [][]T{p.a.data, p.b.data, p.c.data} {
		for i := range data {
			data[i] = T(r.NormFloat64())
		}
	}
	onto := func(threads int) []T {
		setThreads(t, threads)
		q := *p
		q.c.data = slices.Clone(p.c.data)
		mu.call(&q)
		return q.c.data
	}
	if !slices.Equal(onto(1), onto(5)) {
		t.Error("one thread and five disagree")
	}
}

func TestZeroTimesInfinityIsNaN(t *testing.T) { eachKernel(t, zeroTimesInfinity, zeroTimesInfinity) }

func zeroTimesInfinity[T kernel.Float](t *testing.T, mu *multiplier[T]) {
	c := make([]T, 2)
	mu.gemm(blas.NoTrans, blas.NoTrans, 1, 2, 1, 1, []T{0}, 1, []T{T(math.Inf(1)), 1}, 2, 0, c, 2)
	if !math.IsNaN(float64(c[0])) || c[1] != 0 {
		t.Errorf("got %v, want [NaN 0]", c)
	}
}

func TestOneThreadDoesNotAllocate(t *testing.T) {
	const n = 100
	a, b, c := make([]float32, n*n), make([]float32, n*n), make([]float32, n*n)
	// Under the race detector a pool drops a quarter of what it is given, which
	// averages less than one allocation a call; AllocsPerRun rounds down.
	allocations := testing.AllocsPerRun(2000, func() {
		Implementation{}.Sgemm(blas.NoTrans, blas.Trans, 8, 64, n, 1, a, n, b, n, 0, c, n)
	})
	if allocations != 0 {
		t.Errorf("%v allocations a call", allocations)
	}
}

func TestInvalidArguments(t *testing.T) {
	for _, test := range []struct {
		want  string
		spoil func(*product[float64])
	}{
		{"m < 0", func(p *product[float64]) { p.m = -1 }},
		{"n < 0", func(p *product[float64]) { p.n = -1 }},
		{"k < 0", func(p *product[float64]) { p.k = -1 }},
		{"bad leading dimension of A", func(p *product[float64]) { p.a.stride = 3 }},
		{"bad leading dimension of B", func(p *product[float64]) { p.b.transposed = true }},
		{"bad leading dimension of C", func(p *product[float64]) { p.c.stride = -3 }},
		{"insufficient length of a", func(p *product[float64]) { p.a.data = p.a.data[1:] }},
		{"insufficient length of a", func(p *product[float64]) { p.a.transposed = true }},
		{"insufficient length of a", func(p *product[float64]) { p.a.stride = math.MaxInt }},
		{"insufficient length of b", func(p *product[float64]) { p.b.stride = math.MaxUint/3 + 1 }},
		{"insufficient length of b", func(p *product[float64]) { p.b.data = nil }},
		{"insufficient length of c", func(p *product[float64]) { p.c.data = p.c.data[1:] }},
	} {
		ones := func(rows, cols int) matrix[float64] {
			return matrix[float64]{data: slices.Repeat([]float64{1}, rows*cols), stride: cols}
		}
		p := &product[float64]{m: 2, n: 3, k: 4, alpha: 1, a: ones(2, 4), b: ones(4, 3), c: ones(2, 3)}
		test.spoil(p)
		if got := panicOf(func() { multiplier64.call(p) }); got != "blas: "+test.want {
			t.Errorf("%v: panic %v, want %q", p, got, test.want)
		}
		if p.c.data[0] != 1 {
			t.Errorf("%v: C changed", p)
		}
	}
	got := panicOf(func() { Implementation{}.Sgemm('n', blas.NoTrans, 0, 0, 0, 1, nil, 1, nil, 1, 0, nil, 1) })
	if got != "blas: illegal transpose" {
		t.Errorf("bad transpose: panic %v", got)
	}
}

func panicOf(f func()) (value any) {
	defer func() { value = recover() }()
	f()
	return nil
}
