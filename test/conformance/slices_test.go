package conformance

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/gompirun/gompi/collectives"
	"github.com/gompirun/gompi/mpi"
)

var sliceRules = []rule{
	{"slices/only the senders know the lengths", 1, func(c *mpi.Comm) {
		part := func(from, to int) []int64 { return ramp((from+2*to)%3*700, 10*from+to) }
		from := func(to int) [][]int64 { return tabulate(c.Size(), func(rank int) []int64 { return part(rank, to) }) }
		outgoing, root := tabulate(c.Size(), func(to int) []int64 { return part(c.Rank(), to) }), c.Size()-1
		equal(get(mpi.AlltoallSlices(c, outgoing)), from(c.Rank()))
		equal(get(mpi.AllgatherSlices(c, outgoing[0])), from(0))
		equal(get(mpi.ScatterSlices(c, outgoing, root)), part(root, c.Rank()))
		if gathered := get(mpi.GatherSlices(c, outgoing[root], root)); c.Rank() == root {
			equal(gathered, from(root))
		} else {
			equal(gathered, nil)
		}
		fails(errorOf(mpi.AlltoallSlices(c, outgoing[1:])), mpi.ErrCount)
	}},
	{"slices/gob values", 1, func(c *mpi.Comm) {
		note := func(from, to int) map[string]int { return map[string]int{fmt.Sprint("from ", from): to} }
		from := func(to int) []map[string]int {
			return tabulate(c.Size(), func(rank int) map[string]int { return note(rank, to) })
		}
		outgoing := tabulate(c.Size(), func(to int) map[string]int { return note(c.Rank(), to) })
		equal(get(mpi.AlltoallGob(c, outgoing)), from(c.Rank()))
		equal(get(mpi.AllgatherGob(c, outgoing[0])), from(0))
		equal(get(mpi.ScatterGob(c, outgoing, 0)), note(0, c.Rank()))
		if gathered := get(mpi.GatherGob(c, outgoing[0], 0)); c.Rank() == 0 {
			equal(gathered, from(0))
		}
	}},
	{"slices/between two groups", 2, func(c *mpi.Comm) {
		inter, ownSide := thirds(c)
		each := func(size int) [][]int64 { return tabulate(size, func(rank int) []int64 { return ramp(rank, 7) }) }
		own := ramp(inter.Rank(), 7)
		equal(get(mpi.AllgatherSlices(inter, own)), each(inter.RemoteSize()))
		root := 0
		if ownSide == 1 {
			root = []int{mpi.Root, mpi.ProcNull}[min(inter.Rank(), 1)]
		}
		if gathered := get(mpi.GatherSlices(inter, own, root)); root == mpi.Root {
			equal(gathered, each(inter.RemoteSize()))
		}
		if part := get(mpi.ScatterSlices(inter, each(inter.RemoteSize()), root)); root == 0 {
			equal(part, own)
		}
		must(inter.Free())
	}},
	{"error/a value that cannot be encoded fails all", 2, func(c *mpi.Comm) {
		var v any
		if c.Rank() == 1 {
			v = func() {}
		}
		allFail(c, errorOf(mpi.AllgatherGob(c, v)), mpi.ErrType)
	}},
	{"operation/ReduceLocal keeps the order of its operands", 1, func(*mpi.Comm) {
		digits := mpi.NewOp(func(in, inout []int64) {
			for i := range in {
				inout[i] += 10 * in[i]
			}
		}, false)
		inout := []int64{3, 4}
		must(mpi.ReduceLocal(mpi.Slice([]int64{1, 2}), mpi.Slice(inout), digits))
		equal(inout, []int64{13, 24})
		fails(mpi.ReduceLocal(mpi.Slice([]int64{1}), mpi.Slice(inout), mpi.Sum), mpi.ErrCount)
	}},
}

var algorithmRules = []rule{
	{"algorithm/a program chooses one, or supplies its own", 1, func(c *mpi.Comm) {
		var calls atomic.Int32
		own := get(c.DupWithAlgorithms(mpi.Algorithms{
			Choose: "bcast=chain",
			Allreduce: func(ctx context.Context, p collectives.Peer, send, recv []byte, op collectives.Op) error {
				calls.Add(1)
				return errors.Join(collectives.Reduce(ctx, p, collectives.Tree, send, recv, op, 0), collectives.Bcast(ctx, p, collectives.Auto, recv, 0))
			},
		}))
		twin, sum := get(own.Dup()), 1
		equal(get(mpi.AllreduceValue(own, 1, mpi.Sum)), c.Size())
		get(twin.Iallreduce(mpi.Value(&sum), mpi.Value(&sum), mpi.Sum).Wait())
		equal([]int{sum, int(calls.Load())}, []int{c.Size(), 2})
		equal(get(mpi.BcastSlice(own, ramp(9, c.Rank()), 0)), ramp(9, 0))
		must(errors.Join(own.Free(), twin.Free()))
		mentions(fails(errorOf(c.DupWithAlgorithms(mpi.Algorithms{Choose: "bcast=ring"})), mpi.ErrArg), "tree")
	}},
	{"algorithm/different choices fail all", 2, func(c *mpi.Comm) {
		fails(errorOf(c.DupWithAlgorithms(mpi.Algorithms{Choose: []string{"bcast=chain", ""}[c.Rank()%2]})), mpi.ErrNotSame)
	}},
}
