// Package nat holds the socket-level tools of NAT traversal: a UDP socket that
// QUIC shares with STUN, priming of mappings, and TCP simultaneous open.
// When to use them is the node's business.
package nat
