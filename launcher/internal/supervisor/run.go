package supervisor

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"

	"github.com/gompirun/gompi/launcher/internal/invitation"
	"github.com/gompirun/gompi/launcher/internal/plan"
)

// Settings say what to run and how: they are a command line, understood.
type Settings struct {
	Job    *plan.Job
	Facets []int       // those to start, in order
	Hosts  []plan.Host // for facets that name none
	BindTo string      // "core" or the like; "" pins nothing

	TagOutput, DryRun, Quiet, NoInput bool
	TracePath, ReportPath             string
	TrafficPath                       string                  // the report by which to place ranks
	Invitations                       []invitation.Invitation // to print, less their files
	Warnings                          []string                // about the command line

	Timeout     time.Duration // 0: none
	Grace       time.Duration // between an interrupt and SIGKILL; 0 for defaultGrace
	HostTimeout time.Duration // how long a remote host, or gompirun, may be silent; 0 for defaultHostTimeout
}

const (
	defaultGrace       = 5 * time.Second
	defaultHostTimeout = time.Minute
)

// Run is a site as other goroutines may use it.
type Run struct {
	site   *site
	result failure // read once site.done is closed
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
	job := *settings.Job // its facets are about to be given hosts
	job.Facets = slices.Clone(job.Facets)
	settings.Job = &job
	settings.Grace, settings.HostTimeout = cmp.Or(settings.Grace, defaultGrace), cmp.Or(settings.HostTimeout, defaultHostTimeout)

	s := newSite(settings, process)
	if err := s.plan(); err != nil {
		s.tellOfEarlyFailure(failure{1, err.Error()})
		_ = s.console.flush()
		return nil, err
	}
	r := &Run{site: s}
	go func() {
		runtime.LockOSThread() // see site.startChild
		defer runtime.UnlockOSThread()
		defer close(s.done)
		defer context.AfterFunc(ctx, func() { _ = r.Signal(syscall.SIGTERM) })()
		r.result = s.flush(s.run())
	}()
	return r, nil
}

// Wait returns gompirun's exit code and, unless that is 0, its cause, which has been printed.
func (r *Run) Wait() (code int, cause string) {
	<-r.site.done
	return r.result.code, r.result.text
}

// Signal acts on a signal to gompirun.
func (r *Run) Signal(sig syscall.Signal) error {
	if !r.site.call(func() { r.site.signalled(sig) }) {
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
	list := func() {
		for _, f := range r.site.facets {
			for i, rank := range f.ranks {
				all = append(all, RankStatus{Facet: f.spec.Name, Host: rank.agent.label, Rank: i, State: rank.state(), Code: rank.code})
			}
		}
	}
	if !r.site.call(list) {
		list() // nothing changes any more
	}
	return all
}
