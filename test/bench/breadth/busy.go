package main

import (
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/gompirun/gompi/mpi"
)

// busyTarget prints the median time of a Get and a Flush at a rank that computes, and makes no call.
func (b *bench) busyTarget() {
	for _, window := range []struct {
		name string
		*mpi.Window[int64]
	}{{"busy.allocated", must(mpi.AllocateWindow[int64](b.Comm, 2))}, {"busy.own", must(mpi.NewWindow(b.Comm, make([]int64, 2)))}} {
		check(window.Fence())
		if b.Rank() == 1 {
			for stop := &window.Local()[1]; atomic.LoadInt64(stop) == 0; {
				for i := range b.out[:1000] {
					b.out[i] = b.out[i]/2 + 1
				}
			}
		} else if b.Rank() == 0 {
			times, cell := make([]time.Duration, 201), make([]int64, 1)
			for i := range times {
				time.Sleep(2 * time.Millisecond) // so that the target has gone back to its own work
				start := time.Now()
				check(window.Get(cell, 1, 0))
				check(window.Flush(1))
				times[i] = time.Since(start)
			}
			must(window.FetchAndOp(1, 1, 1, mpi.Sum))
			slices.Sort(times)
			fmt.Printf("%s 8 %.4f us\n", window.name, times[len(times)/2].Seconds()*1e6)
		}
		check(window.Free())
	}
}
