package agent

import (
	"os"
	"syscall"
	"time"
)

// Relayed lists the signals that gompirun and its agents pass on to ranks.
var Relayed = []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGALRM, syscall.SIGXCPU}

const (
	// relayDelay lets the witness show that the ranks have had a signal already.
	relayDelay = 200 * time.Millisecond
	// echoWindow is how far apart the copies of one signal may come.
	echoWindow = 3 * time.Second
)

// A scheduler sends one signal by up to three paths, depending on how it is set up. A rank must get it once.
type signalPath uint8

const (
	toGompirun signalPath = 1 << iota
	toAgent
	toRanks // to every process of the job
)

// echoes remembers the paths by which the latest of each signal has come.
type echoes map[syscall.Signal]echo

type echo struct {
	at    time.Time
	paths signalPath
}

// isNew notes a signal, and reports whether it is other than a copy of one that has come by another path.
func (e echoes) isNew(sig syscall.Signal, path signalPath, now time.Time) bool {
	last := e[sig]
	if last.paths&path != 0 || now.Sub(last.at) > echoWindow {
		e[sig] = echo{now, path}
		return true
	}
	e[sig] = echo{last.at, last.paths | path}
	return false
}

// witness is an idle child that stands among the ranks. It dies of any signal that is sent to them all.
type witness struct {
	pid   int
	input *os.File // it lives until this is closed
}

// start does nothing on a host without sh, where signals are then always relayed.
func (w *witness) start() {
	w.input.Close()
	*w = witness{}
	theirs, ours, err := os.Pipe()
	if err != nil {
		return
	}
	defer theirs.Close()
	w.input = ours
	words := []string{"sh", "-c", "ulimit -c 0; read gompi_signal_witness"}
	if started, err := os.StartProcess("/bin/sh", words, &os.ProcAttr{Files: []*os.File{theirs}, Sys: OwnGroup(true)}); err == nil {
		w.pid = started.Pid
		_ = started.Release() // reap waits for it
	}
}

// stop spares the agent a search of all the host's processes for this child.
func (w *witness) stop() {
	if w.pid != 0 && syscall.Kill(w.pid, syscall.SIGKILL) == nil {
		_, _ = syscall.Wait4(w.pid, nil, 0, nil)
	}
	w.pid = 0
}

func (a *agent) witnessEnded(status syscall.WaitStatus) {
	a.witness.pid = 0
	if status.Signaled() && status.Signal() != syscall.SIGKILL {
		a.echoes.isNew(status.Signal(), toRanks, time.Now())
		a.witness.start()
	}
}

// signalled acts on a signal to the agent itself.
func (a *agent) signalled(sig syscall.Signal) {
	switch sig {
	case syscall.SIGPIPE:
	case syscall.SIGTSTP: // Slurm suspends a job so, and may stop only the agent
		a.signal(syscall.SIGSTOP)
	case syscall.SIGCONT:
		a.signal(sig)
	default:
		a.after(relayDelay, func() { a.signalOnce(sig, toAgent) })
	}
}

func (a *agent) obeySignal(sig syscall.Signal, relayed bool) {
	switch {
	case sig == syscall.SIGKILL, sig == syscall.SIGSTOP, sig == syscall.SIGCONT:
		a.signal(sig)
	case relayed:
		a.after(relayDelay, func() { a.signalOnce(sig, toGompirun) })
	default:
		a.signalOnce(sig, toGompirun)
	}
}

func (a *agent) signalOnce(sig syscall.Signal, path signalPath) {
	if a.echoes.isNew(sig, path, time.Now()) {
		a.signal(sig)
	}
}

func (a *agent) signal(sig syscall.Signal) {
	for _, p := range a.living {
		p.signal(sig)
	}
}

func (p *process) signal(sig syscall.Signal) {
	if syscall.Kill(-p.pid, sig) != nil { // it has left its group
		_ = syscall.Kill(p.pid, sig)
	}
}
