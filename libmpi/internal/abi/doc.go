// Package abi translates calls in the MPICH ABI to package mpi. It uses no cgo:
// arguments arrive as integers, so a sentinel such as MPI_STATUS_IGNORE is never held as a pointer.
//
// Call runs a method in generated.go, which decodes the arguments with those of
// arguments.go and passes them to a handler: mpiSend for MPI_Send. The C API has
// one rank in a process, so its state is in package variables.
package abi
