// Package comm is package mpi without the types: communicators, groups,
// requests, windows and agreement, built on the engine and the collectives.
//
// A message goes from Comm.Send in send.go straight to the engine, and comes out
// of Comm.Recv in recv.go. A collective is a Call (call.go), which checks and
// stages its buffers (collective.go, reduction.go) and then serves the algorithm
// as its view of the other ranks (peer.go).
package comm
