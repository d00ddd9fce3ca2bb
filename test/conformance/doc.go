// Package conformance checks package mpi against the rules of MPI 4.1.
//
// Each rule is a small SPMD function. The same rules run on goroutine ranks and,
// by starting the test binary again under gompirun, on shared memory, on TCP,
// across facets, and on a mix of architectures. matrix_test.go has the combinations.
package conformance
