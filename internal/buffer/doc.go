// Package buffer describes the memory that a call reads or writes: a slice, a
// raw pointer or a range on a device, seen through a datatype.
//
// The layers below know only bytes in wire form: packed and little-endian. Most
// buffers already are, and lend their memory with Direct. The rest go through a Stage.
package buffer
