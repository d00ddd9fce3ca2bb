package supervisor

import (
	"cmp"
	"time"

	"github.com/gompirun/gompi/launcher/internal/agent"
)

// phase is how far a facet has come. It only advances, and may skip.
//
//	preparing → prepared → running ──────────────────────────────────────────┐
//	                │         └─ end → warning → flushing → terminating → killing
//	                │                                                        │
//	                └─ end ─→ closing ← collecting ← draining ← no rank left ┘
//	                             └→ releasing → closed
type phase int

const (
	preparing   phase = iota // reaching hosts and shipping programs
	prepared                 // waiting for the site's other facets
	running                  // its ranks have been started
	warning                  // they have been told of a loss, and may say so before they are ended
	flushing                 // they hand over their traces
	terminating              // they have been signalled
	killing                  // they have been killed
	draining                 // none is left, but other sites may still send their traces
	collecting               // its outputs are being collected
	closing                  // its agents have been told to end
	releasing                // provision's down is running
	closed
)

const (
	// failureGrace is between SIGTERM and SIGKILL when a job has failed.
	failureGrace = time.Second
	// killWait is how long killed ranks are waited for before their agents are closed regardless.
	killWait = 2 * time.Second
)

// live reports whether the facet's agents run ranks, or have, and still take orders.
func (p phase) live() bool { return p >= running && p < closing }

// enter does what begins a phase, and sets the limit on it. A phase that is past is not entered again.
func (f *facet) enter(p phase) {
	if p <= f.phase {
		return
	}
	f.phase = p
	switch p {
	case warning:
		f.enterAfter(f.ending.delay, flushing)
	case flushing:
		if f.tracing() || f.profiling() {
			f.askWaits(traceWait, func(*waitQuery) { f.enter(terminating) })
		} else {
			f.enter(terminating)
		}
	case terminating:
		f.tellAgents(agent.Signal{Name: cmp.Or(f.ending.signal, "SIGTERM"), Relayed: f.ending.signal != ""})
		f.signal("SIGCONT")
		f.enterAfter(cmp.Or(f.ending.grace, failureGrace), killing)
	case killing:
		f.signal("SIGKILL")
		f.enterAfter(killWait, collecting)
	case draining:
		f.tellAll(notice{Finished: true})
		if f.enterAfter(remoteTraceWait, collecting); f.othersUntold() {
			f.printCause()
			f.enterAfter(earlyFailureWait, collecting)
		}
	case closing:
		f.closeAgents()
	case releasing:
		f.release()
	}
}

func (f *facet) enterAfter(d time.Duration, p phase) { f.site.after(d, func() { f.enter(p) }) }

// advance takes every step that has become possible. It runs after each event.
func (f *facet) advance() {
	f.leaveIfJobOver()
	if f.phase.live() {
		f.welcomeIfKnown()
		f.releaseIfDone()
		f.moveFiles()
		f.compareBuilds()
	}
	for p := f.next(); p != f.phase; p = f.next() {
		f.enter(p)
	}
}

// next returns the phase that what has happened leads to, which is the present one while the facet waits.
func (f *facet) next() phase {
	switch p := f.phase; {
	case p == prepared && f.ending != nil:
		return closing
	case p == draining && !f.awaitsTrace() && !f.othersUntold():
		return collecting
	case p == collecting:
		if f.moveFiles(); f.filesDone() {
			return closing
		}
	case p.live() && f.living == 0 && (f.ending != nil || !f.stillMeeting()):
		return draining
	case p == running && f.ending != nil:
		return warning
	case p == closing && f.ranks != nil && len(f.agents) == 0:
		return releasing
	}
	return f.phase
}

func (f *facet) signal(name string) { f.tellAgents(agent.Signal{Name: name}) }
