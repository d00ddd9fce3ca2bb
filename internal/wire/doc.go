// Package wire defines what ranks put on a stream: addresses and frames.
// Everything is little-endian.
package wire

// Version is the protocol version. It opens every connection, and both ends must agree on it.
const Version = 2
