// Package abi translates calls in MPICH's, Open MPI's and the standard binary interface to
// package mpi. It uses no cgo: arguments arrive as integers, so a sentinel such as
// MPI_STATUS_IGNORE is never held as a pointer.
//
// Call runs a generated method, which decodes the arguments with those of arguments.go and
// passes them to a handler: mpiSend for MPI_Send. A handler serves every interface and language.
// It sees the core's own handles, ranks, tags and sentinels, and finds any other number in
// the variable constant. The C API has one rank in a process, so its state is in package variables.
package abi
