package tasks

import (
	"context"

	"github.com/gompirun/gompi/mpi"
	"github.com/gompirun/gompi/mpi/tasks/internal/pool"
)

// Errors that a future may hold. Test for them with errors.Is.
var (
	// ErrNoFit means that the ranks now in the pool cannot meet a call's Ranks and On.
	ErrNoFit = pool.ErrNoFit
	// ErrPanic means that the task panicked. The error's text holds the value and the stack.
	ErrPanic = pool.ErrPanic
	// ErrLost means that four ranks have died while they held the task, so it is taken for the cause.
	ErrLost = pool.ErrLost
	// ErrCancelled means that the call was stopped by Cancel, or by a request in the journal.
	ErrCancelled = pool.ErrCancelled
	// ErrTimeLimit means that the task ran for longer than its TimeLimit.
	ErrTimeLimit = pool.ErrTimeLimit
	// ErrDataLost means that a result or file was lost with its rank, and could not be made again with the same bytes.
	ErrDataLost = pool.ErrDataLost
)

// Main is mpi.Main around Run, for a job that survives the loss of ranks and facets.
func Main(driver func(*Task) error, opts ...Option) {
	mpi.Main(func(w *mpi.World) error { return Run(w, driver, opts...) }, mpi.WithSurvival())
}

// Run makes a pool of every rank of every facet, all of which call it, and runs
// driver on the first rank of the first facet. Optional facets work for the pool
// while they are in the job. To survive other losses, the job needs mpi.WithSurvival.
//
// If driver returns nil, Run waits for the tasks that it left. If it returns an
// error, Run cancels them and returns that error on every rank. A task's failure
// that reached neither Get nor another task is returned likewise.
func Run(w *mpi.World, driver func(*Task) error, opts ...Option) error {
	cfg := pool.Config{Find: find}
	for _, opt := range opts {
		pool.Option(opt).Apply(&cfg)
	}
	return pool.Run(w, func(t *pool.Task) error { return driver((*Task)(t)) }, cfg)
}

// Option is a setting of Main or Run. Package journal has another.
// It is opaque, and the zero Option changes nothing.
type Option pool.Option

// WithGPU says whether this rank has a GPU, and so may run the tasks placed on [GPU].
func WithGPU(has bool) Option {
	return Option(pool.NewOption(func(cfg *pool.Config) { cfg.GPU = has }))
}

// Task is a running task, or the driver. Its goroutines may share it.
// It is opaque: use only the pointer that the pool passes to a function.
type Task pool.Task

func (t *Task) core() *pool.Task { return (*pool.Task)(t) }

// Comm returns the communicator of the task's ranks, which lasts until the task
// returns. For a task of one rank, and for the driver, it is World.Self.
func (t *Task) Comm() *mpi.Comm { return t.core().Comm() }

// Context ends when the task should give up: it has been cancelled or has passed its time limit,
// the pool has ended, the facet's scheduler has died, or another of the task's ranks has failed.
func (t *Task) Context() context.Context { return t.core().Context() }

// Dir returns a folder of the task's own on this host, which is removed when the task returns.
// It is empty at first, and lies under TMPDIR.
func (t *Task) Dir() (string, error) { return t.core().Dir() }

// Attempt is 1, plus the number of times that the call has failed or been lost with a rank.
func (t *Task) Attempt() int { return t.core().Attempt() }
