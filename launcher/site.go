package launcher

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"syscall"
	"time"

	"github.com/gompirun/gompi/launcher/internal/agent"
	"github.com/gompirun/gompi/launcher/internal/plan"
	"github.com/gompirun/gompi/launcher/internal/timeline"
)

// timeoutCode is the exit code of timeout(1).
const timeoutCode = 124

// site is the facets that this gompirun starts.
type site struct {
	Options
	console *console
	slurm   []plan.Host
	orders  map[int]agent.StartGateway
	logins  chan struct{} // a place for each ssh that is logging in
	events  chan func()

	// The rest belongs to the goroutine that runs events.
	facets       []*facet       // required ones first; the first speaks for the site
	soon         []func()       // run before the next event
	ranksOn      map[string]int // by host, of all facets
	timeline     *timeline.Timeline
	inputCredit  chan struct{}
	said         map[string]bool
	inquiry      *inquiry
	interrupted  time.Time
	interruption int // the exit code for it
	forced       bool
}

// Run runs a job, and returns gompirun's exit code.
func Run(o Options) int {
	s := &site{
		Options: o, logins: make(chan struct{}, parallelLogins), events: make(chan func(), 256),
		ranksOn: map[string]int{}, said: map[string]bool{},
	}
	s.console = newConsole(os.Stdout, os.Stderr, func() { go s.post(s.outputBroke) })
	code := 1
	if err := s.plan(); err != nil {
		s.console.say("%v", err)
	} else if s.DryRun {
		code = s.dryRun()
	} else {
		code = s.run()
	}
	return s.flush(code)
}

func (s *site) plan() (err error) {
	if s.slurm, err = slurmHosts(); err != nil {
		return err
	}
	if err := shareHosts(&s.Options, s.slurm); err != nil || s.DryRun {
		return err
	}
	if len(s.Job.Facets) > 1 {
		if s.orders, err = gatewayOrders(s.Job, s.Facets); err != nil {
			return err
		}
	}
	return s.planTrace()
}

func (s *site) run() int {
	s.watchSignals()
	if s.Timeout > 0 {
		s.after(s.Timeout, func() {
			s.report(func() {
				s.endAll(ending{failure: failure{timeoutCode, fmt.Sprintf("the job timed out after %v", s.Timeout)}})
			})
		})
	}
	for _, optional := range []bool{false, true} {
		for _, index := range s.Facets {
			if s.Job.Facets[index].Optional == optional {
				s.facets = append(s.facets, newFacet(s, index))
			}
		}
	}
	for slices.ContainsFunc(s.facets, func(f *facet) bool { return f.phase != closed }) {
		s.soon = append(s.soon, <-s.events)
		for len(s.soon) > 0 {
			event := s.soon[0]
			s.soon = s.soon[1:]
			event()
			s.launchPrepared()
			for _, f := range s.facets {
				f.advance()
			}
		}
	}
	s.reportLinks()
	code := s.exitCode()
	if err := s.writeTrace(); err != nil {
		s.console.say("%v", err)
		code = max(code, 1)
	}
	return code
}

// post runs event on the site's goroutine, from another.
func (s *site) post(event func()) { s.events <- event }

func (s *site) after(d time.Duration, event func()) { time.AfterFunc(d, func() { s.post(event) }) }

// local returns a facet of this site, or nil.
func (s *site) local(index int) *facet {
	if i := slices.IndexFunc(s.facets, func(f *facet) bool { return f.index == index }); i >= 0 {
		return s.facets[i]
	}
	return nil
}

// launchPrepared starts facets together, so that each knows how many ranks share its hosts.
// Nobody waits for an optional facet that has to reach other hosts.
func (s *site) launchPrepared() {
	if slices.ContainsFunc(s.facets, func(f *facet) bool { return f.phase == preparing && (!f.spec.Optional || f.staysLocal()) }) {
		return
	}
	ready := slices.DeleteFunc(slices.Clone(s.facets), func(f *facet) bool { return f.phase != prepared || f.ending != nil })
	if len(ready) == 0 || len(s.soon) > 0 { // a notice may yet call the launch off
		return
	}
	for _, f := range ready {
		f.seat()
	}
	for _, f := range ready {
		f.launch()
	}
}

func (s *site) endAll(e ending) {
	for _, f := range s.facets {
		f.end(e)
	}
}

// sayOnce prints news that several facets hear.
func (s *site) sayOnce(text string) {
	if text != "" && !s.said[text] {
		s.said[text] = true
		s.console.say("%s", text)
	}
}

// exitCode is the first facet's, then that of any other that still counted.
func (s *site) exitCode() int {
	first := s.facets[0]
	counted := slices.DeleteFunc(slices.Clone(s.facets), func(f *facet) bool {
		return f != first && (f.spec.Optional && !first.spec.Optional || first.peers[f.index].lost)
	})
	for _, f := range counted {
		if f.ending != nil && f.ending.code != 0 {
			return f.ending.code
		}
	}
	for _, f := range s.facets {
		if f.lateFailure != 0 && (slices.Contains(counted, f) || f.releaseFailed) {
			return f.lateFailure
		}
	}
	// With no survivor here, the deaths are the result.
	if first.ending == nil && first.casualty != nil && !slices.ContainsFunc(counted, (*facet).hasSurvivor) {
		return first.casualty.code
	}
	return s.interruption
}

func (s *site) outputBroke() { s.endAll(ending{failure: outputFailure(s.console.err)}) }

func outputFailure(err error) failure {
	if errors.Is(err, syscall.EPIPE) {
		return failure{128 + int(syscall.SIGPIPE), "the reader of gompirun's output has gone"}
	}
	return failure{1, fmt.Sprintf("output is being lost: %v", err)}
}

// flush waits for the output to be read, unless the user has lost patience.
func (s *site) flush(code int) int {
	flushed := make(chan error, 1)
	go func() { flushed <- s.console.flush() }()
	for {
		var limit <-chan time.Time
		if s.forced {
			limit = time.After(time.Second)
		}
		select {
		case event := <-s.events:
			event()
		case <-limit:
			return max(code, 1)
		case err := <-flushed:
			if err == nil || code != 0 {
				return code
			}
			fmt.Fprintln(os.Stderr, "gompirun:", outputFailure(err))
			return outputFailure(err).code
		}
	}
}
