package tasks

import (
	"fmt"
	"math"

	"github.com/gompirun/gompi/mpi/tasks/internal/pool"
)

// CallOption is a setting of one call. The zero CallOption changes nothing.
type CallOption struct{ apply func(*pool.Request) }

// Ranks makes a parallel task. Its function runs on n free ranks at once, within
// one facet if any has enough, and [Task.Comm] joins them. The result is that of
// rank 0 of the communicator. If any of the ranks fails, the task does.
func Ranks(n int) CallOption {
	return CallOption{func(r *pool.Request) {
		if r.Need.Ranks = n; n < 1 {
			r.Invalid = fmt.Errorf("it asks for %d ranks", n)
		}
	}}
}

// Priority starts a call before waiting calls of a lower one. The default is the
// submitting task's, and the driver's is 0. No running task is interrupted.
func Priority(p int) CallOption {
	return CallOption{func(r *pool.Request) { r.Priority = int32(max(math.MinInt32, min(p, math.MaxInt32))) }}
}

// Retries runs a task up to n more times if it returns an error or panics.
// A task that is lost with its rank runs again without this.
func Retries(n int) CallOption {
	return CallOption{func(r *pool.Request) {
		if r.Retries = n; n < 0 {
			r.Invalid = fmt.Errorf("it asks for %d retries", n)
		}
	}}
}

// On runs a task only on ranks that meet all the conditions. If too few do, it fails with [ErrNoFit].
func On(conditions ...Where) CallOption {
	return CallOption{func(r *pool.Request) { r.Need.Must = combine(r.Need.Must, conditions) }}
}

// Prefer runs a task on ranks that meet all the conditions, unless they are busy while others are idle.
func Prefer(conditions ...Where) CallOption {
	return CallOption{func(r *pool.Request) { r.Need.Prefer = combine(r.Need.Prefer, conditions) }}
}

// Where is a condition on ranks, for On and Prefer. Of two of the same kind, the later holds.
type Where struct{ where pool.Where }

func combine(all pool.Where, conditions []Where) pool.Where {
	for _, condition := range conditions {
		all = all.And(condition.where)
	}
	return all
}

// Facet selects the ranks of the facet with that name in the job file.
func Facet(name string) Where { return Where{pool.Where{Facet: name}} }

// Host selects the ranks whose mpi.Place has that Host.
func Host(name string) Where { return Where{pool.Where{Host: name}} }

// Rank selects a rank of port "all" or, beside [Facet], a rank of that facet.
func Rank(rank int) Where { return Where{pool.Where{Rank: rank, ByRank: true}} }

// GPU selects the ranks that have passed WithGPU(true) to Run.
func GPU() Where { return Where{pool.Where{GPU: true}} }
