package pblas_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/mat"

	"github.com/gompirun/gompi/blas/pblas"
	"github.com/gompirun/gompi/mpi"
	"github.com/gompirun/gompi/test/testkit"
)

// run runs facets of the given sizes, and gives each rank the communicator of them all.
func run(t *testing.T, sizes []int, rank func(all *mpi.Comm) error) {
	t.Helper()
	var facets []mpi.Facet
	for _, size := range sizes {
		facets = append(facets, mpi.Facet{Size: size})
	}
	err := mpi.Run(t.Context(), 1, func(w *mpi.World) error { return rank(w.Comm) }, mpi.WithFacets(facets...), mpi.WithOneWorld())
	if err != nil {
		t.Fatal(err)
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(err error) { must(0, err) }

// integers makes matrices whose products are exact in any order of summation.
func integers(seed uint64) func(i, j int) float64 {
	return func(i, j int) float64 { return float64(rand.NewPCG(seed, uint64(i<<32+j)).Uint64()%9) - 4 }
}

func fractions(i, j int) float64 { return math.Sin(float64(i*7919 + j)) }

func notANumber(int, int) float64 { return math.NaN() }

// filled returns a matrix M such that op(M) is rows×cols and has the elements at.
func filled[T pblas.Float](g *pblas.Grid, op blas.Transpose, rows, cols int, at func(i, j int) float64) *pblas.Matrix[T] {
	if op != blas.NoTrans {
		return filled[T](g, blas.NoTrans, cols, rows, func(i, j int) float64 { return at(j, i) })
	}
	m := must(pblas.NewMatrix[T](g, rows, cols))
	m.Fill(func(i, j int) T { return T(at(i, j)) })
	return m
}

func compare[T pblas.Float](m *pblas.Matrix[T], want func(i, j int) float64) error {
	data, rows, cols := m.Local()
	for x := range len(rows) * len(cols) {
		got := data[x/len(cols)*m.Stride()+x%len(cols)]
		if i, j := rows[x/len(cols)], cols[x%len(cols)]; got != T(want(i, j)) {
			return fmt.Errorf("element (%d, %d) is %g, want %g", i, j, got, want(i, j))
		}
	}
	return nil
}

type product struct {
	m, n, k     int
	tA, tB      blas.Transpose
	alpha, beta float64
}

func multiplyAndCompare[T pblas.Float](g *pblas.Grid, p product) error {
	atA, atB, atC := integers(1), integers(2), integers(3)
	a, b, c := filled[T](g, p.tA, p.m, p.k, atA), filled[T](g, p.tB, p.k, p.n, atB), filled[T](g, blas.NoTrans, p.m, p.n, atC)
	if p.alpha == 0 {
		a = filled[T](g, p.tA, p.m, p.k, notANumber)
	}
	if p.beta == 0 {
		c = filled[T](g, blas.NoTrans, p.m, p.n, notANumber)
	}
	check(pblas.Gemm(p.tA, p.tB, T(p.alpha), a, b, T(p.beta), c))
	return compare(c, func(i, j int) (sum float64) {
		for l := range p.k {
			sum += atA(i, l) * atB(l, j)
		}
		return p.alpha*sum + p.beta*atC(i, j)
	})
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

func TestRandomProductsOnRandomGrids(t *testing.T) {
	cases := 40
	if testkit.Full() {
		cases = 600
	}
	for seed := range cases {
		r := rand.New(rand.NewPCG(1, uint64(seed)))
		sizes := pick(r, []int{1}, []int{2}, []int{5}, []int{6}, []int{2, 2}, []int{1, 1, 1}, []int{3, 1}, []int{1, 7, 2}, []int{4, 6, 6, 4})
		p := product{
			m: r.IntN(40), n: r.IntN(40), k: pick(r, r.IntN(3), r.IntN(50), r.IntN(700), 1100+r.IntN(500)),
			tA: pick(r, blas.NoTrans, blas.Trans), tB: pick(r, blas.NoTrans, blas.Trans, blas.ConjTrans),
			alpha: pick(r, 1.0, 1, -2, 0.5, 0), beta: pick(r, 0.0, 1, 3),
		}
		block, weighted := pick(r, 0, 1, 3, 4, 8, 300), r.IntN(2)
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Logf("facets %v, block %d, %+v", sizes, block, p)
			run(t, sizes, func(all *mpi.Comm) error {
				g := must(pblas.NewGrid(all, pblas.Options{M: p.m, N: p.n, Block: block, SplitK: seed%2 == 1, Weight: float64(1 + weighted*(all.Rank()*seed%5))}))
				defer g.Free()
				return errors.Join(multiplyAndCompare[float64](g, p), multiplyAndCompare[float32](g, p))
			})
		})
	}
}

func TestWideProductsGoInSlabs(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	run(t, []int{2}, func(all *mpi.Comm) error {
		g := must(pblas.NewGrid(all, pblas.Options{Block: 2}))
		return errors.Join(
			multiplyAndCompare[float64](g, product{5, 2100, 9, blas.NoTrans, blas.Trans, 1, 2}),
			multiplyAndCompare[float64](g, product{5, 2100, 9, blas.Trans, blas.NoTrans, 1, 0}))
	})
}

// The ranks that own a row of C are few, so the others' steps would outgrow their share.
func TestTallProductOnAWideGridTakesShallowSteps(t *testing.T) {
	run(t, []int{2}, func(all *mpi.Comm) error {
		steps := 0
		g := must(pblas.NewGrid(all, pblas.Options{M: 1, N: 100, Block: 2, Progress: func(float64) { steps++ }}))
		a, b := filled[float64](g, blas.NoTrans, 20000, 64, fractions), filled[float64](g, blas.NoTrans, 64, 4, fractions)
		c := must(pblas.NewMatrix[float64](g, 20000, 4))
		check(pblas.Gemm(blas.NoTrans, blas.NoTrans, 1, a, b, 0, c))
		if steps < 2 {
			t.Errorf("%d steps, want the 64 columns of A in several", steps)
		}
		_, err := pblas.Verify(a, b, c)
		return err
	})
}

func TestResultDoesNotDependOnTheGrid(t *testing.T) {
	var results []*mat.Dense
	for _, sizes := range [][]int{{1}, {4}, {2, 3}} {
		run(t, sizes, func(all *mpi.Comm) error {
			g := must(pblas.NewGrid(all, pblas.Options{Block: 5 + all.Size()}))
			a, b := filled[float64](g, blas.NoTrans, 40, 900, fractions), filled[float64](g, blas.NoTrans, 900, 50, fractions)
			c := must(pblas.NewMatrix[float64](g, 40, 50))
			check(pblas.Gemm(blas.NoTrans, blas.NoTrans, 1, a, b, 0, c))
			if whole := must(c.Gather(0)); whole != nil {
				results = append(results, whole)
			}
			return nil
		})
		if !mat.Equal(results[0], results[len(results)-1]) {
			t.Errorf("facets of %v ranks give other bits than one rank", sizes)
		}
	}
}

func TestPanelsCrossALinkOnce(t *testing.T) {
	for _, test := range []struct {
		sizes          []int
		m, n, elements int // elements that must cross, for each index of k
	}{
		{[]int{3, 3}, 240, 240, 240},
		{[]int{4, 1}, 480, 120, 120},
		{[]int{2, 2}, 120, 480, 120},
		{[]int{2, 2, 2, 2}, 240, 240, 480},
	} {
		const k = 480
		var sent atomic.Int64
		run(t, test.sizes, func(all *mpi.Comm) error {
			g := must(pblas.NewGrid(all, pblas.Options{M: test.m, N: test.n, Block: 20}))
			a, b := must(pblas.NewMatrix[float64](g, test.m, k)), must(pblas.NewMatrix[float64](g, k, test.n))
			before := all.World().WANBytes()
			check(pblas.Gemm(blas.NoTrans, blas.NoTrans, 1, a, b, 0, must(pblas.NewMatrix[float64](g, test.m, test.n))))
			check(all.Barrier()) // by now, sends that were buffered have been counted too
			sent.Add(all.World().WANBytes() - before)
			return nil
		})
		if ratio := float64(sent.Load()) / float64(8*k*test.elements); ratio < 1 || ratio > 1.02 {
			t.Errorf("%+v: the bytes between facets are %.3f times the least", test, ratio)
		}
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want one with %q", err, text)
	}
}

func TestMistakesFailEveryRankAndSpareTheGrid(t *testing.T) {
	run(t, []int{2, 1}, func(all *mpi.Comm) error {
		g, other := must(pblas.NewGrid(all, pblas.Options{Block: 2})), must(pblas.NewGrid(all, pblas.Options{}))
		matrix := func(rows, cols int) *pblas.Matrix[float64] { return must(pblas.NewMatrix[float64](g, rows, cols)) }
		gemm := func(a, b, c *pblas.Matrix[float64]) error {
			return pblas.Gemm(blas.NoTrans, blas.NoTrans, 1, a, b, 0, c)
		}
		square, lastOnly := matrix(4, 4), all.Rank()/2

		wantError(t, gemm(matrix(4, 5), matrix(6, 4), square), "inner sizes, 5 and 6")
		wantError(t, gemm(square, square, matrix(4, 5)), "but C is 4×5")
		wantError(t, gemm(square, square, square), "overwrite")
		wantError(t, gemm(must(pblas.NewMatrix[float64](other, 4, 4)), square, matrix(4, 4)), "different grids")
		wantError(t, pblas.Gemm('x', blas.NoTrans, 1, square, square, 0, matrix(4, 4)), "blas.NoTrans")
		wantError(t, gemm(matrix(4, 4+lastOnly), square, matrix(4, 4)), "inner sizes, 5 and 4")
		wantError(t, gemm(matrix(4+lastOnly, 4), square, matrix(4+lastOnly, 4)), "rank 2 calls Gemm(N, N, 1, 5×4")

		_, err := square.Gather(3)
		wantError(t, err, "the root is 3")
		_, err = pblas.Scatter[float64](g, nil, 1)
		wantError(t, err, "nil")
		_, err = pblas.NewMatrix[float64](g, -1, 2)
		wantError(t, err, "-1×2")
		_, err = pblas.NewMatrix[float64](g, 1<<30, 1<<30)
		wantError(t, err, "GiB")
		_, err = pblas.NewGrid(all, pblas.Options{Block: lastOnly})
		wantError(t, err, "rank 2")
		_, err = pblas.NewGrid(all, pblas.Options{Weight: math.NaN()})
		wantError(t, err, "weight")
		return multiplyAndCompare[float64](g, product{7, 8, 9, blas.NoTrans, blas.NoTrans, 1, 1})
	})
}

func TestSurvivorsOfADeathGetAnError(t *testing.T) {
	err := mpi.Run(t.Context(), 4, func(w *mpi.World) error {
		g := must(pblas.NewGrid(w.Comm, pblas.Options{Block: 4, Progress: func(float64) {
			if w.Rank() == 3 {
				w.Kill()
			}
		}}))
		a, b := must(pblas.NewMatrix[float32](g, 16, 20000)), must(pblas.NewMatrix[float32](g, 20000, 16))
		err := pblas.Gemm(blas.NoTrans, blas.NoTrans, 1, a, b, 0, must(pblas.NewMatrix[float32](g, 16, 16)))
		if w.Rank() != 3 && !errors.Is(err, mpi.ErrProcFailed) && !errors.Is(err, mpi.ErrRevoked) {
			t.Errorf("rank %d got %v", w.Rank(), err)
		}
		_, err = w.Shrink()
		return err
	}, mpi.WithSurvival())
	if err != nil {
		t.Fatal(err)
	}
}
