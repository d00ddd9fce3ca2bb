package launcher

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/gompirun/gompi/launcher/internal/agent"
)

const (
	// failureGrace is between SIGTERM and SIGKILL when a job has failed.
	failureGrace = time.Second
	// killWait is how long killed ranks are waited for before their agents are closed regardless.
	killWait = 2 * time.Second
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
	if f.ending != nil || f.phase > running {
		return
	}
	if f.jobOver && e.signal == "" {
		e.code = 0
	}
	f.ending = &e
	f.cancel()
	if e.alone || f.spec.Optional {
		f.tellAll(notice{Loss: &lossNotice{Facet: f.index, Cause: e.text}})
	} else {
		f.tellAll(notice{Abort: &abortNotice{Code: e.code, Text: e.text, Signal: e.signal, Grace: e.grace}})
	}
	stop := func() {
		f.signal(cmp.Or(e.signal, "SIGTERM"))
		f.signal("SIGCONT")
		f.site.after(cmp.Or(e.grace, failureGrace), func() {
			f.signal("SIGKILL")
			f.site.after(killWait, f.close)
		})
	}
	f.site.after(e.delay, func() {
		if f.tracing() {
			f.ask(traceWait, func([]string) { stop() })
		} else {
			stop()
		}
	})
}

func (f *facet) signal(name string) { f.tellHosts(agent.Signal{Name: name}) }

// closeIfDone closes a facet whose ranks have all ended, once nobody needs its gateway.
func (f *facet) closeIfDone() {
	if f.living > 0 || f.ending == nil && f.stillMeeting() {
		return
	}
	if !f.finished {
		f.finished = true
		f.tellAll(notice{Finished: true})
		f.site.after(remoteTraceWait, func() { f.traceOverdue = true })
	}
	if !f.awaitsTrace() {
		f.close()
	}
}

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

func (f *facet) close() {
	if f.phase != running {
		return
	}
	f.phase = closing
	linger := politeLinger
	for index, p := range f.peers {
		needed := p.linked && !p.lost && !p.finished && f.neighbour(index) == nil && !f.site.Job.Facets[index].Optional
		if needed && f.ending == nil {
			linger = cmp.Or(f.site.Job.OutageLimit, neededLinger)
		}
	}
	f.tellHosts(agent.Close{Linger: linger})
}

// release follows the last of the facet's output, so that its verdict is not scrolled away.
func (f *facet) release() {
	f.phase = releasing
	f.cancel()
	s := f.site
	last := !slices.ContainsFunc(s.facets, func(g *facet) bool { return g.phase < releasing })
	for _, g := range s.facets {
		// A facet that ends before the job does is spoken of at once.
		if last || g == f && (f.spec.Optional || f.layout.rental != nil) {
			g.sayVerdict()
		}
	}
	if f.layout.rental == nil {
		f.phase = closed
		return
	}
	s.console.say("releasing the hosts of facet %s", f.spec.Name)
	go func() {
		err := f.layout.rental.release()
		s.post(func() {
			if f.phase = closed; err != nil {
				s.console.say("%s%v", prefix(f.spec), err)
				f.lateFailure, f.releaseFailed = max(f.lateFailure, 1), true
			}
		})
	}()
}

func (f *facet) sayVerdict() {
	s, text := f.site, f.lateCause
	if f.ending != nil {
		text = f.ending.text
	}
	switch first := s.facets[0]; {
	case text == "" || first.peers[f.index].lost: // the first facet has told of the loss
	case !f.spec.Optional || first != f && first.ending != nil && first.ending.text == text:
		s.sayOnce(text)
	case !s.said[text]:
		s.sayOnce(fmt.Sprintf("optional facet %s has ended: %s", f.spec.Name, text))
	}
}
