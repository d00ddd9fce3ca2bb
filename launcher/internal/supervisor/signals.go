package supervisor

import (
	"fmt"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gompirun/gompi/launcher/internal/agent"
	"github.com/gompirun/gompi/launcher/internal/login"
)

const (
	// echoWindow is for programs such as timeout, which signal both a process and its group.
	echoWindow = 300 * time.Millisecond
	// forceAfter ends an interrupted job whose hosts or reader do not respond.
	forceAfter = 15 * time.Second
)

func (s *site) signalled(sig syscall.Signal) {
	switch sig {
	case syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGKILL:
		s.interrupt(sig)
	case syscall.SIGQUIT:
		if !s.DryRun {
			s.showWaits(func() {})
		}
	case syscall.SIGTSTP, syscall.SIGSTOP:
		s.pause(true)
		s.signalAll("SIGSTOP")
	case syscall.SIGCONT:
		s.signalAll("SIGCONT")
		s.pause(false)
	case syscall.SIGWINCH:
		s.tellAgents(s.console.size())
	default:
		s.tellAgents(agent.Signal{Name: unix.SignalName(sig), Relayed: true})
	}
}

func (s *site) signalAll(name string) { s.tellAgents(agent.Signal{Name: name}) }

func (s *site) tellAgents(m agent.Message) {
	for _, f := range s.facets {
		f.tellAgents(m)
	}
}

func (s *site) interrupt(sig syscall.Signal) {
	if !s.interrupted.IsZero() {
		if time.Since(s.interrupted) > echoWindow || sig == syscall.SIGKILL {
			s.signalAll("SIGKILL")
			s.after(time.Second, s.force)
		}
		return
	}
	text := fmt.Sprintf("interrupted by %s on %s", unix.SignalName(sig), ownName())
	s.cancelled = true
	s.interrupted, s.interruption = time.Now(), failure{128 + int(sig), text}
	if sig != syscall.SIGKILL {
		s.said[text] = true
		s.console.say("%s: ranks have %v to end, or interrupt again to kill them now", text, s.Grace)
	}
	s.endAll(ending{failure: s.interruption, signal: unix.SignalName(sig), grace: s.Grace})
	s.after(s.Grace+forceAfter, s.hangUp)
}

// hangUp stops waiting for agents, which then clean up alone, and for the output's reader.
func (s *site) hangUp() {
	s.forced = true
	for _, f := range s.facets {
		for _, h := range f.agents {
			h.session.HangUp()
		}
	}
}

// force also stops waiting for provision commands.
func (s *site) force() {
	s.hangUp()
	for _, f := range s.facets {
		if f.spec.MakesHosts() && (f.phase == preparing || f.phase == releasing) {
			work := "provision's down"
			if f.spec.Cloud != nil {
				work = "the removal of its machines"
			}
			s.console.say("facet %s: %s will finish in the background", f.spec.Name, work)
			f.enter(closed)
		}
	}
}

// pause tells agents whether to wait for ever, since gompirun may be about to stop. Gateways keep their links up.
func (s *site) pause(paused bool) {
	for _, f := range s.facets {
		for _, h := range f.agents {
			if h.paused.Store(paused); h.route != login.Direct {
				h.ping(s.HostTimeout)
			}
		}
	}
}
