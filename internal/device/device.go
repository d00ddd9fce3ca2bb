// Package device is how package gpu lends accelerator memory to package mpi
// without either exporting the means.
package device

// Memory is a range of bytes on an accelerator. Its methods are safe from many
// goroutines. A copy starts after all work queued on the memory's device before
// the call, and has finished when the call returns.
type Memory interface {
	// Len returns the size in bytes.
	Len() int
	// CopyOut copies len(dst) bytes at offset to the host.
	CopyOut(dst []byte, offset int) error
	// CopyIn copies src from the host to offset.
	CopyIn(offset int, src []byte) error
	// Stage lends n bytes of pinned host memory until release is called.
	Stage(n int) (host []byte, release func(), err error)
}
