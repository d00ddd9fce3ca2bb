// Package table lists the functions and constants of MPI, for all three binary interfaces
// and for Fortran. Package gen makes the shim, the Go glue and the headers from it.
//
// Each file in functions/ is a chapter, and each line a function:
//
//	NAME[+] [unsupported] [local] [MODE] PARAMETER... [= HANDLER]
//
// A name without a prefix has MPI_. A + adds the large-count form, NAME_c. The handler of
// Comm_rank is mpiCommRank in package abi, unless one is named. An unsupported function has
// none, and a line that starts with that word lists such functions by name alone. A local function
// neither receives nor waits, so it leaves the receives that the shim has recorded for a later call to post.
//
// A parameter is one of the kinds in kinds.go, with these marks:
//
//	>kind      an output, which the handler returns
//	&kind      memory that the call may write; for a handle, a *handle that it may change
//	?kind      a handle that the handler looks up itself, if it needs it
//	-kind      ignored
//	kind:TYPE  has this type in mpi.h, where a + stands for _c in the large-count form
//
// To add a function, write its line, run "go generate ./libmpi", write the handler that
// the compiler asks for, and call it from test/capi/testdata/suite.
package table
