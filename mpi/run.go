package mpi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/gompirun/gompi/internal/algorithm"
	"github.com/gompirun/gompi/internal/boot"
	"github.com/gompirun/gompi/internal/comm"
	"github.com/gompirun/gompi/internal/control"
	"github.com/gompirun/gompi/internal/mpierr"
)

// Run runs a job of n ranks as goroutines of this process, and waits for all of
// them. It needs no launcher, so a test can call it, and many may run at once.
//
// If a rank returns an error, panics or calls Abort, or ctx ends, the job is
// aborted: the ranks' calls fail with [ErrAborted], and Run returns the first cause.
func Run(ctx context.Context, n int, rank func(*World) error, opts ...Option) error {
	cfg := configure(opts)
	job, err := cfg.job(n)
	choices, badChoices := algorithm.ChoicesFromEnvironment()
	if err = cmp.Or(err, badChoices); err != nil {
		return mpierr.In(mpierr.New(ErrArg, "%w", err), "Run", "")
	}
	// Few machines have more cores than this. Counting them would make the order of reductions depend on the machine.
	const manyRanks = 64
	choices.Crowded = n > manyRanks
	ranks, layout := boot.InProcess(job, cfg.boot), comm.NewLayout(job, choices)

	var (
		once    sync.Once
		first   error
		running sync.WaitGroup
	)
	abort := func(r *boot.Rank, code int, err error) {
		once.Do(func() {
			first = err
			r.Abort(code, err.Error())
		})
	}
	interrupt := func() { abort(ranks[0], 1, mpierr.In(mpierr.New(ErrAborted, "%w", context.Cause(ctx)), "Run", "")) }
	if ctx.Err() != nil {
		interrupt()
	}
	defer context.AfterFunc(ctx, interrupt)()

	for _, r := range ranks {
		running.Go(func() {
			runRank(r, layout, rank, cfg.boot.Survive, func(code int, err error) {
				abort(r, code, fmt.Errorf("%s: %w", r.String(), err))
			})
		})
	}
	running.Wait()
	once.Do(func() {}) // orders the read below after an abort that ctx has begun
	return first
}

var errGoexit = errors.New("its goroutine exited, as t.Fatal and t.Skip make it")

func runRank(r *boot.Rank, layout *comm.Layout, rank func(*World) error, survive bool, abort func(code int, err error)) {
	rt := comm.NewRuntime(r, layout, &comm.Host{
		Abort: func(code int) { abort(code, mpierr.New(ErrAborted, "Abort was called with code %d", code)) },
		Kill: func() {
			if survive || r.Job.Facets[r.Self.Facet].Optional {
				r.Fail("killed by World.Kill")
			} else {
				abort(1, mpierr.New(ErrAborted, "the rank was killed, and the job does not use WithSurvival"))
			}
		},
	})
	err := errGoexit
	defer func() {
		if err != nil && !rt.Killed() {
			abort(1, err)
		}
		if err := rt.Finalize(); err != nil && !rt.Killed() {
			abort(1, err)
		}
	}()
	err = (&World{(*Comm)(rt.World())}).guard(rank)
}

// job lays out the goroutine ranks.
func (cfg config) job(n int) (control.Job, error) {
	job := control.Job{OneWorld: cfg.oneWorld, Ports: map[string][]int{}}
	facets := cfg.facets
	if len(facets) == 0 {
		facets = []Facet{{}}
	}
	for i, f := range facets {
		size := cmp.Or(f.Size, n)
		if len(cfg.facets) > 0 {
			f.Name = cmp.Or(f.Name, fmt.Sprint("facet", i))
		}
		switch {
		case size < 1 || f.RanksPerHost < 0:
			return job, fmt.Errorf("cannot start %d ranks, %d to a host", size, cmp.Or(f.RanksPerHost, size))
		case f.Optional && (i == 0 || len(f.Ports) > 0):
			return job, fmt.Errorf("facet %s is optional, so it cannot be the first or be on a port", f.Name)
		case slices.ContainsFunc(job.Facets, func(other control.Facet) bool { return other.Name == f.Name }):
			return job, fmt.Errorf("two facets are named %s", f.Name)
		}
		described := control.Facet{Index: i, Name: f.Name, Optional: f.Optional, Hosts: make([]string, size)}
		if f.Optional {
			described.Incarnation = 1
		}
		for rank := range size {
			described.Hosts[rank] = fmt.Sprint("host", rank/cmp.Or(f.RanksPerHost, size))
		}
		job.Facets = append(job.Facets, described)
		for _, port := range f.Ports {
			if port != "all" && !slices.Contains(job.Ports[port], i) {
				job.Ports[port] = append(job.Ports[port], i)
			}
		}
	}
	return job, nil
}
