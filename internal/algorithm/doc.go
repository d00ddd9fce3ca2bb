// Package algorithm holds the algorithms of MPI's collective operations. Each is written once, as
// code that writes a schedule, and serves blocking, non-blocking and persistent calls alike.
//
// A Call enters in planner.go, catalogue.go says which algorithms are correct for it, tuning.go
// picks among those from facts that all ranks share, and dispatch.go runs the pick. Each algorithm
// has a file, headed by its idea and its cost for p ranks and n bytes, where α is the time of a
// message and β that of a byte. None relies on sends being buffered.
//
// Reductions combine in an order fixed by ranks, never by arrival, so that all ranks
// and all runs get the same bits.
package algorithm
