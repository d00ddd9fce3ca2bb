package supervisor

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/gompirun/gompi/launcher/internal/agent"
)

const (
	// How long a gateway may take to say goodbye: when a required facet may still need
	// its last notices to get past the fence, and otherwise.
	neededLinger = 2 * time.Minute
	politeLinger = 2 * time.Second
)

// failure is an exit code and its reason.
type failure struct {
	code int
	text string
}

func (f failure) Error() string { return f.text }

// or returns the first of two that has failed.
func (f failure) or(other failure) failure {
	if f.code != 0 {
		return f
	}
	return other
}

// ending is why and how a facet is stopped.
type ending struct {
	failure
	alone  bool          // only this facet ends; the others decide for themselves
	delay  time.Duration // before the signal
	signal string        // "" for SIGTERM
	grace  time.Duration // after it; 0 for failureGrace
}

func (f *facet) fail(code int, format string, args ...any) {
	f.end(ending{failure: failure{code, fmt.Sprintf(format, args...)}})
}

// end stops the facet and, unless it is optional or ends alone, the job. The first reason stands.
func (f *facet) end(e ending) {
	if f.ending != nil || f.phase >= closing {
		return
	}
	if f.jobOver && e.signal == "" {
		e.code = 0
	}
	if e.alone && f.index != 0 {
		// The job may go on without this facet, whose ranks must not save their state over the job's.
		e.delay, e.signal = 0, "SIGKILL"
	}
	f.ending = &e
	f.cancel()
	if e.alone || f.spec.Optional {
		f.tellAll(notice{Loss: &lossNotice{Facet: f.index, Cause: e.text}})
	} else {
		f.tellAll(notice{Abort: &abortNotice{Code: e.code, Text: e.text, Signal: e.signal, Grace: e.grace, AfterLoss: f.site.sawLoss && !f.site.cancelled}})
	}
}

// failLate makes gompirun fail, but lets the ranks finish.
func (f *facet) failLate(cause failure) { f.lateFailure = f.lateFailure.or(cause) }

// stillMeeting is for programs that never call Init: a gateway that left early would have others wait for ever.
func (f *facet) stillMeeting() bool {
	s := f.site
	if f.spec.Optional {
		return false
	}
	unmet := slices.ContainsFunc(s.facets, func(g *facet) bool { return !g.spec.Optional && g.met == nil })
	for index, other := range s.Job.Facets {
		if g := s.local(index); !other.Optional && (g == nil || g.living > 0) {
			return unmet
		}
	}
	return false
}

func (f *facet) closeAgents() {
	if f.ranks == nil {
		go func() {
			f.layout.dropAgents()
			f.site.post(func() { f.enter(releasing) })
		}()
		return
	}
	linger := politeLinger
	for index, p := range f.others {
		needed := p.linked && !p.lost && !p.finished && f.withinSite(index) == nil && !f.site.Job.Facets[index].Optional
		if needed && f.ending == nil {
			linger = cmp.Or(f.site.Job.OutageLimit, neededLinger)
		}
	}
	f.tellAgents(agent.Close{Linger: linger})
}

// release follows the last of the facet's output, so that the cause of its end is not scrolled away.
func (f *facet) release() {
	f.cancel()
	s := f.site
	last := !slices.ContainsFunc(s.facets, func(g *facet) bool { return g.phase < releasing })
	for _, g := range s.facets {
		// A facet that ends before the job does is spoken of at once.
		if last || g == f && (f.spec.Optional || f.layout.provisioned != nil) {
			g.printCause()
		}
	}
	if f.layout.provisioned == nil {
		f.enter(closed)
		return
	}
	s.console.say("releasing the hosts of facet %s", f.spec.Name)
	go func() {
		err := f.layout.provisioned.release()
		s.post(func() {
			if f.enter(closed); err != nil {
				s.console.say("%s%v", prefix(f.spec), err)
				f.failLate(failure{1, prefix(f.spec) + err.Error()})
				f.releaseFailed = true
			}
			f.settleRental()
		})
	}()
}

func (f *facet) printCause() {
	s, text := f.site, f.lateFailure.text
	if f.ending != nil {
		text = f.ending.text
	}
	switch first := s.facets[0]; {
	case text == "" || first.others[f.index].lost: // the first facet has told of the loss
	case !f.spec.Optional || first != f && first.ending != nil && first.ending.text == text:
		s.sayOnce(text)
	case !s.said[text]:
		s.sayOnce(fmt.Sprintf("optional facet %s has ended: %s", f.spec.Name, text))
	}
}
