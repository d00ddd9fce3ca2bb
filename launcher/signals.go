package launcher

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"github.com/gompirun/gompi/launcher/internal/agent"
)

const (
	// echoWindow is for programs such as timeout, which signal both a process and its group.
	echoWindow = 300 * time.Millisecond
	// forceAfter ends an interrupted job whose hosts or reader do not respond.
	forceAfter = 15 * time.Second
)

func (s *site) watchSignals() {
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM, syscall.SIGQUIT, syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGTSTP, syscall.SIGPIPE)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() {
		for received := range signals {
			s.post(func() { s.signalled(received.(syscall.Signal)) })
		}
	}()
}

func (s *site) signalled(sig syscall.Signal) {
	switch sig {
	case syscall.SIGPIPE: // the write that failed says more
	case syscall.SIGQUIT:
		s.report(func() {})
	case syscall.SIGUSR1, syscall.SIGUSR2:
		s.signalAll(unix.SignalName(sig))
	case syscall.SIGTSTP:
		s.suspend()
	default:
		s.interrupt(sig)
	}
}

func (s *site) signalAll(name string) {
	for _, f := range s.facets {
		f.signal(name)
	}
}

func (s *site) interrupt(sig syscall.Signal) {
	if !s.interrupted.IsZero() {
		if time.Since(s.interrupted) > echoWindow {
			s.signalAll("SIGKILL")
			s.after(time.Second, s.force)
		}
		return
	}
	s.interrupted, s.interruption = time.Now(), 128+int(sig)
	text := fmt.Sprintf("interrupted by %s on %s", unix.SignalName(sig), ownName())
	s.said[text] = true
	s.console.say("%s: ranks have %v to end, or interrupt again to kill them now", text, s.Grace)
	s.endAll(ending{failure: failure{s.interruption, text}, signal: unix.SignalName(sig), grace: s.Grace})
	s.after(s.Grace+forceAfter, s.hangUp)
}

// hangUp stops waiting for agents, which then clean up alone, and for the output's reader.
func (s *site) hangUp() {
	s.forced = true
	for _, f := range s.facets {
		for _, h := range f.hosts {
			h.hangUp()
		}
	}
}

// force also stops waiting for provision commands.
func (s *site) force() {
	s.hangUp()
	for _, f := range s.facets {
		if f.spec.Provision.Up != "" && (f.phase == preparing || f.phase == releasing) {
			s.console.say("facet %s: provision's down will finish in the background", f.spec.Name)
			f.phase = closed
		}
	}
}

// suspend stops the ranks with gompirun, as Ctrl-Z should. Gateways keep their links up.
func (s *site) suspend() {
	pause := func(paused bool) {
		for _, f := range s.facets {
			for _, h := range f.hosts {
				if h.paused.Store(paused); h.route != direct {
					h.ping(s.HostTimeout)
				}
			}
		}
	}
	pause(true)
	s.signalAll("SIGSTOP")
	continued := make(chan os.Signal, 1)
	signal.Notify(continued, syscall.SIGCONT)
	defer signal.Stop(continued)
	select {
	case <-continued:
	case <-time.After(100 * time.Millisecond): // for the orders to leave
		_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP)
		<-continued
	}
	s.signalAll("SIGCONT")
	pause(false)
}

// forwardInput sends standard input to an agent, a few pieces ahead of its rank.
func (s *site) forwardInput(to *host) {
	const window = 4
	credit := make(chan struct{}, window)
	s.inputCredit = credit
	// In the background, reading the terminal would stop gompirun. This makes the read fail instead.
	signal.Ignore(syscall.SIGTTIN)
	go func() {
		for {
			data := make([]byte, 64<<10)
			n, err := os.Stdin.Read(data)
			if errors.Is(err, syscall.EIO) && term.IsTerminal(syscall.Stdin) {
				time.Sleep(time.Second)
				continue
			}
			credit <- struct{}{}
			to.conn.Send(agent.Input{Data: data[:n], End: err != nil})
			if err != nil {
				return
			}
		}
	}()
}
