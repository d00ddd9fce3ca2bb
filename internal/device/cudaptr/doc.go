// Package cudaptr recognises pointers to CUDA device memory that other code has
// allocated, such as CuPy or PyTorch, and copies through them in their own context.
//
// It needs cgo but no CUDA headers. It uses the driver that the program has loaded, so a
// program that never loads one is never asked about a pointer.
package cudaptr
