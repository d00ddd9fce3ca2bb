// Package gateway carries one facet's traffic to the others, as a user of the
// bridge: the ranks' messages on one-way streams, and the launchers' notices.
//
// Each rank has one connection to its gateway (rank.go; the other end is
// internal/transport/gateway). outbound.go pushes what the rank writes into a
// stream for each rank that it writes to, and credit.go tells it when to write
// more. At the far gateway, inbound.go merges a rank's streams into its connection.
//
// A rank costs one descriptor and two goroutines. A pair of ranks costs a few hundred
// bytes while it talks, and nothing once it has been idle for a while.
package gateway
