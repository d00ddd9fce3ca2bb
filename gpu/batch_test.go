//go:build cuda

package gpu

import (
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/gompirun/gompi/internal/buffer"
	"github.com/gompirun/gompi/internal/reduce"
	"github.com/gompirun/gompi/test/gpukit"
)

// counted returns the driver's calls during work. Only the stand-in counts them.
func counted(t *testing.T, work func()) (calls gpukit.Calls, known bool) {
	log := os.Getenv("STANDIN_LOG")
	if log == "" {
		work()
		return calls, false
	}
	check(t, os.Truncate(log, 0))
	work()
	return gpukit.Count(t, log), true
}

func TestBatch(t *testing.T) { eachPrecision(t, testBatch[float64], testBatch[float32]) }

func testBatch[T Float](t *testing.T) {
	d, random := open(t), rand.New(rand.NewPCG(7, 8))
	for round := range 2 {
		var products []GemmArgs[T]
		var want [][]T
		for i := range 40 {
			m, n, k := (i*7)%70, (i*11)%45, (i*13)%75
			tr, alpha, beta := transposes[random.IntN(4)], T(i%5), T(random.IntN(3))
			a, b, c := randomMatrix[T](random, m, k, i%3, tr[0]), randomMatrix[T](random, k, n, i%2, tr[1]), randomMatrix[T](random, m, n, i%4, false)
			if want = append(want, definition(alpha, a, b, beta, c)); beta == 0 {
				c.scale(T(math.NaN()))
			}
			products = append(products, GemmArgs[T]{a.op(), b.op(), m, n, k, alpha, beta, a.data, b.data, c.data, a.stride, b.stride, c.stride})
		}
		wantError(t, HostGemmBatch(d, append(slices.Clip(products), GemmArgs[T]{})), "product 40")
		calls, known := counted(t, func() { check(t, HostGemmBatch(d, products)) })
		if least := (gpukit.Calls{Launches: 1, Uploads: 1, Downloads: 1, Waits: 1}); known && round > 0 && calls != least {
			t.Errorf("a batch took %+v, want %+v", calls, least)
		}
		for i, g := range products {
			wantEqual(t, i, g.C, want[i])
		}
	}
}

func TestPoolReusesMemoryAndGivesItUp(t *testing.T) {
	d := open(t)
	first, err := NewPooledArray[int32](d.Stream(), 1000)
	check(t, errors.Join(err, first.Free()))
	second, err := NewPooledArray[float32](d.Stream(), 900)
	check(t, errors.Join(err, second.Free()))
	if second.Pointer() != first.Pointer() {
		t.Error("the second array is not where the first was")
	}
	wantError(t, first.Clear(d.Stream()), "has been freed")
	if _, err := NewArray[byte](d, d.Info().Memory+1); !errors.Is(err, ErrOutOfMemory) || d.pool.idleBytes != 0 {
		t.Errorf("got %v, with %d bytes idle", err, d.pool.idleBytes)
	}
}

func TestFoldsGiveTheBitsOfTheHost(t *testing.T) {
	d := open(t)
	special := []float64{0, math.Copysign(0, -1), 1.5, -0.1, math.Inf(1), math.Inf(-1), math.NaN(), 5e-324}
	left, right := make([]float64, 1<<15), make([]float64, 1<<15)
	for i := range left {
		left[i], right[i] = special[i%len(special)], special[i/len(special)%len(special)]
	}
	onDevice := buffer.Desc(toDevice(t, d, left).Buffer())
	for op := range foldedOps {
		host, err := reduce.Builtin(op, reduce.Float64)
		check(t, err)
		got, want := make([]byte, 8*len(left)), make([]byte, 8*len(left))
		host.Apply(want, asBytes(left), asBytes(right))
		if calls, known := counted(t, func() { onDevice.Folding(op, host).Apply(got, asBytes(left), asBytes(right)) }); known && calls.Launches != 1 {
			t.Errorf("%v took %+v", op, calls)
		}
		wantEqual(t, op, got, want)
	}
}
