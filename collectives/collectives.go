package collectives

import (
	"cmp"
	"context"
	"fmt"

	"github.com/gompirun/gompi/internal/algorithm"
	"github.com/gompirun/gompi/internal/reduce"
	"github.com/gompirun/gompi/internal/schedule"
)

// Barrier returns once every rank has called it.
func Barrier(ctx context.Context, p Peer, a Algorithm) error {
	return call{op: algorithm.Barrier}.run(ctx, p, a)
}

// Bcast copies the root's data to every other rank's.
func Bcast(ctx context.Context, p Peer, a Algorithm, data []byte, root int) error {
	return call{op: algorithm.Bcast, recv: data, root: root, recvSize: len(data)}.run(ctx, p, a)
}

// Reduce combines all ranks' send into the root's recv, which is as long, and is ignored elsewhere.
func Reduce(ctx context.Context, p Peer, a Algorithm, send, recv []byte, op Op, root int) error {
	c := call{op: algorithm.Reduce, send: send, sendSize: len(send), reduction: &op, root: root}
	if p.Rank() == root {
		c.recv, c.recvSize = recv, len(send)
	}
	return c.run(ctx, p, a)
}

// Allreduce combines all ranks' send into every rank's recv, which is as long.
func Allreduce(ctx context.Context, p Peer, a Algorithm, send, recv []byte, op Op) error {
	return call{algorithm.Allreduce, send, recv, len(send), len(send), &op, 0}.run(ctx, p, a)
}

// Scan combines the send of ranks 0 to i into rank i's recv, which is as long.
func Scan(ctx context.Context, p Peer, a Algorithm, send, recv []byte, op Op) error {
	return call{algorithm.Scan, send, recv, len(send), len(send), &op, 0}.run(ctx, p, a)
}

// ReduceScatter combines all ranks' send, and gives each rank in turn an equal share of the result.
func ReduceScatter(ctx context.Context, p Peer, a Algorithm, send, recv []byte, op Op) error {
	return call{algorithm.ReduceScatter, send, recv, p.Size() * len(recv), len(recv), &op, 0}.run(ctx, p, a)
}

// Gather joins all ranks' send, in order of rank, in the root's recv, which is ignored elsewhere.
func Gather(ctx context.Context, p Peer, a Algorithm, send, recv []byte, root int) error {
	c := call{op: algorithm.Gather, send: send, sendSize: len(send), root: root}
	if p.Rank() == root {
		c.recv, c.recvSize = recv, p.Size()*len(send)
	}
	return c.run(ctx, p, a)
}

// Scatter gives each rank in turn an equal share of the root's send, which is ignored elsewhere.
func Scatter(ctx context.Context, p Peer, a Algorithm, send, recv []byte, root int) error {
	c := call{op: algorithm.Scatter, recv: recv, recvSize: len(recv), root: root}
	if p.Rank() == root {
		c.send, c.sendSize = send, p.Size()*len(recv)
	}
	return c.run(ctx, p, a)
}

// Allgather joins all ranks' send, in order of rank, in every rank's recv.
func Allgather(ctx context.Context, p Peer, a Algorithm, send, recv []byte) error {
	return call{algorithm.Allgather, send, recv, len(send), p.Size() * len(send), nil, 0}.run(ctx, p, a)
}

// Alltoall divides send and recv into a share for each rank, and copies share j of rank i's send to share i of rank j's recv.
func Alltoall(ctx context.Context, p Peer, a Algorithm, send, recv []byte) error {
	whole := len(send) - len(send)%max(p.Size(), 1)
	return call{algorithm.Alltoall, send, recv, whole, whole, nil, 0}.run(ctx, p, a)
}

type call struct {
	op                 algorithm.Op
	send, recv         []byte
	sendSize, recvSize int // what they must be
	reduction          *Op
	root               int
}

func (c call) check(p Peer) error {
	switch op := c.reduction; {
	case p.Rank() < 0 || p.Rank() >= p.Size():
		return fmt.Errorf("the peer is rank %d of %d", p.Rank(), p.Size())
	case c.root < 0 || c.root >= p.Size():
		return fmt.Errorf("the root, %d, is not one of the %d ranks", c.root, p.Size())
	case len(c.send) != c.sendSize:
		return fmt.Errorf("send has %d bytes, and among %d ranks needs %d", len(c.send), p.Size(), c.sendSize)
	case len(c.recv) != c.recvSize:
		return fmt.Errorf("recv has %d bytes, and among %d ranks needs %d", len(c.recv), p.Size(), c.recvSize)
	case op != nil && (op.Apply == nil || op.Size < 1):
		return fmt.Errorf("the Op needs a function and a size")
	case op != nil && (len(c.send)%op.Size != 0 || len(c.recv)%op.Size != 0):
		return fmt.Errorf("the buffers do not hold whole elements of %d bytes", op.Size)
	}
	return nil
}

func (c call) run(ctx context.Context, p Peer, a Algorithm) error {
	choices, badChoice := algorithm.Choices{}.With(fmt.Sprint(c.op, "=", cmp.Or(a, Auto)))
	if err := cmp.Or(c.check(p), badChoice); err != nil {
		return fmt.Errorf("collectives: %v: %w", c.op, err)
	}
	var place func(rank int) (facet, host int)
	if located, ok := p.(interface{ Place(int) (int, int) }); ok {
		place = located.Place
	}
	var kernel *reduce.Kernel
	if op := c.reduction; op != nil {
		kernel = &reduce.Kernel{Apply: op.Apply, Size: op.Size, Commutative: op.Commutative}
	}
	var arguments algorithm.Call
	arguments.Describe(c.op, c.root, c.send, c.recv, kernel)
	steps := algorithm.NewPlanner(algorithm.NewLayout(p.Size(), place), p.Rank(), algorithm.Remote{}, choices).Plan(&arguments)

	var runner schedule.Runner
	runner.Load(steps, c.send, c.recv, kernel)
	t := newTransport(ctx, p, steps.Slots())
	_, _ = runner.Advance(t, nil) // close reports the same failure
	if err := t.close(); err != nil {
		return fmt.Errorf("collectives: %v at rank %d: %w", c.op, p.Rank(), err)
	}
	return nil
}
