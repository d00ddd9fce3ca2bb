package pblas_test

import (
	"context"
	"errors"
	"math"
	"math/bits"
	"math/rand/v2"
	"sync/atomic"
	"testing"

	"gonum.org/v1/gonum/blas"

	"github.com/gompirun/gompi/blas/pblas"
	"github.com/gompirun/gompi/mpi"
)

// linkBytes returns what all ranks send between facets during work.
func linkBytes(all *mpi.Comm, work func()) int {
	check(all.Barrier())
	before := all.World().WANBytes()
	work()
	check(all.Barrier()) // by now, sends that were buffered have been counted too
	return int(must(mpi.AllreduceValue(all, all.World().WANBytes()-before, mpi.Sum)))
}

// owners gives, for each element of a matrix, the bit of the facet that has it.
type owners struct {
	rows, cols int
	at         func(i, j int) uint8
}

func (o owners) t() owners { return owners{o.cols, o.rows, func(i, j int) uint8 { return o.at(j, i) }} }

func ownersOf(all *mpi.Comm, t blas.Transpose, m *pblas.Matrix[float64]) owners {
	height, width := m.Dims()
	facets := make([]uint8, height*width)
	_, rows, cols := m.Local()
	facet := all.Group().Places()[all.Rank()].Facet
	for _, i := range rows {
		for _, j := range cols {
			facets[i*width+j] = 1 << facet
		}
	}
	check(all.Allreduce(mpi.Slice(facets), mpi.Slice(facets), mpi.Max))
	o := owners{height, width, func(i, j int) uint8 { return facets[i*width+j] }}
	if t != blas.NoTrans {
		return o.t()
	}
	return o
}

// crossings counts each element of moving once for each other facet that has some of its row of staying.
func crossings(moving, staying owners) (count int) {
	for i := range moving.rows {
		var involved uint8
		for j := range staying.cols {
			involved |= staying.at(i, j)
		}
		for j := range moving.cols {
			count += bits.OnesCount8(involved &^ moving.at(i, j))
		}
	}
	return count
}

func TestSplitKMovesTheLeast(t *testing.T) {
	for seed := range 24 {
		r := rand.New(rand.NewPCG(3, uint64(seed)))
		sizes := pick(r, []int{1, 1}, []int{2, 1}, []int{1, 2, 1}, []int{1, 1, 1, 1}, []int{2, 1, 1, 2})
		side := func() int { return pick(r, 1+r.IntN(8), 20+r.IntN(60), 150+r.IntN(200)) }
		m, n, k, tA, tB := side(), side(), side(), pick(r, blas.NoTrans, blas.Trans), pick(r, blas.NoTrans, blas.Trans)
		run(t, sizes, func(all *mpi.Comm) error {
			g := must(pblas.NewGrid(all, pblas.Options{Block: 8, SplitK: true, Weight: float64(1 + all.Rank()*seed%3)}))
			a, b, c := filled[float64](g, tA, m, k, fractions), filled[float64](g, tB, k, n, fractions), must(pblas.NewMatrix[float64](g, m, n))
			sent := linkBytes(all, func() { check(pblas.Gemm(tA, tB, 1, a, b, 0, c)) })
			ofA, ofB, ofC := ownersOf(all, tA, a), ownersOf(all, tB, b), ownersOf(all, blas.NoTrans, c)
			if all.Rank() > 0 {
				return nil
			}
			least := min(crossings(ofA, ofC)+crossings(ofB.t(), ofC.t()), crossings(ofB, ofA.t())+crossings(ofC, ofA), crossings(ofA.t(), ofB)+crossings(ofC.t(), ofB.t()))
			if foretold := g.Traffic(tA, tB, m, n, k); sent > 8*least*102/100+8000 || foretold != least {
				t.Errorf("%c%c %d×%d×%d on %v: sent %d bytes and foretold %d elements; the least is %d", tA, tB, m, n, k, sizes, sent, foretold, least)
			}
			return nil
		})
	}
}

func TestThinProductsSendLittle(t *testing.T) {
	for _, sizes := range [][]int{{1, 1}, {2, 2, 1, 1}} {
		run(t, sizes, func(all *mpi.Comm) error {
			g := must(pblas.NewGrid(all, pblas.Options{SplitK: true}))
			matrix := func(rows, cols int) *pblas.Matrix[float64] { return must(pblas.NewMatrix[float64](g, rows, cols)) }
			a, x, y, tall := matrix(2000, 2000), matrix(2000, 1), matrix(2000, 1), matrix(100_000, 40)
			sent := [...]int{
				linkBytes(all, func() { check(pblas.Gemm(blas.NoTrans, blas.NoTrans, 1, a, x, 0, y)) }),
				linkBytes(all, func() { check(pblas.Gemm(blas.Trans, blas.NoTrans, 1, a, x, 0, y)) }),
				linkBytes(all, func() { check(pblas.Gemm(blas.Trans, blas.NoTrans, 1, tall, tall, 0, matrix(40, 40))) }),
			}
			if all.Rank() == 0 {
				t.Logf("%v: A·x, Aᵀ·x and XᵀX send %v bytes", sizes, sent)
				if max(sent[0], sent[1], sent[2]) > 100_000 {
					t.Fail()
				}
			}
			return nil
		})
	}
}

