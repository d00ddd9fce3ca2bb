// Package libfabric binds as much of libfabric as one reliable-datagram endpoint needs.
// It loads the library at run time and declares the binary interface itself (abi.h),
// so a build needs a C compiler and nothing of libfabric's.
//
// An Endpoint, and all that it returns, is for one goroutine at a time.
package libfabric
