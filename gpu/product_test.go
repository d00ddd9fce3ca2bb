//go:build cuda

package gpu

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/blas"

	"github.com/gompirun/gompi/gpu/internal/driver"
)

func checkHostGemm[T Float](t *testing.T, d *Device, alpha T, a, b hostMatrix[T], beta T, c hostMatrix[T]) {
	t.Helper()
	want := definition(alpha, a, b, beta, c)
	check(t, HostGemm(d, a.op(), b.op(), c.rows, c.cols, a.cols, alpha, a.data, a.stride, b.data, b.stride, beta, c.data, c.stride))
	wantEqual(t, fmt.Sprintf("HostGemm %c%c %d×%d×%d", a.op(), b.op(), c.rows, c.cols, a.cols), c.data, want)
}

// cramped is a device with little memory, which may also overstate what is free.
type cramped struct {
	driver.Context
	reported, actual int
}

func (c cramped) FreeMemory() (int, error) { return c.reported, nil }

func (c cramped) Alloc(bytes int) (driver.Ptr, func() error, error) {
	if bytes > c.actual {
		return 0, nil, ErrOutOfMemory
	}
	return c.Context.Alloc(bytes)
}

func openCramped(t *testing.T, reported, actual int) *Device {
	d := open(t)
	d.context = cramped{d.context, reported, actual}
	return d
}

func TestHostGemm(t *testing.T) { eachPrecision(t, testHostGemm[float64], testHostGemm[float32]) }

func testHostGemm[T Float](t *testing.T) {
	random, small := rand.New(rand.NewPCG(5, 6)), 12_000*sizeOf[T]()
	for name, c := range map[string]struct {
		device  *Device
		m, n, k int
		pinned  bool
	}{
		"resident":         {open(t), 70, 150, 33, false},
		"pinned":           {open(t), 70, 150, 33, true},
		"in strips":        {open(t), scaled(600, 70_000), 20, 5, false},
		"tiled":            {openCramped(t, small, small), 150, 100, 70, false},
		"tiled and pinned": {openCramped(t, small, small), 100, 150, 70, true},
		"memory taken":     {openCramped(t, 1<<30, small), 150, 100, 20, false},
	} {
		t.Run(name, func(t *testing.T) {
			for i, tr := range transposes {
				a, b := randomMatrix[T](random, c.m, c.k, i, tr[0]), randomMatrix[T](random, c.k, c.n, i, tr[1])
				out := randomMatrix[T](random, c.m, c.n, i, false)
				if c.pinned {
					a.data, b.data, out.data = pinnedCopy(t, c.device, a.data), pinnedCopy(t, c.device, b.data), pinnedCopy(t, c.device, out.data)
				}
				checkHostGemm(t, c.device, 2, a, b, T(i-1), out)
			}
		})
	}
}

func TestProductOfPanels(t *testing.T) {
	eachPrecision(t, testProductOfPanels[float64], testProductOfPanels[float32])
}

func testProductOfPanels[T Float](t *testing.T) {
	const m, n = 130, 90
	random, small := rand.New(rand.NewPCG(7, 8)), 10_000*sizeOf[T]()
	for resident, d := range map[bool]*Device{true: open(t), false: openCramped(t, small, small)} {
		c := randomMatrix[T](random, m, n, 3, false)
		want := c
		want.data = append([]T(nil), c.data...)
		want.scale(-2)
		p, err := NewProduct(d, m, n, -2, c.data, c.stride)
		check(t, err)
		for i, k := range []int{0, 8, 1, 20, 5, 16, 3, 9, 2} {
			a, b := randomMatrix[T](random, m, k, i%2, transposes[i%4][0]), randomMatrix[T](random, k, n, i%3, transposes[i%4][1])
			if i >= 6 {
				a.data = pinnedCopy(t, d, a.data)
			}
			want.data = definition(T(i), a, b, 1, want)
			check(t, p.Add(a.op(), b.op(), k, T(i), a.data, a.stride, b.data, b.stride))
			clear(a.data) // the panels are ours again
			clear(b.data)
		}
		if p.resident != resident {
			t.Errorf("C is resident: %v, want %v", p.resident, resident)
		}
		check(t, p.Finish())
		wantEqual(t, fmt.Sprint("resident: ", resident), c.data, want.data)
		wantError(t, p.Add(blas.NoTrans, blas.NoTrans, 0, 1, nil, 1, nil, n), "finished")
		check(t, p.Close())
	}
}

