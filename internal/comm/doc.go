// Package comm is package mpi without the types: communicators, groups, topologies and
// requests, built on the engine.
//
// A message goes from Comm.Send in send.go straight to the engine, and comes out of Comm.Recv
// in recv.go. A collective is a Call (call.go). It checks and stages its buffers (collective.go,
// reduction.go, neighbor.go), has package algorithm plan a schedule, and runs that over the
// engine (transport.go) and the host's shared memory (board.go), at once or as a task (nonblocking.go).
package comm
