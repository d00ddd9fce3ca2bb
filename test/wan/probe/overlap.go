package main

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/gompirun/gompi/mpi"
)

// overlap times an Iallreduce of 8 MiB alone, and then beside a computation that takes as long.
func overlap(c *mpi.Comm) error {
	data := mpi.Slice(make([]float64, 1<<20))
	median := func(computing time.Duration) (time.Duration, error) {
		var times []time.Duration
		for range 5 {
			if err := c.Barrier(); err != nil {
				return 0, err
			}
			began := time.Now()
			r := c.Iallreduce(data, data, mpi.Sum)
			for x := 2.0; time.Since(began) < computing; {
				for range 10_000 {
					x = math.Sqrt(x + 1)
				}
			}
			if _, err := r.Wait(); err != nil {
				return 0, err
			}
			times = append(times, time.Since(began))
		}
		slices.Sort(times)
		return mpi.AllreduceValue(c, times[len(times)/2], mpi.Max)
	}
	alone, err := median(0)
	if err != nil {
		return err
	}
	together, err := median(alone)
	if c.Rank() == 0 {
		fmt.Printf("alone %d ms, together %d ms\n", alone.Milliseconds(), together.Milliseconds())
	}
	return err
}