func TestProductReturnsItsMemory(t *testing.T) {
	if expectedDevice != "stand-in" {
		t.Skip("other processes and the driver itself move a real device's free memory")
	}
	d, ones := open(t), []float64{1}
	before, err := d.FreeMemory()
	check(t, err)
	p, err := NewProduct(d, 1, 1, 0, []float64{0}, 1)
	check(t, err)
	check(t, p.Add(blas.NoTrans, blas.NoTrans, 1, 1, ones, 1, ones, 1))
	check(t, p.Close())
	if after, _ := d.FreeMemory(); after != before {
		t.Errorf("%d bytes were free before and %d after", before, after)
	}
}

func TestProductOnAFullDevice(t *testing.T) {
	one := []float64{1}
	err := HostGemm(openCramped(t, 100, 100), blas.NoTrans, blas.NoTrans, 1, 1, 1, 1, one, 1, one, 1, 0, []float64{0}, 1)
	if !errors.Is(err, ErrOutOfMemory) {
		t.Errorf("got %v, want ErrOutOfMemory", err)
	}
}

func TestTilingFitsItsBudget(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	smallest := tiling{rowAlignment, rowAlignment, rowAlignment}.elements()
	for range 2000 {
		size := func() int { return 1 + random.IntN(1<<random.IntN(22)) }
		want, budget := tiling{size(), size(), min(size(), deepestPanel)}, smallest+random.IntN(1<<random.IntN(34))
		got := want.within(budget)
		if got.elements() > budget || got.rows > want.rows || got.cols > want.cols || min(got.rows, got.cols, got.depth) < 1 ||
			want.elements() <= budget && got != want {
			t.Fatalf("%v within %d elements gave %v, which has %d", want, budget, got, got.elements())
		}
	}
}

// Stages smaller than a row, and more pieces than stages.
func TestCopierCutsMatricesIntoStages(t *testing.T) {
	d, random := open(t), rand.New(rand.NewPCG(11, 12))
	for _, stageSize := range []int{24, 400, 1 << 20} {
		c, err := newCopier(d, stageSize)
		check(t, err)
		rows := max(20, stageSize/100)
		from, to := randomMatrix[float64](random, rows, 19, 2, false), randomMatrix[float64](random, rows, 19, 2, false)
		onDevice, err := NewArray[float64](d, rows*pitch(19))
		check(t, err)
		source, shape := layout(from)
		check(t, c.upload(onDevice.address, source, shape))
		check(t, c.download(asBytes(to.data), onDevice.address, shape))
		check(t, c.settle())
		check(t, c.close())
		wantEqual(t, stageSize, to.data, from.data)
	}
}

// Both sides are multiplied by a random vector, which takes quadratic time.
func TestLargeProducts(t *testing.T) {
	if expectedDevice == "stand-in" {
		t.Skip("too slow for the stand-in")
	}
	eachPrecision(t, testLargeProducts[float64], testLargeProducts[float32])
}

func testLargeProducts[T Float](t *testing.T) {
	const m, n, k = 5001, 4100, 9003
	random := rand.New(rand.NewPCG(13, 14))
	times := func(h hostMatrix[T], x []float64) []float64 {
		y := make([]float64, h.rows)
		for i := range y {
			for j, v := range x {
				y[i] += float64(*h.at(i, j)) * v
			}
		}
		return y
	}
	x := randomMatrix[float64](random, 1, n, 0, false).data
	for _, tr := range transposes {
		a, b, c := randomMatrix[T](random, m, k, 1, tr[0]), randomMatrix[T](random, k, n, 0, tr[1]), randomMatrix[T](random, m, n, 3, false)
		want := times(a, times(b, x))
		for _, d := range []*Device{open(t), openCramped(t, 64<<20, 64<<20)} {
			c.scale(T(math.NaN()))
			check(t, HostGemm(d, a.op(), b.op(), m, n, k, 1, a.data, a.stride, b.data, b.stride, 0, c.data, c.stride))
			wantEqual(t, tr, times(c, x), want)
		}
	}
}
