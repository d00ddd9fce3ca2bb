// Package device is how package gpu lends accelerator memory to package mpi
// without either exporting the means.
package device

import "github.com/gompirun/gompi/internal/reduce"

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
	// Stage lends n bytes of host memory, pinned if it can, until release is called.
	Stage(n int) (host []byte, release func(), err error)
}

// Shareable is Memory that another process of the host can copy to a device of its own.
type Shareable interface {
	// Export returns a ticket for n bytes at offset, or nil if they cannot be shared.
	Export(offset, n int) (ticket []byte)
	// Import copies the first n bytes of a ticket to offset, and reports whether it could.
	Import(offset int, ticket []byte, n int) bool
}

// Folder is Memory whose device can compute reductions.
type Folder interface {
	// Fold does what a [reduce.Kernel] does, with the same results, or returns false.
	Fold(op reduce.Op, kind reduce.Kind, dst, left, right []byte) bool
}
