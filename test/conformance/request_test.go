package conformance

import (
	"context"
	"slices"
	"time"

	"github.com/gompirun/gompi/mpi"
)

var requestRules = []rule{
	{"request/a collected request is null", 1, func(c *mpi.Comm) {
		failed := c.Isend(nothing, -1, 0)
		fails(errorOf(failed.Wait()), mpi.ErrRank)
		fresh := c.Irecv(nothing, c.Rank(), 0) // likely to reuse the first one's memory
		failed.Cancel()
		for _, null := range []mpi.Request{failed, {}} {
			equal(get(null.Wait()), mpi.Status{Source: mpi.AnySource, Tag: mpi.AnyTag})
		}
		index, _, err := mpi.WaitAny(failed, mpi.Request{})
		expect(index == mpi.Undefined && err == nil, "WaitAny of null requests gave %d, %v", index, err)
		must(c.Send(nothing, c.Rank(), 0))
		equal(get(fresh.Wait()), mpi.Status{Source: c.Rank()})
	}},
	{"request/the any, some and all forms collect what is done", 1, func(c *mpi.Comm) {
		left, right := neighbours(c)
		rs := tabulate(4, func(tag int) mpi.Request { return c.Irecv(nothing, left, tag) })
		index, _, done, _ := mpi.TestAny(rs...)
		indexes, _, _ := mpi.TestSome(rs...)
		expect(index == mpi.Undefined && !done && indexes == nil, "requests finished with no send")
		must(c.Barrier())

		must(c.Send(nothing, right, 2))
		index, status, err := mpi.WaitAny(rs...)
		expect(index == 2 && status.Tag == 2 && err == nil, "WaitAny gave %d, %+v, %v", index, status, err)
		must(c.Barrier())

		must(c.Send(nothing, right, 3))
		must(c.Send(nothing, right, 0))
		get(c.Sendrecv(nothing, right, 9, nothing, left, 9))
		expect(!get(mpi.TestAll(rs...)), "TestAll finished with a request pending")
		indexes, statuses, err := mpi.WaitSome(rs...)
		must(err)
		equal(indexes, []int{0, 3})
		equal(statuses[1].Tag, 3)
		must(c.Barrier())

		must(c.Send(nothing, right, 1))
		for !get(mpi.TestAll(rs...)) {
			time.Sleep(time.Millisecond)
		}
		_, _, done, _ = mpi.TestAny(rs...)
		expect(done, "TestAny of null requests is not done")
	}},
	{"request/WaitAll collects all and reports the first error", 1, func(c *mpi.Comm) {
		left, right := neighbours(c)
		var v int
		six := mpi.Slice([]int{6})
		fails(mpi.WaitAll(c.Irecv(nothing, left, 1), c.Irecv(mpi.Value(&v), left, 0), c.Isend(six, right, 1), c.Isend(six, right, 0)), mpi.ErrTruncate)
		equal(v, 6)
	}},
	{"request/the all forms do not wait for the answer to a send that could not start", 1, func(c *mpi.Comm) {
		left, right := neighbours(c)
		fails(mpi.WaitAll(c.Irecv(nothing, left, 0), c.Isend(mpi.Slice([]string{"x"}), right, 0)), mpi.ErrType)
		done, err := mpi.TestAll(c.Irecv(nothing, left, 0), c.Isend(nothing, right, -1))
		expect(done, "TestAll is not done")
		fails(err, mpi.ErrTag)
		must(c.Barrier()) // by now every rank has withdrawn its receives
		get(c.Sendrecv(nothing, right, 0, nothing, left, 0))
	}},
	{"request/Cancel withdraws only an unmatched receive", 1, func(c *mpi.Comm) {
		left, right := neighbours(c)
		var withdrawn, matched int
		r := c.Irecv(mpi.Value(&withdrawn), left, 0)
		time.AfterFunc(time.Millisecond, r.Cancel)
		expect(get(r.Wait()).Cancelled, "the receive was not cancelled")
		must(c.Barrier())
		send := c.Isend(mpi.Slice([]int{4}), right, 0)
		get(c.Probe(left, 0))
		r = c.Irecv(mpi.Value(&matched), left, 0)
		r.Cancel()
		expect(!get(r.Wait()).Cancelled, "a matched receive was cancelled")
		equal([]int{withdrawn, matched}, []int{0, 4})
		get(send.Wait())
	}},
	{"request/each request keeps its own context", 1, func(c *mpi.Comm) {
		never, stop := context.WithCancel(context.Background())
		soon, cancel := context.WithTimeout(context.Background(), 2*time.Millisecond)
		defer cancel()
		rs := []mpi.Request{c.WithContext(never).Irecv(nothing, 0, 0), c.WithContext(soon).Irecv(nothing, 0, 1)}
		index, _, err := mpi.WaitAny(rs...)
		equal(index, 1)
		fails(err, context.DeadlineExceeded)
		stop()
		_, done, err := rs[0].Test()
		expect(done, "Test ignored the end of the context")
		fails(err, context.Canceled)
	}},
	{"request/persistent requests start again and again", 1, func(c *mpi.Comm) {
		left, right := neighbours(c)
		var out, in, synchronous int
		ps := []mpi.Persistent{
			c.RecvInit(mpi.Value(&in), left, 0), c.SendInit(mpi.Value(&out), right, 0),
			c.RecvInit(mpi.Value(&synchronous), left, 1), c.SsendInit(mpi.Value(&out), right, 1),
		}
		for step := range 3 {
			out = 10*step + c.Rank()
			must(mpi.WaitAll(mpi.StartAll(ps...)...))
			equal([]int{in, synchronous}, slices.Repeat([]int{10*step + left}, 2))
		}
	}},
	{"request/pending work outlives Free", 1, func(c *mpi.Comm) {
		left, right := neighbours(c)
		d := get(c.Dup())
		in, sum := make([]int64, large), 1
		rs := []mpi.Request{d.Irecv(mpi.Slice(in), left, 0), d.Isend(mpi.Slice(ramp(large, 0)), right, 0),
			d.Iallreduce(mpi.Value(&sum), mpi.Value(&sum), mpi.Sum)}
		must(d.Free())
		must(mpi.WaitAll(rs...))
		equal(in, ramp(large, 0))
		equal(sum, c.Size())
	}},
}
