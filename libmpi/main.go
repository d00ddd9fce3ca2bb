// Command libmpi is not a program but the core of the library that stands in for MPICH,
// Open MPI and the standard interface under C, C++, Fortran, C# and Python programs.
// Command install, which "make libmpi" runs, builds it into lib/libgompi.so.
//
// A call passes through three layers:
//
//	shim/         the C and Fortran functions, which load the core at their first call
//	core.go       the one door from C into Go, and the one back
//	internal/abi  each interface's handles and constants, translated to package mpi
//
// internal/table lists every function and constant, and drives the generated parts of all three.
package main

//go:generate go run ./internal/gen/glue

func main() {}
