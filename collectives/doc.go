// Package collectives runs gompi's algorithms for MPI's collective operations over any transport.
//
// Give each rank a [Peer], which sends and receives bytes, and have all ranks call the same function
// with the same [Algorithm] and sizes. The result is there when the function returns.
//
//	err := collectives.Allreduce(ctx, peer, collectives.Ring, send, recv, sum)
//
// Buffers are bytes; [Bytes] and [NewOp] serve slices of numbers. To work in place, pass a
// reduction or Alltoall one buffer twice, and a gather or scatter the caller's own block of the whole
// as its share. Reductions combine in an order fixed by ranks, so all ranks and runs get the same bits.
//
// Programs that use package mpi need this one only to write an algorithm of their own for a
// communicator: see mpi.Algorithms.
package collectives
