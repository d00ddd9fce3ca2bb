package conformance

import (
	"slices"

	"github.com/gompirun/gompi/mpi"
)

var windowRules = []rule{
	{"window/a fence completes puts, gets and accumulates", 1, func(c *mpi.Comm) {
		left, right := neighbours(c)
		local := make([]int64, 1+large/4)
		win := get(mpi.NewWindow(c, local))
		must(win.Put(ramp(large/4, c.Rank()), right, 1))
		for target := range c.Size() {
			must(win.Accumulate([]int64{int64(c.Rank() + 1)}, target, 0, mpi.Sum))
		}
		must(win.Fence())
		equal(local, append([]int64{int64(c.Size() * (c.Size() + 1) / 2)}, ramp(large/4, left)...))
		fetched := make([]int64, 3)
		must(win.Get(fetched, right, 5))
		must(win.Fence())
		equal(fetched, ramp(3, c.Rank()+4))
		must(win.Free())
	}},
	{"window/a passive target makes no call", 1, func(c *mpi.Comm) {
		const each = 5
		counter := make([]uint32, 1-min(c.Rank(), 1))
		win := get(mpi.NewWindow(c, counter))
		tickets := tabulate(each, func(int) uint32 { return get(win.FetchAndOp(1, 0, 0, mpi.Sum)) })
		all := make([]uint32, each*c.Size())
		must(c.Allgather(mpi.Slice(tickets), mpi.Slice(all)))
		slices.Sort(all)
		equal(all, tabulate(len(all), func(i int) uint32 { return uint32(i) }))
		equal(get(win.FetchAndOp(9, 0, 0, mpi.NoOp)), uint32(len(all)))
		must(win.Free())
	}},
	{"window/one CompareAndSwap wins", 1, func(c *mpi.Comm) {
		win := get(mpi.NewWindow(c, []int{-1}))
		won := 0
		if get(win.CompareAndSwap(-1, c.Rank(), 0, 0)) == -1 {
			won = 1
		}
		equal(get(mpi.AllreduceValue(c, won, mpi.Sum)), 1)
		must(win.Free())
	}},
	{"window/locks exclude", 1, func(c *mpi.Comm) {
		const each = 4
		local := make([]particle, 1)
		win := get(mpi.NewWindow(c, local))
		p := make([]particle, 1)
		for range each {
			must(win.Lock(0))
			must(win.Get(p, 0, 0))
			must(win.Flush(0))
			p[0].Charge++
			must(win.Put(p, 0, 0))
			must(win.Unlock(0))
		}
		must(c.Barrier())
		must(win.LockAll())
		must(c.Barrier()) // all hold the shared locks at once
		must(win.Get(p, 0, 0))
		must(win.UnlockAll())
		equal(int(p[0].Charge), each*c.Size())
		must(win.Free())
	}},
	{"window/accesses from one origin keep their order", 1, func(c *mpi.Comm) {
		_, right := neighbours(c)
		win := get(mpi.NewWindow(c, []float64{0}))
		must(win.LockShared(right))
		must(win.Put([]float64{2}, right, 0))
		must(win.Accumulate([]float64{3}, right, 0, mpi.Prod))
		equal(get(win.FetchAndOp(1, right, 0, mpi.Replace)), 6)
		equal(get(win.FetchAndOp(0, right, 0, mpi.Max)), 1)
		must(win.Unlock(right))
		must(win.Free())
	}},
	{"window/bad accesses are refused", 1, func(c *mpi.Comm) {
		win := get(mpi.NewWindow(c, make([]float64, 4)))
		two := make([]float64, 2)
		fails(win.Put(two, 0, 3), mpi.ErrRMARange)
		fails(win.Get(two, 0, -1), mpi.ErrRMARange)
		fails(win.Put(two, 0, 1<<61), mpi.ErrRMARange)
		fails(win.Put(two, c.Size(), 0), mpi.ErrRank)
		fails(win.Accumulate(two, 0, 0, mpi.BOr), mpi.ErrOp)
		fails(win.Accumulate(two, 0, 0, operations[2].Op), mpi.ErrOp)
		fails(win.Unlock(0), mpi.ErrRMASync)
		must(win.Put(two, mpi.ProcNull, 0))
		must(win.Free())
		fails(win.Put(two, 0, 0), mpi.ErrWin)
		fails(win.Free(), mpi.ErrWin)
		fails(errorOf(mpi.NewWindow(c, []string{})), mpi.ErrType)
	}},
}
