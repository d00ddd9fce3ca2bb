package mpi

import (
	"context"

	"github.com/gompirun/gompi/collectives"
	"github.com/gompirun/gompi/internal/comm"
)

// Algorithms says how a communicator runs its collectives. What it leaves out stays as it was.
// Later releases may add fields.
type Algorithms struct {
	// Choose picks among gompi's algorithms, as the variable GOMPI_ALGORITHM does: "allreduce=ring,bcast=chain".
	Choose string

	// These are algorithms of the program's own. Each has the arguments of the function of its name in
	// package collectives, and may call those. Buffers are packed, and little-endian; send and recv may
	// be one. If it fails on one rank, the communicator is revoked. For a non-blocking call it
	// runs on a goroutine. The collectives with blocks of unequal sizes do not use them.
	Barrier       func(ctx context.Context, p collectives.Peer) error
	Bcast         func(ctx context.Context, p collectives.Peer, data []byte, root int) error
	Reduce        func(ctx context.Context, p collectives.Peer, send, recv []byte, op collectives.Op, root int) error
	Allreduce     func(ctx context.Context, p collectives.Peer, send, recv []byte, op collectives.Op) error
	Scan          func(ctx context.Context, p collectives.Peer, send, recv []byte, op collectives.Op) error
	Gather        func(ctx context.Context, p collectives.Peer, send, recv []byte, root int) error
	Scatter       func(ctx context.Context, p collectives.Peer, send, recv []byte, root int) error
	Allgather     func(ctx context.Context, p collectives.Peer, send, recv []byte) error
	Alltoall      func(ctx context.Context, p collectives.Peer, send, recv []byte) error
	ReduceScatter func(ctx context.Context, p collectives.Peer, send, recv []byte, op collectives.Op) error
}

// DupWithAlgorithms is Dup for a communicator whose collectives use a. All ranks must make the same choice.
func (c *Comm) DupWithAlgorithms(a Algorithms) (*Comm, error) {
	return newComm(c.core().DupWithAlgorithms(comm.Algorithms(a)))
}
