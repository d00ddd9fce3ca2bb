//go:build cuda

package gpu

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"gonum.org/v1/gonum/blas"

	"github.com/gompirun/gompi/gpu/internal/driver"
)

// checkGemm multiplies on the device, with each matrix offset elements into its array.
func checkGemm[T Float](t *testing.T, d *Device, alpha T, a, b hostMatrix[T], beta T, c hostMatrix[T], offset int) {
	t.Helper()
	place := func(h hostMatrix[T]) Array[T] {
		return toDevice(t, d, append(make([]T, offset), h.data...)).Slice(offset, offset+len(h.data))
	}
	onA, onB, onC := place(a), place(b), place(c)
	check(t, Gemm(d.Stream(), a.op(), b.op(), c.rows, c.cols, a.cols, alpha, onA, a.stride, onB, b.stride, beta, onC, c.stride))
	wantEqual(t, fmt.Sprintf("%c%c %d×%d×%d, strides %d %d %d, offset %d, alpha %v, beta %v",
		a.op(), b.op(), c.rows, c.cols, a.cols, a.stride, b.stride, c.stride, offset, alpha, beta),
		toHost(t, onC), definition(alpha, a, b, beta, c))
}

func TestGemmShapes(t *testing.T) { eachPrecision(t, testGemmShapes[float64], testGemmShapes[float32]) }

func testGemmShapes[T Float](t *testing.T) {
	d, random := open(t), rand.New(rand.NewPCG(1, 2))
	type shape struct{ m, n, k, padding, offset int }
	shapes := []shape{
		{1, 1, 1, 0, 0},
		{128, 128, 96, 0, 0}, // wide copies alone, once around the ring
		{128, 128, 20, 4, 1}, // aligned strides from a misaligned start
		{132, 136, 36, 4, 0}, // wide copies beside edges
		{129, 7, 83, 1, 0},
		{9*128 + 1, 130, 3, 0, 0}, // a second, short band of tiles
	}
	for range scaled(2, 12) {
		limit := scaled(140, 400)
		shapes = append(shapes, shape{1 + random.IntN(limit), 1 + random.IntN(limit), 1 + random.IntN(limit/2), random.IntN(5), random.IntN(3)})
	}
	for _, s := range shapes {
		for _, tr := range transposes {
			checkGemm(t, d, 2, randomMatrix[T](random, s.m, s.k, s.padding, tr[0]), randomMatrix[T](random, s.k, s.n, s.padding, tr[1]),
				-3, randomMatrix[T](random, s.m, s.n, s.padding, false), s.offset)
		}
	}
}

func TestGemmSpecialScalars(t *testing.T) {
	eachPrecision(t, testGemmSpecialScalars[float64], testGemmSpecialScalars[float32])
}

func testGemmSpecialScalars[T Float](t *testing.T) {
	d, random := open(t), rand.New(rand.NewPCG(3, 4))
	matrix := func(rows, cols int, poisoned bool) hostMatrix[T] {
		h := randomMatrix[T](random, rows, cols, 1, false)
		if poisoned {
			h.scale(T(math.NaN()))
		}
		return h
	}
	for _, c := range []struct {
		m, n, k     int
		alpha, beta T
	}{{5, 6, 7, 1, 0}, {5, 6, 7, 0, 2}, {5, 6, 7, 0, 0}, {5, 6, 0, 1, 2}, {5, 6, 0, 1, 0}, {0, 6, 7, 1, 1}, {5, 0, 7, 1, 2}} {
		a, b, out := matrix(c.m, c.k, c.alpha == 0), matrix(c.k, c.n, c.alpha == 0), matrix(c.m, c.n, c.beta == 0)
		checkGemm(t, d, c.alpha, a, b, c.beta, out, 0)
		checkHostGemm(t, d, c.alpha, a, b, c.beta, out)
	}
}

// Small integers would survive a kernel that rounds its inputs, as TF32 does.
func TestGemmKeepsEveryBit(t *testing.T) {
	d := open(t)
	checkGemm(t, d, 1, hostMatrix[float64]{[]float64{1 + 0x1p-52}, 1, 1, 1, false}, hostMatrix[float64]{[]float64{2}, 1, 1, 1, false},
		0, hostMatrix[float64]{[]float64{0}, 1, 1, 1, false}, 0)
	checkGemm(t, d, 1, hostMatrix[float32]{[]float32{1 + 0x1p-23}, 1, 1, 1, false}, hostMatrix[float32]{[]float32{2}, 1, 1, 1, false},
		0, hostMatrix[float32]{[]float32{0}, 1, 1, 1, false}, 0)
}

func TestGemmRefusesBadArguments(t *testing.T) {
	d := open(t)
	s, a := d.Stream(), toDevice(t, d, make([]float64, 12))
	const no = blas.NoTrans
	wantError(t, Gemm(s, no, no, 4, 3, 4, 1, a, 4, a, 3, 0, a, 3), "A has 12 elements, and 4×4 with stride 4 needs 16")
	wantError(t, Gemm(s, no, blas.Trans, 2, 2, 3, 1, a, 3, a, 2, 0, a, 2), "B has stride 2, less than its 3 columns")
	wantError(t, Gemm(s, no, no, -1, 2, 2, 1, a, 2, a, 2, 0, a, 2), "A is -1×2")
	wantError(t, Gemm(s, no, no, 3, 2, 2, 1, a, math.MaxInt/2+1, a, 2, 0, a, 2), "each must be from 0 to")
	wantError(t, Gemm(s, 0, no, 2, 2, 2, 1, a, 2, a, 2, 0, a, 2), "the transpose of A")
	wantError(t, Gemm(open(t).Stream(), no, no, 2, 2, 2, 1, a, 2, a, 2, 0, a, 2), "A belongs to another Device")
	wantError(t, HostGemm(d, no, no, 2, 2, 2, 1, make([]float32, 4), 2, make([]float32, 3), 2, 0, make([]float32, 4), 2), "B has 3 elements")
}

func TestRacePicksTheFaster(t *testing.T) {
	d := open(t)
	var called string
	entrant := func(name string, takes time.Duration) multiplier {
		return func(driver.Stream, driver.Gemm) error {
			called = name
			time.Sleep(takes)
			return nil
		}
	}
	slow, quick := entrant("slow", 100*time.Millisecond), entrant("quick", 0)
	for _, entrants := range [][]multiplier{{slow, quick}, {quick, slow}} {
		winner, err := race[float32](d, entrants...)
		check(t, err)
		if check(t, winner(nil, driver.Gemm{})); called != "quick" {
			t.Errorf("the %s one won", called)
		}
	}
}
