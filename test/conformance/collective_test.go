package conformance

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/gompirun/gompi/mpi"
)

// folds checks an operation against a left fold of each rank's value.
func folds[T any](c *mpi.Comm, op mpi.Op, value func(rank int) T, model func(a, b T) T) {
	want := value(0)
	for rank := 1; rank < c.Size(); rank++ {
		want = model(want, value(rank))
	}
	equal(get(mpi.AllreduceValue(c, value(c.Rank()), op)), want)
}

type integer interface {
	int | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
}

func foldsOrdered[T integer | float32 | float64](c *mpi.Comm) {
	value := func(rank int) T { return T((rank+1)%3 + 1) }
	folds(c, mpi.Sum, value, func(a, b T) T { return a + b })
	folds(c, mpi.Prod, value, func(a, b T) T { return a * b })
	folds(c, mpi.Min, value, func(a, b T) T { return min(a, b) })
	folds(c, mpi.Max, value, func(a, b T) T { return max(a, b) })
}

func foldsInteger[T integer](c *mpi.Comm) {
	foldsOrdered[T](c)
	value := func(rank int) T { return T(0x0123456789abcdef * (rank + 1)) }
	folds(c, mpi.BAnd, value, func(a, b T) T { return a & b })
	folds(c, mpi.BOr, value, func(a, b T) T { return a | b })
	folds(c, mpi.BXor, value, func(a, b T) T { return a ^ b })
}

