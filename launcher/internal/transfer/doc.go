// Package transfer copies files from one directory to another over a stream.
//
// The sender lists its files with their digests. The receiver asks for those that it lacks,
// each from the end of what an interrupted transfer left, checks them, and says what became
// of them. Neither end trusts the other: each reads or writes only what its own patterns
// match, and only inside its own directory.
package transfer
