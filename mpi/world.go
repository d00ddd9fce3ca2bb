package mpi

import (
	"context"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/gompirun/gompi/internal/algorithm"
	"github.com/gompirun/gompi/internal/boot"
	"github.com/gompirun/gompi/internal/comm"
	"github.com/gompirun/gompi/internal/mpierr"
)

// World is one rank's whole runtime, and the communicator of its facet. Under
// gompirun -one-world the communicator spans all facets that are not optional.
type World struct{ *Comm }

// Main joins the job, runs rank and finalizes. If rank returns an error or
// panics, Main reports it and ends the whole job with a non-zero exit code.
func Main(rank func(*World) error, opts ...Option) {
	w, err := Init(context.Background(), opts...)
	if err == nil {
		if err := w.guard(rank); err != nil {
			w.runtime().Boot().Abort(1, err.Error())
		}
		err = w.Finalize()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// guard runs rank, and turns a panic into an error.
func (w *World) guard(rank func(*World) error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("panic: %v\n\n%s", value, debug.Stack())
		}
	}()
	return rank(w)
}

// Init joins the job that started this process, or makes a job of one rank if
// none did. ctx bounds only the joining. Call it once, and call Finalize before the process exits.
func Init(ctx context.Context, opts ...Option) (*World, error) {
	const call = "Init"
	cfg := configure(opts)
	if cfg.facets != nil || cfg.oneWorld {
		return nil, mpierr.In(mpierr.New(ErrArg, "WithFacets and WithOneWorld are for Run; gompirun lays out a job of processes"), call, "")
	}
	choices, err := algorithm.ChoicesFromEnvironment()
	if err != nil {
		return nil, mpierr.In(mpierr.New(ErrArg, "%w", err), call, "")
	}
	rank, err := boot.Join(ctx, cfg.boot)
	if err != nil {
		return nil, mpierr.In(mpierr.New(ErrOther, "%w", err), call, "")
	}
	choices.Crowded = rank.Crowded
	rt := comm.NewRuntime(rank, comm.NewLayout(rank.Job, choices), nil)
	if err := rt.MeetParents(ctx); err != nil {
		return nil, err
	}
	return &World{(*Comm)(rt.World())}, nil
}

// Finalize waits until this rank's sends have arrived and the other ranks have
// finalized, then releases everything. Later calls fail, except that Finalize does nothing.
func (w *World) Finalize() error { return w.runtime().Finalize() }

// Abort ends the whole job, in every facet, with an exit code. In a process it
// does not return. Under Run it does, and every rank's calls fail with [ErrAborted].
// The exit status is the code's low eight bits, or 1 if only they are zero.
func (c *Comm) Abort(code int) { c.core().Runtime().Abort(code) }

// Kill makes this rank die without a word, to test how a program survives. A
// process is sent SIGKILL. Under Run, Kill returns, the rank's calls fail,
// and Run ignores the rank's result. Any goroutine may call it.
func (w *World) Kill() { w.runtime().Kill() }

// Self returns the communicator of this rank alone.
func (w *World) Self() *Comm { return (*Comm)(w.runtime().Self()) }

// Place says where this rank runs. For other ranks, see [Group.Places].
func (w *World) Place() Place { return Place(w.runtime().Place()) }

// WANBytes returns the number of bytes that this rank has sent to other facets.
func (w *World) WANBytes() int64 { return w.runtime().Boot().Engine.WANBytes() }
