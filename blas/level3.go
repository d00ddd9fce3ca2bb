package blas

import "gonum.org/v1/gonum/blas"

// Dsyrk computes one triangle of
//
//	C = alpha·op(A)·op(A)ᵀ + beta·C
//
// where op(A) is n×k.
func (impl Implementation) Dsyrk(ul blas.Uplo, t blas.Transpose, n, k int, alpha float64, a []float64, lda int, beta float64, c []float64, ldc int) {
	if !multiplier64.rankUpdate(false, ul, t, n, k, alpha, a, lda, a, lda, beta, c, ldc) {
		impl.Implementation.Dsyrk(ul, t, n, k, alpha, a, lda, beta, c, ldc)
	}
}

// Ssyrk is [Implementation.Dsyrk] for float32.
func (impl Implementation) Ssyrk(ul blas.Uplo, t blas.Transpose, n, k int, alpha float32, a []float32, lda int, beta float32, c []float32, ldc int) {
	if !multiplier32.rankUpdate(false, ul, t, n, k, alpha, a, lda, a, lda, beta, c, ldc) {
		impl.Implementation.Ssyrk(ul, t, n, k, alpha, a, lda, beta, c, ldc)
	}
}

// Dsyr2k computes one triangle of
//
//	C = alpha·op(A)·op(B)ᵀ + alpha·op(B)·op(A)ᵀ + beta·C
//
// where op(A) and op(B) are n×k.
func (impl Implementation) Dsyr2k(ul blas.Uplo, t blas.Transpose, n, k int, alpha float64, a []float64, lda int, b []float64, ldb int, beta float64, c []float64, ldc int) {
	if !multiplier64.rankUpdate(true, ul, t, n, k, alpha, a, lda, b, ldb, beta, c, ldc) {
		impl.Implementation.Dsyr2k(ul, t, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Ssyr2k is [Implementation.Dsyr2k] for float32.
func (impl Implementation) Ssyr2k(ul blas.Uplo, t blas.Transpose, n, k int, alpha float32, a []float32, lda int, b []float32, ldb int, beta float32, c []float32, ldc int) {
	if !multiplier32.rankUpdate(true, ul, t, n, k, alpha, a, lda, b, ldb, beta, c, ldc) {
		impl.Implementation.Ssyr2k(ul, t, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Dsymm computes C = alpha·A·B + beta·C or, with A on the right side, C = alpha·B·A + beta·C.
// B and C are m×n. A is symmetric, and only one triangle of it is read.
func (impl Implementation) Dsymm(s blas.Side, ul blas.Uplo, m, n int, alpha float64, a []float64, lda int, b []float64, ldb int, beta float64, c []float64, ldc int) {
	if !multiplier64.symm(s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc) {
		impl.Implementation.Dsymm(s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Ssymm is [Implementation.Dsymm] for float32.
func (impl Implementation) Ssymm(s blas.Side, ul blas.Uplo, m, n int, alpha float32, a []float32, lda int, b []float32, ldb int, beta float32, c []float32, ldc int) {
	if !multiplier32.symm(s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc) {
		impl.Implementation.Ssymm(s, ul, m, n, alpha, a, lda, b, ldb, beta, c, ldc)
	}
}

// Dtrmm computes B = alpha·op(A)·B or, with A on the right side, B = alpha·B·op(A).
// B is m×n, and A is triangular.
func (impl Implementation) Dtrmm(s blas.Side, ul blas.Uplo, t blas.Transpose, d blas.Diag, m, n int, alpha float64, a []float64, lda int, b []float64, ldb int) {
	if !multiplier64.triangular(false, s, ul, t, d, m, n, alpha, a, lda, b, ldb) {
		impl.Implementation.Dtrmm(s, ul, t, d, m, n, alpha, a, lda, b, ldb)
	}
}

// Strmm is [Implementation.Dtrmm] for float32.
func (impl Implementation) Strmm(s blas.Side, ul blas.Uplo, t blas.Transpose, d blas.Diag, m, n int, alpha float32, a []float32, lda int, b []float32, ldb int) {
	if !multiplier32.triangular(false, s, ul, t, d, m, n, alpha, a, lda, b, ldb) {
		impl.Implementation.Strmm(s, ul, t, d, m, n, alpha, a, lda, b, ldb)
	}
}

// Dtrsm replaces the m×n matrix B with the X for which op(A)·X = alpha·B or, with A on the
// right side, X·op(A) = alpha·B. A is triangular, and is not checked for being singular.
func (impl Implementation) Dtrsm(s blas.Side, ul blas.Uplo, t blas.Transpose, d blas.Diag, m, n int, alpha float64, a []float64, lda int, b []float64, ldb int) {
	if !multiplier64.triangular(true, s, ul, t, d, m, n, alpha, a, lda, b, ldb) {
		impl.Implementation.Dtrsm(s, ul, t, d, m, n, alpha, a, lda, b, ldb)
	}
}

// Strsm is [Implementation.Dtrsm] for float32.
func (impl Implementation) Strsm(s blas.Side, ul blas.Uplo, t blas.Transpose, d blas.Diag, m, n int, alpha float32, a []float32, lda int, b []float32, ldb int) {
	if !multiplier32.triangular(true, s, ul, t, d, m, n, alpha, a, lda, b, ldb) {
		impl.Implementation.Strsm(s, ul, t, d, m, n, alpha, a, lda, b, ldb)
	}
}

// Zgemm is [Implementation.Dgemm] for complex128, where blas.ConjTrans conjugates too.
func (Implementation) Zgemm(tA, tB blas.Transpose, m, n, k int, alpha complex128, a []complex128, lda int, b []complex128, ldb int, beta complex128, c []complex128, ldc int) {
	complexGemm(multiplier64, tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
}

// Cgemm is [Implementation.Zgemm] for complex64.
func (Implementation) Cgemm(tA, tB blas.Transpose, m, n, k int, alpha complex64, a []complex64, lda int, b []complex64, ldb int, beta complex64, c []complex64, ldc int) {
	complexGemm(multiplier32, tA, tB, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)
}

func isTranspose(t blas.Transpose) bool {
	return t == blas.NoTrans || t == blas.Trans || t == blas.ConjTrans
}
func isUplo(ul blas.Uplo) bool { return ul == blas.Upper || ul == blas.Lower }
func isSide(s blas.Side) bool  { return s == blas.Left || s == blas.Right }
func isDiag(d blas.Diag) bool  { return d == blas.Unit || d == blas.NonUnit }
