package supervisor

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/gompirun/gompi/launcher/internal/agent"
	"github.com/gompirun/gompi/launcher/internal/invitation"
	"github.com/gompirun/gompi/launcher/internal/plan"
)

// Settings say what to run and how: they are a command line, understood.
type Settings struct {
	Job          *plan.Job
	Facets       []int       // those to start, in order
	Hosts        []plan.Host // for facets that name none
	DefaultHosts []plan.Host // for those too, where there are no Hosts and no allocation
	MoreHosts    []plan.Host // added to whichever they get

	Output                          Output
	InputRank                       int // of the first facet, or AllRanks
	DryRun, Quiet, NoInput          bool
	ReportBindings, ReportExitCodes bool
	ShowPlacement                   bool // print what DryRun would, and then run
	TracePath, ReportPath           string
	TrafficPath                     string                  // the report by which to place ranks
	Invitations                     []invitation.Invitation // to print, less their files
	Warnings                        []string                // about the command line

	Restarts    int           // how often a job that has lost a rank, host or facet is run again
	Timeout     time.Duration // 0: none
	Grace       time.Duration // between an interrupt and SIGKILL; 0 for defaultGrace
	HostTimeout time.Duration // how long a remote host, or gompirun, may be silent; 0 for defaultHostTimeout
}

// AllRanks stands in Settings.InputRank.
const AllRanks = -1

const (
	defaultGrace       = 5 * time.Second
	defaultHostTimeout = time.Minute
)

// Run is a site as other goroutines may use it. Each restart is a site of its own.
type Run struct {
	done   chan struct{}
	result failure // read once done is closed

	mu   sync.Mutex // held while one site gives way to the next
	site *site
}

// Start checks what it can without reaching any host, and runs the job in the background.
// The end of ctx ends the job as SIGTERM does.
func Start(ctx context.Context, settings Settings, process Process) (*Run, error) {
	err := ctx.Err()
	if err != nil {
		return nil, err
	}
	if process.Dir, err = filepath.Abs(process.Dir); err != nil {
		return nil, fmt.Errorf("finding the working directory: %w", err)
	}
	settings.Grace, settings.HostTimeout = cmp.Or(settings.Grace, defaultGrace), cmp.Or(settings.HostTimeout, defaultHostTimeout)
	if limit := process.getenv("MPIEXEC_TIMEOUT"); settings.Timeout == 0 {
		settings.Timeout, _ = plan.ParseDuration(limit) // 0 and -1 are no limit
	}
	r := &Run{done: make(chan struct{})}
	if r.site, err = planSite(settings, process); err != nil {
		return nil, err
	}
	go func() {
		runtime.LockOSThread() // see site.startChild
		defer runtime.UnlockOSThread()
		defer close(r.done)
		defer context.AfterFunc(ctx, func() { _ = r.Signal(syscall.SIGTERM) })()
		for restart, again := 1, true; again; restart++ {
			again = r.runSite(restart, settings)
		}
	}()
	return r, nil
}

func planSite(settings Settings, process Process) (*site, error) {
	job := *settings.Job // its facets are about to be given hosts
	job.Facets = slices.Clone(job.Facets)
	settings.Job = &job
	s := newSite(settings, process)
	if err := s.plan(); err != nil {
		s.tellOfEarlyFailure(failure{1, err.Error()})
		return nil, cmp.Or(err, s.logs.flush(), s.console.flush())
	}
	return s, nil
}

// runSite runs the job once, and reports whether it is to be run again.
func (r *Run) runSite(restart int, settings Settings) (again bool) {
	s := r.site
	r.result = s.flush(s.run())
	r.mu.Lock()
	defer r.mu.Unlock()
	close(s.done)
	if r.result.code == 0 || !s.sawLoss || s.cancelled || restart > settings.Restarts {
		return false
	}
	settings.Warnings = []string{fmt.Sprintf("restarting (%d of %d): %s", restart, settings.Restarts, r.result.text)}
	next, err := planSite(settings, s.Process)
	if err != nil {
		fmt.Fprintln(s.console.writers[agent.Stderr], "gompirun: cannot restart:", err)
		return false
	}
	r.site = next
	return true
}

func (r *Run) current() *site {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.site
}

// call runs event on the goroutine of the latest site, and reports whether the job was still running.
func (r *Run) call(event func(*site)) bool {
	for s := r.current(); !s.call(func() { event(s) }); s = r.current() {
		if s == r.current() {
			return false
		}
	}
	return true
}

// Wait returns gompirun's exit code and, unless that is 0, its cause, which has been printed.
func (r *Run) Wait() (code int, cause string) {
	<-r.done
	return r.result.code, r.result.text
}

// Signal acts on a signal to gompirun.
func (r *Run) Signal(sig syscall.Signal) error {
	if !r.call(func(s *site) { s.signalled(sig) }) {
		return os.ErrProcessDone
	}
	return nil
}

// RankStatus describes one rank of the site.
type RankStatus struct {
	Facet, Host string
	Rank        int
	State       string // "started", "running", "finalizing" or "exited"
	Code        int
}

// Ranks lists the ranks that have been started.
func (r *Run) Ranks() []RankStatus {
	var all []RankStatus
	list := func(s *site) {
		for _, f := range s.facets {
			for i, rank := range f.ranks {
				all = append(all, RankStatus{Facet: f.spec.Name, Host: rank.agent.label, Rank: i, State: rank.state(), Code: rank.code})
			}
		}
	}
	if !r.call(list) {
		list(r.current()) // nothing changes any more
	}
	return all
}
