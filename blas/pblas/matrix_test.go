package pblas_test

import (
	"errors"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/mat"

	"github.com/gompirun/gompi/blas/pblas"
	"github.com/gompirun/gompi/mpi"
)

func TestScatterAndGather(t *testing.T) {
	// The last shape has more bands than are in flight, and rows longer than a band.
	for _, shape := range [][2]int{{1, 1}, {37, 53}, {3, 530_000}} {
		rows, cols, at := shape[0], shape[1], integers(4)
		src := mat.NewDense(rows+1, cols+2, nil).Slice(1, rows+1, 2, cols+2).(*mat.Dense)
		for i := range rows {
			for j := range cols {
				src.Set(i, j, at(i, j))
			}
		}
		run(t, []int{2, 3}, func(all *mpi.Comm) error {
			g := must(pblas.NewGrid(all, pblas.Options{Block: 2 + cols/1000}))
			m := must(pblas.Scatter[float64](g, src, 1))
			if got := must(m.Gather(4)); (got != nil) != (all.Rank() == 4) || got != nil && !mat.Equal(got, src) {
				t.Errorf("%v: rank %d gathered the wrong matrix", shape, all.Rank())
			}
			return compare(m, at)
		})
	}
}

func TestSaveAndLoad(t *testing.T) {
	dir := t.TempDir()
	run(t, []int{1, 2}, func(all *mpi.Comm) error {
		path := filepath.Join(dir, "m.npy")
		if all.Rank() > 0 {
			path = "ignored"
		}
		g := must(pblas.NewGrid(all, pblas.Options{Block: 4}))
		_, err := pblas.Load[float64](g, path)
		wantError(t, err, "m.npy")
		if all.Rank() == 0 && !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%v is not fs.ErrNotExist", err)
		}
		for _, rows := range []int{0, 21} {
			m := filled[float32](g, blas.NoTrans, rows, 13, integers(5))
			wantError(t, m.Save(dir), "not a regular file")
			check(m.Save(path))
			if h := must(pblas.ReadHeader(all, path)); h != (pblas.Header{Rows: rows, Cols: 13, Float32: true}) {
				t.Errorf("the header is %+v", h)
			}
			check(compare(must(pblas.Load[float64](g, path)), integers(5)))
		}
		return nil
	})
}

func TestVerify(t *testing.T) {
	run(t, []int{2, 2}, func(all *mpi.Comm) error {
		g := must(pblas.NewGrid(all, pblas.Options{Block: 8}))
		testVerify[float64](t, g, 1e-9, 1e150, 1e-170)
		testVerify[float32](t, g, 0.5, 1e17, 1e-24)
		return nil
	})
}

func testVerify[T pblas.Float](t *testing.T, g *pblas.Grid, smallError T, huge, tiny float64) {
	multiply := func(at func(i, j int) float64) (a, b, c *pblas.Matrix[T]) {
		a, b = filled[T](g, blas.NoTrans, 30, 300, at), filled[T](g, blas.NoTrans, 300, 40, at)
		c = must(pblas.NewMatrix[T](g, 30, 40))
		check(pblas.Gemm(blas.NoTrans, blas.NoTrans, 1, a, b, 0, c))
		return a, b, c
	}
	for name, at := range []func(i, j int) float64{
		fractions,
		func(int, int) float64 { return 0 },
		func(int, int) float64 { return 0.1 }, // every rounding errs the same way
		func(i, j int) float64 { return huge * fractions(i, j) },
		func(i, j int) float64 { return tiny * fractions(i, j) },
	} {
		if _, err := pblas.Verify(multiply(at)); err != nil {
			t.Errorf("%T, matrices %d: %v", T(0), name, err)
		}
	}
	for _, fault := range []struct {
		add  T
		want string
	}{{smallError, "C is not A·B"}, {T(math.NaN()), "row 8 of C"}, {T(math.Inf(1)), "row 8 of C"}} {
		a, b, c := multiply(fractions)
		if data, rows, cols := c.Local(); rows[0] == 8 && cols[0] == 8 {
			data[3] += fault.add
		}
		_, err := pblas.Verify(a, b, c)
		wantError(t, err, fault.want)
	}
}

func TestVerifyOfALongProduct(t *testing.T) {
	const k = 200_000
	run(t, []int{1}, func(all *mpi.Comm) error {
		g, random := must(pblas.NewGrid(all, pblas.Options{})), rand.New(rand.NewPCG(1, 2))
		for _, at := range []func(i, j int) float64{
			func(int, int) float64 { return random.NormFloat64() },
			func(int, int) float64 { return 0.1 }, // every rounding errs the same way
		} {
			a, b := filled[float32](g, blas.NoTrans, 3, k, at), filled[float32](g, blas.NoTrans, k, 3, at)
			c := must(pblas.NewMatrix[float32](g, 3, 3))
			_, err := pblas.Verify(a, b, c)
			wantError(t, err, "C is not A·B")
			check(pblas.Gemm(blas.NoTrans, blas.NoTrans, 1, a, b, 0, c))
			must(pblas.Verify(a, b, c))
		}
		return nil
	})
}

func TestSaveWritesThroughALink(t *testing.T) {
	target, link := filepath.Join(t.TempDir(), "m.npy"), filepath.Join(t.TempDir(), "link.npy")
	check(errors.Join(os.WriteFile(target, nil, 0o600), os.Symlink(target, link)))
	run(t, []int{1}, func(all *mpi.Comm) error {
		g := must(pblas.NewGrid(all, pblas.Options{}))
		check(filled[float64](g, blas.NoTrans, 2, 3, integers(1)).Save(link))
		return compare(must(pblas.Load[float64](g, target)), integers(1))
	})
}
