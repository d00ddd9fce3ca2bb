//go:build cuda

package gpu

import (
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"gonum.org/v1/gonum/blas"
)

// GOMPI_TEST_GPU is "real" or "stand-in" where a device must exist.
var expectedDevice = os.Getenv("GOMPI_TEST_GPU")

// scaled picks a size that the stand-in can afford, or a larger one for a real GPU.
func scaled(standIn, real int) int {
	if expectedDevice == "stand-in" {
		return standIn
	}
	return real
}

func open(t testing.TB) *Device {
	t.Helper()
	d, err := Open(0)
	if errors.Is(err, ErrUnavailable) && expectedDevice == "" {
		t.Skip(err)
	}
	check(t, err)
	t.Cleanup(func() { check(t, d.Close()) })
	return d
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want one that says %q", err, text)
	}
}

func toDevice[T Element](t testing.TB, d *Device, host []T) Array[T] {
	t.Helper()
	a, err := NewArray[T](d, len(host))
	check(t, err)
	check(t, a.Upload(host))
	return a
}

func toHost[T Element](t testing.TB, a Array[T]) []T {
	t.Helper()
	host := make([]T, a.Len())
	check(t, a.Download(host))
	return host
}

func pinnedCopy[T Element](t testing.TB, d *Device, host []T) []T {
	t.Helper()
	s, _, err := Pinned[T](d, len(host))
	check(t, err)
	copy(s, host)
	return s
}

func eachPrecision(t *testing.T, double, single func(*testing.T)) {
	t.Run("float64", double)
	t.Run("float32", single)
}

var transposes = [][2]bool{{false, false}, {false, true}, {true, false}, {true, true}}

// randomMatrix holds small integers, so that every correct product is exact. The
// padding between its rows is NaN.
func randomMatrix[T Float](random *rand.Rand, rows, cols, padding int, transposed bool) hostMatrix[T] {
	h := hostMatrix[T]{rows: rows, cols: cols, transposed: transposed}
	rows, cols = h.stored()
	h.stride = cols + padding
	h.data = make([]T, max(0, rows*h.stride-padding))
	for i := range h.data {
		h.data[i] = T(math.NaN())
		if i%h.stride < cols {
			h.data[i] = T(random.IntN(17) - 8)
		}
	}
	return h
}

func (h hostMatrix[T]) at(i, j int) *T {
	if h.transposed {
		i, j = j, i
	}
	return &h.data[i*h.stride+j]
}

func (h hostMatrix[T]) op() blas.Transpose {
	if h.transposed {
		return blas.Trans
	}
	return blas.NoTrans
}

// definition returns the data of alpha*a*b + beta*c.
func definition[T Float](alpha T, a, b hostMatrix[T], beta T, c hostMatrix[T]) []T {
	c.data = append([]T(nil), c.data...)
	for i := range c.rows {
		for j := range c.cols {
			var sum T
			for l := 0; l < a.cols && alpha != 0; l++ {
				sum += *a.at(i, l) * *b.at(l, j)
			}
			if sum *= alpha; beta != 0 {
				sum += beta * *c.at(i, j)
			}
			*c.at(i, j) = sum
		}
	}
	return c.data
}

func wantEqual[T Element](t testing.TB, what any, got, want []T) {
	t.Helper()
	for i := range want {
		if bothNaN := got[i] != got[i] && want[i] != want[i]; got[i] != want[i] && !bothNaN {
			t.Fatalf("%v: element %d of %d is %v, want %v", what, i, len(want), got[i], want[i])
		}
	}
}
