package pblas

import (
	"fmt"
	"math"
	"slices"

	"github.com/gompirun/gompi/mpi"
)

// linkSpeeds is the speed from each facet to each other, row by row. Without any, all are alike.
type linkSpeeds struct {
	speeds []float64
	facets int
}

// shareLinkSpeeds gives all ranks the values of rank 0's function.
func shareLinkSpeeds(c *mpi.Comm, facets []int, speed func(from, to int) float64) (l linkSpeeds, err error) {
	present := slices.Compact(slices.Sorted(slices.Values(facets)))
	l.facets = slices.Max(present) + 1
	var problem error
	if c.Rank() == 0 {
		l.speeds = make([]float64, l.facets*l.facets)
		for _, from := range present {
			for _, to := range present {
				if from == to {
					continue
				}
				s := speed(from, to)
				if l.speeds[from*l.facets+to] = s; !(s > 0) || math.IsInf(s, 1) {
					problem = fmt.Errorf("the speed of the link from facet %d to facet %d is %g, and must be positive and finite", from, to, s)
				}
			}
		}
	}
	if err := agree(c, "NewGrid", problem); err != nil {
		return l, err
	}
	l.speeds, err = mpi.BcastSlice(c, l.speeds, 0)
	return l, err
}

func (l linkSpeeds) cost(from, to int) float64 {
	if l.speeds == nil {
		return 1
	}
	return 1 / l.speeds[from*l.facets+to]
}
