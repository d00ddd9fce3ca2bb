package comm

import (
	"context"
	"fmt"

	"github.com/gompirun/gompi/collectives"
	"github.com/gompirun/gompi/internal/algorithm"
	"github.com/gompirun/gompi/internal/engine"
	"github.com/gompirun/gompi/internal/mpierr"
	"github.com/gompirun/gompi/internal/reduce"
	"github.com/gompirun/gompi/internal/schedule"
)

// Algorithms is a program's choice for a communicator. Package mpi describes the fields.
type Algorithms struct {
	Choose string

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

// DupWithAlgorithms is Dup for a communicator whose collectives use a.
func (c *Comm) DupWithAlgorithms(a Algorithms) (*Comm, error) {
	return c.construct(dupWithAlgorithms, func(k *Call, own *engine.Context) (*Comm, error) {
		choices, err := c.choices.With(a.Choose)
		if err != nil {
			return nil, mpierr.New(mpierr.Arg, "%w", err)
		}
		if c.inter {
			return nil, errNeedIntra
		}
		functions := []bool{
			a.Barrier != nil, a.Bcast != nil, a.Reduce != nil, a.Allreduce != nil, a.Scan != nil,
			a.Gather != nil, a.Scatter != nil, a.Allgather != nil, a.Alltoall != nil, a.ReduceScatter != nil,
		}
		if err := k.sameEverywhere("these algorithms", fmt.Sprint(choices, functions)); err != nil {
			return nil, err
		}
		made := c.duplicate(k.name, own)
		made.choices, made.supplied = choices, &a
		return made, nil
	})
}

// bind returns a call of the program's own algorithm for op, or nil if it has none.
func (a *Algorithms) bind(k *Call, op algorithm.Op, root int, in, out []byte, kernel *reduce.Kernel) func() error {
	ctx, p := k.ctx, (*suppliedPeer)(k)
	if ctx == nil {
		ctx = context.Background()
	}
	var reduction collectives.Op
	if kernel != nil {
		reduction = collectives.Op{Apply: kernel.Apply, Size: kernel.Size, Commutative: kernel.Commutative}
	}
	switch {
	case op == algorithm.Barrier && a.Barrier != nil:
		return func() error { return a.Barrier(ctx, p) }
	case op == algorithm.Bcast && a.Bcast != nil:
		return func() error { return a.Bcast(ctx, p, out, root) }
	case op == algorithm.Reduce && a.Reduce != nil:
		return func() error { return a.Reduce(ctx, p, in, out, reduction, root) }
	case op == algorithm.Allreduce && a.Allreduce != nil:
		return func() error { return a.Allreduce(ctx, p, in, out, reduction) }
	case op == algorithm.Scan && a.Scan != nil:
		return func() error { return a.Scan(ctx, p, in, out, reduction) }
	case op == algorithm.Gather && a.Gather != nil:
		return func() error { return a.Gather(ctx, p, in, out, root) }
	case op == algorithm.Scatter && a.Scatter != nil:
		return func() error { return a.Scatter(ctx, p, in, out, root) }
	case op == algorithm.Allgather && a.Allgather != nil:
		return func() error { return a.Allgather(ctx, p, in, out) }
	case op == algorithm.Alltoall && a.Alltoall != nil:
		return func() error { return a.Alltoall(ctx, p, in, out) }
	case op == algorithm.ReduceScatter && a.ReduceScatter != nil && len(k.arguments.RecvBlocks.Sizes) == 0:
		return func() error { return a.ReduceScatter(ctx, p, in, out, reduction) }
	}
	return nil
}

func (k *Call) runSupplied(own func() error) error {
	if k.transport.task != nil {
		k.later.supplied = own
		return nil
	}
	return own()
}

// suppliedPeer is a Call as a program's own algorithm sees it.
type suppliedPeer Call

func (p *suppliedPeer) Rank() int { return p.rank }
func (p *suppliedPeer) Size() int { return p.size }

func (p *suppliedPeer) Place(rank int) (facet, host int) { return p.rt.layoutOf(p.local).Place(rank) }

func (p *suppliedPeer) Send(ctx context.Context, to int, data []byte) error {
	if uint(to) >= uint(p.size) {
		return badRank(mpierr.Rank, to, p.size)
	}
	return p.transport.exchange(ctx, to, data, schedule.Nobody, nil, nil)
}

func (p *suppliedPeer) Recv(ctx context.Context, from int, data []byte) error {
	if uint(from) >= uint(p.size) {
		return badRank(mpierr.Rank, from, p.size)
	}
	return p.transport.exchange(ctx, schedule.Nobody, nil, from, data, nil)
}
