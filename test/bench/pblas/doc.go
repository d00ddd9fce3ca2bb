// Package pblas has the benchmarks of make bench-pblas and make bench-pblas-lab, which
// time the gemm example beside OpenBLAS and over a slow link.
package pblas
