// Package boot makes a process or a goroutine a rank of a job, and owns its
// engine from Init to Finalize.
package boot

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/gompirun/gompi/internal/control"
	"github.com/gompirun/gompi/internal/engine"
	"github.com/gompirun/gompi/internal/hostmem"
	"github.com/gompirun/gompi/internal/trace"
	"github.com/gompirun/gompi/internal/wire"
)

// Rank is a running rank.
type Rank struct {
	Engine *engine.Engine
	// Job has the hosts of every required facet. A job without facets has one, named "".
	Job  control.Job
	Self wire.Addr
	// Launch is the ranks that were started together with this one: those that its facet began with, or those of its Spawn.
	Launch control.Facet
	// ParentPort is where a spawned rank's parents wait. FreeSlots is as in control.Welcome.
	ParentPort string
	FreeSlots  int
	// Crowded says that ranks outnumber cores on some host of this facet. The whole facet agrees on it.
	Crowded bool
	// Trace is nil when tracing is off.
	Trace *trace.Recorder
	// Spans holds the program's own spans that are open, for gompirun status.
	Spans trace.Spans
	// Memory reaches the ranks of this facet on this host.
	Memory hostmem.Memory

	home     home
	settings settings

	mu        sync.Mutex
	joined    []control.Facet // not yet returned by NextFacet
	newFacet  chan struct{}
	finalized bool
}

// home is what a rank runs in: a process under a launcher, or a goroutine among others.
type home interface {
	// fence returns once the job's other living ranks have called it too.
	fence() error
	close() error
	abort(code int, reason string)
	// ask does what only a launcher can.
	ask(ctx context.Context, request control.Request) (control.Reply, error)
	// contact and introduce are Rank.Contact and Rank.Introduce.
	contact() (Contact, error)
	introduce(peer wire.Addr, contact Contact) error
}

// AbortError fails the calls of goroutine ranks once one of them has aborted.
type AbortError struct {
	Rank   string
	Code   int
	Reason string
}

func (e *AbortError) Error() string {
	return fmt.Sprintf("%s aborted the job with code %d: %s", e.Rank, e.Code, e.Reason)
}

func (r *Rank) String() string { return r.Launch.Describe(r.index()) }

// index returns the rank's position in its launch.
func (r *Rank) index() int { return int(r.Self.Rank) - r.Launch.First }

// Finalize delivers what was sent, waits for the other ranks, and releases everything.
// Ranks stay until all have finished so that each can still confirm the others' last messages.
func (r *Rank) Finalize() error {
	r.mu.Lock()
	again := r.finalized
	r.finalized = true
	r.signalFacet()
	r.mu.Unlock()
	if again {
		return engine.ErrClosed
	}
	r.Trace.Stop()
	err := r.Engine.Drain()
	r.Trace.Flush()
	if err == nil {
		stop := r.settings.reportStall(r.String(), finalizeWaits)
		err = r.home.fence()
		stop()
	}
	r.Engine.Close()
	if closeErr := r.home.close(); err == nil {
		err = closeErr
	}
	return err
}

const (
	initWaits     = "Init waits for the job's other ranks to call it"
	finalizeWaits = "Finalize waits for the job's other ranks to call it"
	spawnWaits    = "Spawn waits for the new ranks to call Init"
	nameWaits     = "a call about a port's name waits for the first facet, which keeps the names"
)

// Abort ends the job. In a process it never returns. Among goroutine ranks it fails every call with *AbortError.
func (r *Rank) Abort(code int, reason string) {
	r.Trace.Flush()
	r.home.abort(code, reason)
}

// Ask makes a request of the job's launcher. A refusal is an error.
func (r *Rank) Ask(ctx context.Context, request control.Request) (control.Reply, error) {
	reply, err := r.home.ask(ctx, request)
	if err == nil && reply.Problem != "" {
		err = errors.New(reply.Problem)
	}
	return reply, err
}

// Contact says how ranks of other launches reach this one, which begins to listen for them.
func (r *Rank) Contact() (Contact, error) { return r.home.contact() }

// Introduce takes the Contact of a rank that this one may have to reach.
func (r *Rank) Introduce(peer wire.Addr, contact Contact) error {
	return r.home.introduce(peer, contact)
}

// NextFacet returns each incarnation of another optional facet that joins, once and in order.
func (r *Rank) NextFacet(ctx context.Context) (control.Facet, error) {
	for {
		r.mu.Lock()
		joined, finalized := r.joined, r.finalized
		if len(joined) > 0 {
			r.joined = joined[1:]
		}
		if r.newFacet == nil {
			r.newFacet = make(chan struct{})
		}
		changed := r.newFacet
		r.mu.Unlock()
		switch {
		case len(joined) > 0:
			return joined[0], nil
		case finalized:
			return control.Facet{}, engine.ErrClosed
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return control.Facet{}, context.Cause(ctx)
		}
	}
}

func (r *Rank) facetJoined(facet control.Facet) {
	r.Engine.AddFacet(facet)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.joined = append(r.joined, facet)
	r.signalFacet()
}

func (r *Rank) signalFacet() {
	if r.newFacet != nil {
		close(r.newFacet)
		r.newFacet = nil
	}
}
