// Package blas multiplies matrices on one node, in pure Go and Go assembly.
//
// [Implementation] plugs into gonum, so two lines speed up a program that uses
// mat.Dense, its products and its Cholesky, LU and QR factorisations:
//
//	blas64.Use(blas.Implementation{})
//	blas32.Use(blas.Implementation{})
//
// It picks an AVX-512, AVX2, NEON or portable kernel when the program starts,
// and spreads a large product over GOMAXPROCS threads. Package pblas spreads
// one over ranks.
package blas
