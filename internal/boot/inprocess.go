package boot

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"

	"github.com/gompirun/gompi/internal/control"
	"github.com/gompirun/gompi/internal/engine"
	"github.com/gompirun/gompi/internal/hostmem"
	"github.com/gompirun/gompi/internal/transport"
	"github.com/gompirun/gompi/internal/transport/inproc"
	"github.com/gompirun/gompi/internal/wire"
)

// goroutines is a job whose ranks share this process.
type goroutines struct {
	ranks []*Rank

	mu      sync.Mutex
	aborted error
	names   control.Names
}

// fence counts down the ranks that finalize together: those of the required facets, or of one optional facet.
type fence struct {
	members []*Rank
	waiting int // under goroutines.mu
	open    chan struct{}
}

type goroutineHome struct {
	job     *goroutines
	rank    *Rank
	group   *fence
	arrived bool // under job.mu
}

// InProcess starts a rank for each host entry of each facet, facet by facet. Optional facets have joined already.
// If the environment's settings are wrong, every call fails and says so.
func InProcess(job control.Job, o Options) []*Rank {
	settings, settingsErr := readSettings(o)
	g, heap := &goroutines{names: control.Names{}}, &hostmem.Heap{}
	job.ID = rand.Uint64()
	hosts := map[wire.Addr]transport.Host{}
	required := &fence{open: make(chan struct{})}
	for _, facet := range job.Facets {
		group := required
		if facet.Optional {
			group = &fence{open: make(chan struct{})}
		}
		for i := range facet.Hosts {
			r := &Rank{Job: job, Self: facet.Addr(i), Launch: facet, settings: settings}
			r.Engine = engine.New(settings.engineConfig(r, engine.Goroutine))
			r.Memory = heap.View(func(peer wire.Addr) bool {
				return peer.SameFacet(r.Self) && facet.Hosts[peer.Rank] == facet.Hosts[i]
			})
			r.home = &goroutineHome{job: g, rank: r, group: group}
			group.members = append(group.members, r)
			group.waiting++
			hosts[r.Self] = r.Engine
			g.ranks = append(g.ranks, r)
		}
	}
	for _, r := range g.ranks {
		var pipes transport.Transport = inproc.Transport{Self: r.Self, Hosts: hosts}
		r.Engine.Start(engine.Network{Route: func(wire.Addr) transport.Transport { return pipes }})
		for _, facet := range job.Facets {
			if facet.Optional && facet.Index != int(r.Self.Facet) {
				r.facetJoined(facet)
			}
		}
		if settingsErr != nil {
			r.Engine.Stop(settingsErr)
		}
	}
	return g.ranks
}

// Fail makes a goroutine rank die: its calls fail, and the others learn of its death. A process aborts instead.
func (r *Rank) Fail(cause string) {
	h, ok := r.home.(*goroutineHome)
	if !ok {
		r.Abort(1, cause)
		return
	}
	r.Engine.Stop(fmt.Errorf("this rank has failed: %s", cause))
	for _, other := range h.job.ranks {
		other.Engine.FailRank(r.Self, cause)
	}
	h.arrive()
}

func (h *goroutineHome) arrive() {
	h.job.mu.Lock()
	defer h.job.mu.Unlock()
	if h.arrived {
		return
	}
	h.arrived = true
	if h.group.waiting--; h.group.waiting > 0 {
		return
	}
	if h.job.aborted == nil {
		h.announceLeaving()
	}
	close(h.group.open)
}

// announceLeaving tells the ranks outside the group, which may go on without it.
func (h *goroutineHome) announceLeaving() {
	for _, other := range h.job.ranks {
		if other.home.(*goroutineHome).group == h.group {
			continue
		}
		for _, member := range h.group.members {
			if member.Self.Rank == 0 {
				other.Engine.FailFacet(member.Self, "its facet has finished and left the job")
			}
		}
	}
}

func (h *goroutineHome) fence() error {
	h.arrive()
	<-h.group.open
	h.job.mu.Lock()
	defer h.job.mu.Unlock()
	return h.job.aborted
}

func (h *goroutineHome) close() error {
	h.arrive()
	return nil
}

func (h *goroutineHome) abort(code int, reason string) {
	h.job.mu.Lock()
	first := h.job.aborted == nil
	if first {
		h.job.aborted = &AbortError{Rank: h.rank.String(), Code: code, Reason: reason}
	}
	cause := h.job.aborted
	h.job.mu.Unlock()
	if !first {
		return
	}
	for _, r := range h.job.ranks {
		r.Engine.Stop(cause)
		r.home.(*goroutineHome).arrive()
	}
}

var errGoroutineRank = errors.New("the ranks of Run are goroutines, which reach no other process: start the program with gompirun")

func (h *goroutineHome) ask(_ context.Context, request control.Request) (control.Reply, error) {
	if request.Name == nil {
		return control.Reply{}, errGoroutineRank
	}
	h.job.mu.Lock()
	defer h.job.mu.Unlock()
	return h.job.names.Serve(*request.Name), nil
}

func (*goroutineHome) contact() (Contact, error) { return nil, nil }

func (*goroutineHome) introduce(peer wire.Addr, _ Contact) error {
	if peer.Foreign() {
		return errGoroutineRank
	}
	return nil
}
