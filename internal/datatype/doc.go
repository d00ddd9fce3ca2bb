// Package datatype describes where a message's elements lie in memory, and moves
// them to and from the wire form: packed, without padding, and little-endian.
//
// A Type is an immutable tree whose size follows the arguments that built it,
// never its number of elements.
package datatype
