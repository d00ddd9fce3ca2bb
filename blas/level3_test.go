package blas

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/blas"

	"github.com/gompirun/gompi/blas/internal/kernel"
)

func oneOf[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// sides returns a side that is small or, now and then, halved twice, and another that keeps the test quick.
func sides(r *rand.Rand, round int) (int, int) {
	if round%8 == 7 {
		return 2*diagonalBlock + r.IntN(30), 1 + r.IntN(5)
	}
	return 1 + r.IntN(45), 1 + r.IntN(80)
}

func set[T kernel.Float](x matrix[T], rows, cols int, at func(i, j int) T) {
	for i := range rows {
		for j := range cols {
			x.from(i, j).data[0] = at(i, j)
		}
	}
}

// mapped returns a copy of x with other elements.
func mapped[T kernel.Float](x matrix[T], rows, cols int, at func(i, j int) T) matrix[T] {
	x.data = slices.Clone(x.data)
	set(x, rows, cols, at)
	return x
}

func inside(ul blas.Uplo, i, j int) bool { return i == j || (ul == blas.Lower) == (i > j) }

func TestRankUpdates(t *testing.T) { eachKernel(t, rankUpdates, rankUpdates) }

func rankUpdates[T kernel.Float](t *testing.T, mu *multiplier[T]) {
	setThreads(t, 3)
	r := rand.New(rand.NewPCG(6, 6))
	for round := range samples(12) {
		n, k, mu := 1+r.IntN(100), 1+r.IntN(20), oneOf(r, mu, withSmallBlocks(mu))
		if round == 0 {
			n, k = 200, 2*workPerThread/(100*200*sizeOf[T]())+1
		}
		ul, op, both, beta := oneOf(r, blas.Upper, blas.Lower), oneOf(r, blas.NoTrans, blas.Trans), round%2 == 1, T(r.IntN(3))
		a, _ := randomMatrix(r, n, k, op == blas.Trans, false, T(math.NaN()))
		b, _ := randomMatrix(r, n, k, op == blas.Trans, false, T(math.NaN()))
		c, _ := randomMatrix(r, n, n, false, beta == 0, T(-777))
		whole := mapped(c, 0, 0, nil)
		mu.multiplyInto(product[T]{n, n, k, 2, beta, a, b.t(), whole})
		if both {
			mu.multiplyInto(product[T]{n, n, k, 2, 1, b, a.t(), whole})
		}
		set(c, n, n, func(i, j int) T { return map[bool]T{true: c.at(i, j), false: 99}[inside(ul, i, j)] })
		want := mapped(c, n, n, func(i, j int) T { return map[bool]T{true: whole.at(i, j), false: 99}[inside(ul, i, j)] })
		if !mu.rankUpdate(both, ul, op, n, k, 2, a.data, a.stride, b.data, b.stride, beta, c.data, c.stride) || !slices.Equal(c.data, want.data) {
			t.Errorf("%c%c n=%d k=%d beta=%v both=%t is wrong", ul, op, n, k, beta, both)
		}
	}
}

func TestSymmetricAndTriangular(t *testing.T) {
	eachKernel(t, symmetricAndTriangular, symmetricAndTriangular)
}

// Elements of A that must not be read are NaN. Its diagonal has powers of two, so solutions are exact too.
func symmetricAndTriangular[T kernel.Float](t *testing.T, mu *multiplier[T]) {
	setThreads(t, 3)
	r, nan := rand.New(rand.NewPCG(7, 7)), T(math.NaN())
	for round := range samples(24) {
		order, other := sides(r, round)
		if round == 0 {
			order, other = 100, 2*workPerThread/(100*50*sizeOf[T]())+1
		}
		side, ul, op, diag := oneOf(r, blas.Left, blas.Right), oneOf(r, blas.Upper, blas.Lower), oneOf(r, blas.NoTrans, blas.Trans), oneOf(r, blas.Unit, blas.NonUnit)
		m, n := order, other
		if side == blas.Right {
			m, n = n, m
		}
		a, _ := randomMatrix(r, order, order, false, false, nan)
		set(a, order, order, func(i, j int) T {
			switch {
			case i == j:
				return oneOf[T](r, 1, -2, 0.5)
			case inside(ul, i, j):
				return a.at(i, j)
			}
			return nan
		})
		b, _ := randomMatrix(r, m, n, false, false, T(-777))
		times := func(full matrix[T], alpha, beta T) []T {
			c := mapped(b, 0, 0, nil)
			if side == blas.Left {
				mu.multiplyInto(product[T]{m, n, m, alpha, beta, full, b, c})
			} else {
				mu.multiplyInto(product[T]{m, n, n, alpha, beta, b, full, c})
			}
			return c.data
		}
		verify := func(routine string, done bool, got, want []T) {
			if !done || !slices.Equal(got, want) {
				t.Errorf("%s %c%c%c%c %d×%d is wrong", routine, side, ul, op, diag, m, n)
			}
		}

		full := mapped(a, order, order, func(i, j int) T {
			if inside(ul, i, j) {
				return a.at(i, j)
			}
			return a.at(j, i)
		})
		c := slices.Clone(b.data)
		verify("symm", mu.symm(side, ul, m, n, 2, a.data, a.stride, b.data, b.stride, 3, c, b.stride), c, times(full, 2, 3))

		set(full, order, order, func(i, j int) T {
			switch {
			case i == j && diag == blas.Unit:
				a.from(i, j).data[0] = nan
				return 1
			case inside(ul, i, j):
				return a.at(i, j)
			}
			return 0
		})
		full.transposed, c = op == blas.Trans, slices.Clone(b.data)
		verify("trmm", mu.triangular(false, side, ul, op, diag, m, n, 2, a.data, a.stride, c, b.stride), c, times(full, 2, 0))
		verify("trsm", mu.triangular(true, side, ul, op, diag, m, n, 0.5, a.data, a.stride, c, b.stride), c, b.data)
	}
}

func TestComplexProducts(t *testing.T) {
	eachKernel(t, complexProducts[float64, complex128], complexProducts[float32, complex64])
}

func complexProducts[T kernel.Float, C complex64 | complex128](t *testing.T, mu *multiplier[T]) {
	setThreads(t, 3)
	r := rand.New(rand.NewPCG(8, 8))
	random := func(op blas.Transpose, rows, cols int) (data []C, stride int, at func(i, j int) C) {
		if op != blas.NoTrans {
			rows, cols = cols, rows
		}
		stride = max(1, cols) + r.IntN(3)
		for range max(0, (rows-1)*stride+cols) {
			data = append(data, C(complex(float64(r.IntN(9)-4), float64(r.IntN(9)-4))))
		}
		return data, stride, func(i, j int) C {
			switch op {
			case blas.NoTrans:
				return data[i*stride+j]
			case blas.Trans:
				return data[j*stride+i]
			}
			return C(cmplx.Conj(complex128(data[j*stride+i])))
		}
	}
	for round := range samples(20) {
		m, n, k := r.IntN(40), r.IntN(50), r.IntN(25)
		if round == 0 {
			m, n, k = 100, 101, 110
		}
		tA, tB := oneOf(r, blas.NoTrans, blas.Trans, blas.ConjTrans), oneOf(r, blas.NoTrans, blas.Trans, blas.ConjTrans)
		alpha, beta := oneOf[C](r, 1, -2, 1+2i, 3i, 0), oneOf[C](r, 0, 1, -2, 2-1i)
		a, lda, atA := random(tA, m, k)
		b, ldb, atB := random(tB, k, n)
		c, ldc, _ := random(blas.NoTrans, m, n)
		want := slices.Clone(c)
		for e := range m * n {
			i, j := e/n, e%n
			want[i*ldc+j] *= beta
			for l := range k {
				want[i*ldc+j] += alpha * atA(i, l) * atB(l, j)
			}
			if beta == 0 {
				c[i*ldc+j] = C(cmplx.NaN())
			}
		}
		if complexGemm(oneOf(r, mu, withSmallBlocks(mu)), tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc); !slices.Equal(c, want) {
			t.Errorf("%c%c %d×%d×%d alpha=%v beta=%v is wrong", tA, tB, m, n, k, alpha, beta)
		}
	}
}

func TestInvalidLevel3Arguments(t *testing.T) {
	impl, four := Implementation{}, make([]float64, 4)
	for want, call := range map[string]func(){
		"blas: insufficient length of c":   func() { impl.Dsyrk(blas.Upper, blas.NoTrans, 2, 2, 1, four, 2, 0, four[1:], 2) },
		"blas: illegal triangle":           func() { impl.Dsymm(blas.Left, blas.All, 2, 2, 1, four, 2, four, 2, 0, four, 2) },
		"blas: bad leading dimension of A": func() { impl.Dtrsm(blas.Right, blas.Upper, blas.NoTrans, blas.Unit, 1, 2, 1, four, 1, four, 2) },
		"blas: insufficient length of a":   func() { impl.Cgemm(blas.NoTrans, blas.NoTrans, 1, 1, 2, 1, make([]complex64, 1), 2, nil, 1, 0, nil, 1) },
	} {
		if got := panicOf(call); got != want {
			t.Errorf("panic %v, want %q", got, want)
		}
	}
}
