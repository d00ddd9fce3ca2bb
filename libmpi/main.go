// Command libmpi is not a program but the core of the library that stands in for
// MPICH under C, C++, Fortran and Python programs. "make libmpi" builds it, with
// -buildmode=c-shared, into lib/libgompi.so.
//
// A call passes through three layers:
//
//	shim/         the C functions of libmpich.so.12 and libmpi.so.12, which load the core at their first call
//	core.go       the one door from C into Go, and the one back
//	internal/abi  handles and constants, translated to package mpi
//
// internal/table/functions.txt lists every function, and drives the generated parts of all three.
package main

//go:generate go run ./internal/gen

func main() {}
