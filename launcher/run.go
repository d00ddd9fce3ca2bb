package launcher

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/gompirun/gompi/launcher/internal/supervisor"
)

// Options are what a run would otherwise take from the process. The zero value is usable.
type Options struct {
	// Gompirun is the gompirun command that serves as the agent. The default is the one on PATH.
	Gompirun string
	// Facets names the facets to start here, as -facet does. The default is all of them.
	Facets []string

	// Dir is the working directory, and Env the environment, as NAME=value. The defaults are the process's.
	// Ranks inherit Env as they would gompirun's, and settings such as GOMPI_KEY are read from it.
	Dir string
	Env []string

	// Stdin is the input of rank 0; nil is empty. A Read that is under way when the job ends is not waited for.
	Stdin io.Reader
	// Stdout and Stderr take the ranks' output, and Stderr the launcher's messages too; nil discards them.
	// If both are one writer, one goroutine at a time calls it.
	Stdout, Stderr io.Writer
}

// Run is a job that has been started. Its methods are safe from many goroutines.
type Run struct{ site *supervisor.Run }

// Start starts a job and returns before its ranks run, so a missing host or program is an
// error of [Run.Wait]. The end of ctx ends the job as SIGTERM would.
func Start(ctx context.Context, job *Job, o Options) (*Run, error) {
	gompirun, err := exec.LookPath(cmp.Or(o.Gompirun, "gompirun"))
	if err == nil {
		gompirun, err = filepath.Abs(gompirun)
	}
	if err != nil {
		return nil, fmt.Errorf("the launcher needs gompirun as its agent: install it, or set Options.Gompirun: %w", err)
	}
	if o.Env == nil {
		o.Env = os.Environ()
	}
	settings := job.settings
	if o.Facets != nil || settings.Facets == nil {
		if settings.Facets, err = settings.Job.Select(o.Facets); err != nil {
			return nil, err
		}
	}
	site, err := supervisor.Start(ctx, settings, supervisor.Process{
		Gompirun: gompirun, Dir: o.Dir, Env: o.Env, Stdin: o.Stdin, Stdout: o.Stdout, Stderr: o.Stderr,
	})
	if err != nil {
		return nil, err
	}
	return &Run{site}, nil
}

// ExitError is the failure of a job.
type ExitError struct {
	Code  int    // gompirun's exit code
	Cause string // such as "rank 2 on node1 exited with code 3"
}

func (e *ExitError) Error() string { return e.Cause }

// Wait returns once the ranks have ended and their output is written. Its error is an [*ExitError].
func (r *Run) Wait() error {
	if code, cause := r.site.Wait(); code != 0 {
		return &ExitError{Code: code, Cause: cause}
	}
	return nil
}

// Signal has the effect that sig has on gompirun. SIGINT, SIGTERM and SIGHUP end the job after
// a grace period, and SIGKILL without one. SIGQUIT writes what each rank is waiting for.
// SIGTSTP and SIGSTOP stop the ranks until SIGCONT. Other signals are passed to them.
// It returns [os.ErrProcessDone] if the job is over.
func (r *Run) Signal(sig os.Signal) error {
	number, ok := sig.(syscall.Signal)
	if !ok {
		return fmt.Errorf("%v is not a signal of this system", sig)
	}
	return r.site.Signal(number)
}

// State is how far a rank has come.
type State string

// The states of a rank, in order.
const (
	Started    State = "started"    // it has not called Init
	Running    State = "running"    // it has called Init
	Finalizing State = "finalizing" // it has called Finalize
	Exited     State = "exited"
)

// RankStatus describes one rank.
type RankStatus struct {
	Facet string // "" in a job without facets
	Rank  int    // in its facet
	Host  string
	State State
	Code  int // once it has exited, as a shell would report it
}

// Status lists the ranks that this run has started so far. It also works after the job's end.
func (r *Run) Status() []RankStatus {
	var ranks []RankStatus
	for _, rank := range r.site.Ranks() {
		ranks = append(ranks, RankStatus{Facet: rank.Facet, Rank: rank.Rank, Host: rank.Host, State: State(rank.State), Code: rank.Code})
	}
	return ranks
}
