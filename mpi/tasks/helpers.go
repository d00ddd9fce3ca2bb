package tasks

import (
	"iter"
	"slices"

	"github.com/gompirun/gompi/mpi/tasks/internal/pool"
)

// Map submits a call of f for each argument.
func Map[A, R any](t *Task, f *Func[A, R], args []A, opts ...CallOption) []Future[R] {
	futures := make([]Future[R], len(args))
	for i, arg := range args {
		futures[i] = f.Submit(t, arg, opts...)
	}
	return futures
}

// Filter calls keep on each item, waits, and returns in order the items for which it is true.
func Filter[A any](t *Task, keep *Func[A, bool], items []A, opts ...CallOption) ([]A, error) {
	verdicts, err := GetAll(Map(t, keep, items, opts...))
	if err != nil {
		return nil, err
	}
	var kept []A
	for i, item := range items {
		if verdicts[i] {
			kept = append(kept, item)
		}
	}
	return kept, nil
}

// fanIn must not change, since it shapes the calls that journals hold.
const fanIn = 16

// Reduce combines the futures' results in a tree of tasks, each of which is given
// up to 16 neighbours in order. combine must be associative. The tree depends only
// on the number of futures, so rounding is the same in every run. With no futures, combine is given none.
func Reduce[T any](t *Task, combine *Func[[]T, T], futures []Future[T], opts ...CallOption) Future[T] {
	gather := func(group []Future[T]) Future[T] {
		r := combine.request(t, opts)
		r.Gather = true
		for _, f := range group {
			if r.Inputs = append(r.Inputs, f.future); f.future == nil {
				r.Invalid = errZeroFuture
			}
		}
		return submit[T](t, r, &group)
	}
	for len(futures) > fanIn {
		var partial []Future[T]
		for group := range slices.Chunk(futures, fanIn) {
			partial = append(partial, gather(group))
		}
		futures = partial
	}
	return gather(futures)
}

// readAhead is how many large results GetAll fetches together, to hide the round trips.
const readAhead = 8

// GetAll waits for all the futures, and returns their results and the first of their errors.
func GetAll[T any](futures []Future[T]) ([]T, error) {
	values := make([]T, len(futures))
	var first error
	for i, f := range futures {
		for _, soon := range futures[i:min(len(futures), i+readAhead)] {
			if soon.future != nil {
				soon.future.Prefetch()
			}
		}
		var err error
		if values[i], err = f.Get(); first == nil {
			first = err
		}
	}
	return values, first
}

// Completed yields each future, with its index, as soon as its Get would not wait.
func Completed[T any](futures []Future[T]) iter.Seq2[int, Future[T]] {
	return func(yield func(int, Future[T]) bool) {
		cores := make([]*pool.Future, len(futures))
		for i, f := range futures {
			cores[i] = f.future
		}
		pool.InTurn(cores, func(i int) bool { return yield(i, futures[i]) })
	}
}
