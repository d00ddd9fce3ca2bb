// Package reduce holds the element kinds and the kernels of MPI's reduction operations.
//
// Kernels work on the wire form: packed and little-endian. They give the same bits on
// every architecture: no multiplication is fused with an addition, a NaN result is always
// the positive quiet NaN, and Min and Max propagate NaN and order -0 before +0.
package reduce