func TestSlowDirectionOfALinkIsSpared(t *testing.T) {
	// Facet 0 has most of each matrix. Keeping C makes it send most of B; keeping B makes it send less.
	var sent [2]atomic.Int64
	for slow := range sent {
		run(t, []int{1, 1}, func(all *mpi.Comm) error {
			speed := func(from, _ int) float64 { return []float64{1, 100}[from^slow] }
			g := must(pblas.NewGrid(all, pblas.Options{Block: 8, SplitK: true, Weight: float64(7 - 6*all.Rank()), LinkSpeed: speed}))
			before := all.World().WANBytes()
			err := multiplyAndCompare[float64](g, product{64, 64, 64, blas.NoTrans, blas.NoTrans, 1, 0})
			if check(all.Barrier()); all.Rank() == 0 {
				sent[slow].Store(all.World().WANBytes() - before)
			}
			_, refusal := pblas.NewGrid(all, pblas.Options{LinkSpeed: func(int, int) float64 { return 0 }})
			wantError(t, refusal, "must be positive")
			return err
		})
	}
	if slow, fast := sent[0].Load(), sent[1].Load(); slow >= fast {
		t.Errorf("facet 0 sends %d bytes when its link is slow, and %d when it is fast", slow, fast)
	}
}

func TestSlices(t *testing.T) {
	for seed := range 16 {
		run(t, [][]int{{1}, {4}, {2, 1, 2}}[seed%3], func(all *mpi.Comm) error {
			r := rand.New(rand.NewPCG(4, uint64(seed)))
			g := must(pblas.NewGrid(all, pblas.Options{Block: 1 + r.IntN(6), SplitK: seed%2 == 1}))
			at := integers(6)
			whole := filled[float64](g, blas.NoTrans, 40, 50, at)
			m, n, k, top, left := r.IntN(15), r.IntN(15), r.IntN(15), r.IntN(5), r.IntN(5)
			a, b := whole.Slice(top, top+k, left, left+m), whole.Slice(1, 40, 20, 50).Slice(2, 2+k, left, left+n)
			c := whole.Slice(20+top, 20+top+m, 3, 3+n)
			check(pblas.Gemm(blas.Trans, blas.NoTrans, 2, a, b, -1, c))
			after := func(i, j int) (sum float64) {
				if i < 20+top || i >= 20+top+m || j < 3 || j >= 3+n {
					return at(i, j)
				}
				for l := range k {
					sum += at(top+l, left+i-20-top) * at(3+l, 20+left+j-3)
				}
				return 2*sum - at(i, j)
			}
			check(compare(whole, after))

			x, y := whole.Slice(0, 30, 0, 9), whole.Slice(1, 31, 2, 11)
			var dot, squares float64
			for e := range 30 * 9 {
				dot, squares = dot+after(e/9, e%9)*after(e/9+1, e%9+2), squares+math.Pow(after(e/9, e%9), 2)
			}
			if got, norm := must(pblas.Dot(x, y)), must(pblas.Norm(x)); got != dot || math.Abs(norm*norm/squares-1) > 1e-13 {
				t.Errorf("seed %d: the dot product is %g and the norm %g, want %g and %g", seed, got, norm, dot, math.Sqrt(squares))
			}
			wantError(t, pblas.Gemm(blas.NoTrans, blas.NoTrans, 1, x, whole.Slice(31, 40, 0, 9), 0, y), "overwrite")
			wantError(t, pblas.Axpy(1, x, whole), "shapes must be the same")
			wantError(t, pblas.Gemv(blas.NoTrans, 1, whole, x, 0, y), "one column")
			check(pblas.Axpy(3, x, y))
			sum := func(i, j int) float64 { return after(i+1, j+2) + 3*after(i, j) }
			if got := must(y.Gather(0)); got != nil && got.At(29, 8) != sum(29, 8) {
				t.Errorf("seed %d: gathered %g", seed, got.At(29, 8))
			}
			return compare(y, sum)
		})
	}
}

func TestNormOfExtremes(t *testing.T) {
	run(t, []int{2}, func(all *mpi.Comm) error {
		g := must(pblas.NewGrid(all, pblas.Options{Block: 1}))
		for _, x := range []float64{0, 1e-200, 0x1p1000, math.Inf(1)} {
			if got := must(pblas.Norm(filled[float64](g, blas.NoTrans, 4, 1, func(int, int) float64 { return -x }))); got != 2*x && !(math.Abs(got/x-2) < 1e-15) {
				t.Errorf("four of %g have the norm %g", -x, got)
			}
		}
		return nil
	})
}

func TestContextEndsAProductOnAllRanks(t *testing.T) {
	run(t, []int{2, 1}, func(all *mpi.Comm) error {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		g := must(pblas.NewGrid(all, pblas.Options{Block: 4, Progress: func(float64) { cancel() }}))
		want := error(mpi.ErrRevoked)
		if all.Rank() == 1 {
			g.SetContext(ctx)
			want = context.Canceled
		}
		a := must(pblas.NewMatrix[float32](g, 16, 60_000))
		if err := pblas.Gemm(blas.NoTrans, blas.Trans, 1, a, a, 0, must(pblas.NewMatrix[float32](g, 16, 16))); !errors.Is(err, want) {
			t.Errorf("rank %d got %v, want %v", all.Rank(), err, want)
		}
		return nil
	})
}
