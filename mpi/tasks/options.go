package tasks

import (
	"cmp"
	"fmt"
	"math"
	"time"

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

// TimeLimit stops each attempt, and all that it has started, once it has run for d.
// The attempt fails with [ErrTimeLimit], and [Retries] applies.
func TimeLimit(d time.Duration) CallOption {
	return CallOption{func(r *pool.Request) {
		if r.TimeLimit = d; d <= 0 {
			r.Invalid = fmt.Errorf("its time limit is %v", d)
		}
	}}
}

// Transient leaves a call's files, and its result if that is large, where they were made, even at an
// optional facet or with a journal. If they are gone when they are needed, the call runs again,
// and must give the same bytes.
func Transient() CallOption {
	return CallOption{func(r *pool.Request) { r.Transient = true }}
}

// On runs a task only on ranks that meet all the conditions. If too few do, it fails with [ErrNoFit].
func On(conditions ...Where) CallOption {
	return CallOption{func(r *pool.Request) { narrow(r, &r.Need.Must, conditions) }}
}

// Prefer runs a task on ranks that meet all the conditions, unless they are busy while others are idle.
func Prefer(conditions ...Where) CallOption {
	return CallOption{func(r *pool.Request) { narrow(r, &r.Need.Prefer, conditions) }}
}

// Where is a condition on ranks, for On and Prefer. Of two of the same kind, the later holds.
type Where struct {
	where   pool.Where
	invalid error
}

func narrow(r *pool.Request, all *pool.Where, conditions []Where) {
	for _, condition := range conditions {
		*all, r.Invalid = all.And(condition.where), cmp.Or(r.Invalid, condition.invalid)
	}
}

// named refuses an empty name, which the pool would take for no condition at all.
func named(kind, name string, where pool.Where) Where {
	if name == "" {
		return Where{invalid: fmt.Errorf("its %s condition has an empty name: give a name, or leave the condition out", kind)}
	}
	return Where{where: where}
}

// Facet selects the ranks of the facet with that name in the job file. An empty name fails the call.
func Facet(name string) Where { return named("Facet", name, pool.Where{Facet: name}) }

// Host selects the ranks whose mpi.Place has that Host. An empty name fails the call.
func Host(name string) Where { return named("Host", name, pool.Where{Host: name}) }

// Rank selects a rank of port "all" or, beside [Facet], a rank of that facet.
func Rank(rank int) Where { return Where{where: pool.Where{Rank: rank, ByRank: true}} }

// GPU selects the ranks that have passed WithGPU(true) to Run.
func GPU() Where { return Where{where: pool.Where{GPU: true}} }