var collectiveRules = []rule{
	{"collective/a random program agrees with the model", 1, func(c *mpi.Comm) {
		randomCollectives(c, 0, uint64(c.Size()), 0, 1, 3, 50, 2100)
	}},
	{"collective/long reductions and broadcasts agree with the model", 1, func(c *mpi.Comm) {
		whole := side{size: c.Size()}
		t := &trial{c: c, ours: whole, peers: whole, n: large + 1, rootDraw: 1, op: operations[0]}
		t.bcast()
		t.reduce()
		t.prefix(c.Size(), c.Allreduce, c.Iallreduce)
	}},
	{"collective/Barrier waits for the last rank", 2, func(c *mpi.Comm) {
		if c.Rank() == c.Size()-1 {
			for range c.Size() - 1 {
				get(c.Recv(nothing, mpi.AnySource, 0))
			}
			get(c.Ibarrier().Wait())
			return
		}
		barrier := c.Ibarrier()
		time.Sleep(2 * time.Millisecond)
		_, done, _ := barrier.Test()
		expect(!done, "the barrier let a rank through early")
		must(c.Send(nothing, c.Size()-1, 0))
		get(barrier.Wait())
	}},
	{"collective/non-blocking ones overlap and finish in any order", 1, func(c *mpi.Comm) {
		sums := tabulate(6, func(i int) int { return i })
		rs := tabulate(len(sums), func(i int) mpi.Request { return c.Iallreduce(mpi.Value(&sums[i]), mpi.Value(&sums[i]), mpi.Sum) })
		equal(get(mpi.AllreduceValue(c, c.Rank(), mpi.Max)), c.Size()-1)
		if c.Rank()%2 == 1 {
			slices.Reverse(rs)
		}
		must(mpi.WaitAll(rs...))
		equal(sums, tabulate(len(sums), func(i int) int { return i * c.Size() }))
	}},
	{"collective/all ranks get the same bits", 1, func(c *mpi.Comm) {
		for _, n := range []int{1, 3000} {
			sum := mpi.Slice(tabulate(n, func(i int) float64 { return math.Pow(-7.1, float64((i+3*c.Rank())%17)) }))
			must(c.Allreduce(sum, sum, mpi.Sum))
			bits := get(mpi.Pack(nil, sum))
			equal(get(mpi.BcastSlice(c, bits, 0)), bits)
		}
	}},
	{"collective/a share may alias its place in the whole", 1, func(c *mpi.Comm) {
		all := make([]int64, c.Size())
		own := all[c.Rank() : c.Rank()+1]
		own[0] = int64(c.Rank())
		must(c.Allgather(mpi.Slice(own), mpi.Slice(all)))
		must(c.Scatter(mpi.Slice(all), mpi.Slice(own), 0))
		equal(all, ramp(c.Size(), 0))
		must(c.Allgatherv(mpi.Slice(own), mpi.Slice(all).Split(slices.Repeat([]int{1}, c.Size()), nil)))
		equal(get(mpi.AllgatherValue(c, own[0])), all)
	}},
	{"operation/built-in ones work on every element", 1, func(c *mpi.Comm) {
		for _, check := range []func(*mpi.Comm){
			foldsInteger[int], foldsInteger[int8], foldsInteger[int16], foldsInteger[int32], foldsInteger[uint8],
			foldsInteger[uint16], foldsInteger[uint32], foldsInteger[uint64], foldsOrdered[float32], foldsOrdered[float64],
		} {
			check(c)
		}
		odd := func(rank int) bool { return rank%2 == 0 }
		folds(c, mpi.LAnd, odd, func(a, b bool) bool { return a && b })
		folds(c, mpi.LOr, odd, func(a, b bool) bool { return a || b })
		folds(c, mpi.LXor, odd, func(a, b bool) bool { return a != b })
		folds(c, mpi.Prod, func(rank int) complex128 { return complex(1, float64(rank)) }, func(a, b complex128) complex128 { return a * b })
		folds(c, mpi.Sum, func(rank int) complex64 { return complex(1, float32(rank)) }, func(a, b complex64) complex64 { return a + b })
		folds(c, mpi.Sum, func(rank int) mpi.Float16 { return mpi.NewFloat16(float32(rank) / 2) },
			func(a, b mpi.Float16) mpi.Float16 { return mpi.NewFloat16(a.Float32() + b.Float32()) })
		folds(c, mpi.Min, func(rank int) mpi.BFloat16 { return mpi.NewBFloat16(float32(-rank)) },
			func(_, b mpi.BFloat16) mpi.BFloat16 { return b })
		folds(c, mpi.Sum, func(rank int) [2]int32 { return [2]int32{1, int32(rank)} },
			func(a, b [2]int32) [2]int32 { return [2]int32{a[0] + b[0], a[1] + b[1]} })
	}},
	{"operation/MinLoc and MaxLoc break ties by index", 3, func(c *mpi.Comm) {
		equal(get(mpi.AllreduceValue(c, mpi.Pair[float32]{Value: float32(min(c.Rank(), 1)), Index: c.Rank()}, mpi.MaxLoc)),
			mpi.Pair[float32]{Value: 1, Index: 1})
		equal(get(mpi.AllreduceValue(c, mpi.Pair[int]{Value: -min(c.Rank(), 2), Index: c.Rank()}, mpi.MinLoc)),
			mpi.Pair[int]{Value: -2, Index: 2})
	}},
	{"operation/a user's sees structs as Go does", 1, func(c *mpi.Comm) {
		merge := func(a, b particle) particle {
			return particle{Alive: a.Alive, Position: b.Position, Charge: a.Charge + b.Charge}
		}
		op := mpi.NewOp(func(in, inout []particle) {
			for i := range in {
				inout[i] = merge(in[i], inout[i])
			}
		}, false)
		folds(c, op, func(rank int) particle {
			return particle{Alive: rank == 0, Position: [3]float64{float64(rank)}, Charge: 300}
		}, merge)
	}},
}

// allFail checks that every rank gets an error that says why. The call may
// succeed on a rank that needs nothing from the culprit, and a later call then fails.
func allFail(c *mpi.Comm, err error, class error, words ...string) {
	for tries := 0; err == nil && tries < 2; tries++ {
		err = c.Barrier()
	}
	mentions(fails(err, class, mpi.ErrNotSame, mpi.ErrRevoked), words...)
}

