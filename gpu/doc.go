// Package gpu computes on NVIDIA GPUs and lends their memory to MPI calls.
//
// Open a [Device], usually with [ForRank]. Then either multiply host matrices
// with [HostGemm] or a [Product], which do all the copying, or keep data in an
// [Array] and queue [Gemm] and [Reduce] on a [Stream]. Matrices are row-major,
// as in gonum.
//
// A program built with -tags cuda runs with or without NVIDIA's driver. The
// default build is pure Go and has the same API. Wherever there is no GPU to
// use, opening one fails with [ErrUnavailable] and says why.
//
// The garbage collector does not see device or pinned memory: free it, or close
// its device.
package gpu
