package blas

import "gonum.org/v1/gonum/blas"

// The methods here return false, having done nothing, for arguments that are
// invalid or that leave nothing to multiply. Those are gonum's to deal with.

// rankUpdate computes a triangle of C = alpha·op(A)·op(B)ᵀ + beta·C. If both is set, it adds the transposed product too.
func (mu *multiplier[T]) rankUpdate(both bool, ul blas.Uplo, t blas.Transpose, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int) bool {
	if !isUplo(ul) || !isTranspose(t) || alpha == 0 {
		return false
	}
	x, y, out := matrix[T]{a, lda, t != blas.NoTrans}, matrix[T]{b, ldb, t != blas.NoTrans}, matrix[T]{data: c, stride: ldc}
	if !x.is(n, k) || !y.is(n, k) || !out.is(n, n) {
		return false
	}
	mu.multiplyTriangle(product[T]{n, n, k, alpha, beta, x, y.t(), out}, triangleOf(ul))
	if both {
		mu.multiplyTriangle(product[T]{n, n, k, alpha, 1, y, x.t(), out}, triangleOf(ul))
	}
	return true
}

func (mu *multiplier[T]) symm(side blas.Side, ul blas.Uplo, m, n int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int) bool {
	p := product[T]{m, n, m, alpha, beta, matrix[T]{a, lda, ul == blas.Upper}, matrix[T]{b, ldb, false}, matrix[T]{c, ldc, false}}
	if side == blas.Right { // Cᵀ = A·Bᵀ
		p.m, p.n, p.k, p.b, p.c = n, m, n, p.b.t(), p.c.t()
	}
	if !isSide(side) || !isUplo(ul) || alpha == 0 || !p.a.is(p.m, p.m) || !p.b.is(p.m, p.n) || !p.c.is(p.m, p.n) {
		return false
	}
	mu.multiplySymmetric(p, make([]T, min(p.m, diagonalBlock)*min(p.m, diagonalBlock)))
	return true
}

// multiplySymmetric computes p, where only the lower triangle of A is stored. It halves A
// until a block on the diagonal can be written out in room.
func (mu *multiplier[T]) multiplySymmetric(p product[T], room []T) {
	if p.m <= diagonalBlock {
		for i := range p.m {
			for j := range i + 1 {
				x := p.a.at(i, j)
				room[i*p.m+j], room[j*p.m+i] = x, x
			}
		}
		p.a = matrix[T]{data: room, stride: p.m}
		mu.multiplyInto(p)
		return
	}
	top := halfway(p.m)
	rest, corner := p.m-top, p.a.from(top, 0)
	b, c := p.b.from(top, 0), p.c.from(top, 0)
	mu.multiplySymmetric(product[T]{top, p.n, top, p.alpha, p.beta, p.a, p.b, p.c}, room)
	mu.multiplySymmetric(product[T]{rest, p.n, rest, p.alpha, p.beta, p.a.from(top, top), b, c}, room)
	mu.multiplyInto(product[T]{top, p.n, rest, p.alpha, 1, corner.t(), b, p.c})
	mu.multiplyInto(product[T]{rest, p.n, top, p.alpha, 1, corner, p.b, c})
}

// multiplyInto is multiply for a C that may be transposed.
func (mu *multiplier[T]) multiplyInto(p product[T]) {
	if p.c.transposed {
		p = p.t()
	}
	mu.multiply(&p)
}