var disagreementRules = []rule{
	{"error/bad arguments on all ranks leave the communicator unharmed", 1, func(c *mpi.Comm) {
		one, two := mpi.Slice([]float64{1}), mpi.Slice([]float64{1, 2})
		fails(c.Bcast(one, c.Size()), mpi.ErrRoot)
		fails(errorOf(c.Ibcast(one, mpi.Root).Wait()), mpi.ErrRoot)
		fails(c.Allreduce(one, two, mpi.Sum), mpi.ErrCount)
		fails(c.Allreduce(one, mpi.Slice([]int64{1}), mpi.Sum), mpi.ErrType)
		for _, op := range []mpi.Op{mpi.BAnd, mpi.MaxLoc, mpi.Replace, {}, operations[2].Op} {
			fails(c.Allreduce(one, one, op), mpi.ErrOp)
		}
		fails(c.Allgather(two, one), mpi.ErrCount)
		fails(c.Allgatherv(one, one.Split(make([]int, c.Size()+1), nil)), mpi.ErrCount)
		fails(c.Allgatherv(one, one.Split(slices.Repeat([]int{2}, c.Size()), nil)), mpi.ErrBuffer)
		fails(errorOf(c.Split(-1, 0)), mpi.ErrArg)
		equal(get(mpi.AllreduceValue(c, 1, mpi.Sum)), c.Size())
	}},
	{"error/bad arguments on one rank fail all", 2, func(c *mpi.Comm) {
		root := 0
		if c.Rank() == 0 {
			root = -1
		}
		allFail(c, c.Bcast(mpi.Slice(make([]int64, large)), root), mpi.ErrRoot, "invalid")
	}},
	{"error/different collectives fail all", 2, func(c *mpi.Comm) {
		if c.Rank() == 1 {
			allFail(c, c.Barrier(), mpi.ErrNotSame, "Barrier", "Allreduce")
		} else {
			allFail(c, errorOf(mpi.AllreduceValue(c, 1, mpi.Sum)), mpi.ErrNotSame, "Barrier", "Allreduce")
		}
	}},
	{"error/different sizes fail all", 2, func(c *mpi.Comm) {
		b := mpi.Slice(make([]int64, 5+min(c.Rank(), 1)))
		allFail(c, c.Allreduce(b, b, mpi.Sum), mpi.ErrNotSame, "40 bytes", "48 bytes")
	}},
	{"error/a rank that leaves a loop of like reductions fails all", 2, func(c *mpi.Comm) {
		var err error // the revocation may reach a slow rank a round early
		for round := 0; round <= 100 && err == nil; round++ {
			_, err = mpi.AllreduceValue(c, 1, []mpi.Op{mpi.Sum, mpi.Min}[round/100*c.Rank()%2])
		}
		allFail(c, err, mpi.ErrNotSame, "Sum", "Min")
	}},
	{"error/different operations fail all", 2, func(c *mpi.Comm) {
		allFail(c, errorOf(mpi.AllreduceValue(c, 1, []mpi.Op{mpi.Sum, mpi.Max}[c.Rank()%2])), mpi.ErrNotSame, "Sum", "Max")
	}},
	{"error/different roots fail all", 2, func(c *mpi.Comm) {
		// Every rank thinks that it is the root, and so only sends.
		err := c.Scatter(mpi.Slice(make([]int64, c.Size())), mpi.Slice(make([]int64, 1)), c.Rank())
		allFail(c, err, mpi.ErrNotSame, "root")
	}},
	{"error/a block of the wrong size fails all", 2, func(c *mpi.Comm) {
		ones := slices.Repeat([]int{1}, c.Size())
		err := c.Gatherv(mpi.Slice(make([]int64, 1+c.Rank()%2)), mpi.Slice(make([]int64, c.Size())).Split(ones, nil), 0)
		allFail(c, err, mpi.ErrNotSame, "bytes")
	}},
	{"error/giving up a collective revokes the communicator", 2, func(c *mpi.Comm) {
		if c.Rank() != 0 {
			mentions(fails(errorOf(c.Recv(nothing, 0, 0)), mpi.ErrRevoked), "Barrier", "deadline")
			return
		}
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Millisecond)
		defer cancel()
		fails(c.WithContext(ctx).Barrier(), context.DeadlineExceeded)
		fails(c.Send(nothing, 1, 0), mpi.ErrRevoked)
	}},
	{"error/Agree and Shrink outlive Revoke", 1, func(c *mpi.Comm) {
		if c.Rank() == c.Size()-1 {
			c.Revoke()
		}
		fails(errorOf(c.Recv(nothing, mpi.AnySource, 0)), mpi.ErrRevoked)
		expect(get(c.Agree(true)), "all voted true")
		expect(!get(c.Agree(c.Rank() != c.Size()/2)), "one voted false")
		fresh := get(c.Shrink())
		equal(fresh.Compare(c), mpi.Congruent)
		equal(c.Failed(), nil)
		must(fresh.Barrier())
		must(fresh.Free())
	}},
}
