package supervisor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/gompirun/gompi/internal/awake"
	"github.com/gompirun/gompi/internal/wire"
	"github.com/gompirun/gompi/launcher/internal/agent"
	"github.com/gompirun/gompi/launcher/internal/login"
	"github.com/gompirun/gompi/launcher/internal/scheduler"
	"github.com/gompirun/gompi/launcher/internal/timeline"
)

// timeoutCode is the exit code of timeout(1).
const timeoutCode = 124

// site is the facets that this gompirun starts.
type site struct {
	Settings
	Process
	console       *console
	logs          *logs
	allocation    *scheduler.Allocation
	dialer        *login.Dialer
	steps         sync.Map // by stepKey, the *login.Step that is starting that agent
	hostEntries   sync.Map // by name, the plan.Host of those that have more than slots
	orders        map[int]agent.StartGateway
	events        chan func()
	done          chan struct{} // closed when events are run no more
	files         siteFiles
	sharedCommand string // as the user gave it
	traffic       *traffic
	shipping      *semaphore.Weighted // bounds the copies of programs that are under way
	digests       sync.Map            // by path, a function that returns the file's digest

	// The rest belongs to the goroutine that runs events.
	facets       []*facet       // required ones first; the first speaks for the site
	soon         []func()       // run before the next event
	ranksOn      map[string]int // by host, of all facets
	timeline     *timeline.Timeline
	profiles     map[wire.Addr]profileNotice // nil without -report
	builds       builds
	invitations  []string      // yet to be printed
	timers       []func() bool // stop those that after has set
	said         map[string]bool
	remarks      remarks
	bills        []string // of rented machines, for the last lines
	jobQuery     *jobQuery
	interrupted  time.Time
	interruption failure
	cancelled    bool    // by the user, or by --timeout
	sawLoss      bool    // of a rank, host or facet that the job needed
	overdue      failure // set once --timeout has passed
	forced       bool
}

func newSite(settings Settings, process Process) *site {
	s := &site{
		Settings: settings, Process: process, shipping: semaphore.NewWeighted(parallelTransfers),
		events: make(chan func(), 256), done: make(chan struct{}), ranksOn: map[string]int{}, said: map[string]bool{},
	}
	s.console = newConsole(s.Stdout, s.Stderr, s.outputBroke)
	s.logs, s.dialer = newLogs(s.outputBroke), s.newDialer()
	return s
}

func (s *site) plan() (err error) {
	for _, warning := range s.Warnings {
		s.console.say("%s", warning)
	}
	for _, index := range s.Facets {
		if err := s.Job.GiveProgram(index); err != nil {
			return err
		}
	}
	s.sharedCommand = sharedCommand(&s.Job.Facets[s.Facets[0]])
	if err := cmp.Or(s.planCloud(), s.findAllocation()); err != nil {
		return err
	}
	if len(s.Job.Facets) > 1 && !s.DryRun {
		if s.orders, err = s.gatewayOrders(s.Job, s.Facets); err != nil {
			return err
		}
	}
	if err := cmp.Or(s.shareHosts(), s.planTraffic()); err != nil || s.DryRun {
		return err
	}
	if err := cmp.Or(s.planTrace(), s.planReport(), s.planFiles()); err != nil {
		return err
	}
	return s.planInvitations()
}

func (s *site) run() failure {
	if s.DryRun {
		return s.dryRun()
	}
	if s.Timeout > 0 {
		s.after(s.Timeout, s.timeOut)
	}
	for _, optional := range []bool{false, true} {
		for _, index := range s.Facets {
			if s.Job.Facets[index].Optional == optional {
				s.facets = append(s.facets, newFacet(s, index))
			}
		}
	}
	defer s.serveStatus()()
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
	s.sumUpRemarks()
	s.printLinks()
	s.printExitCodes()
	result := s.result()
	if first := s.facets[0]; first.ranks == nil && first.othersUntold() {
		s.tellOfEarlyFailure(result)
	}
	s.warnOfSilence()
	for _, bill := range s.bills {
		s.console.say("%s", bill)
	}
	if err := errors.Join(s.writeTrace(), s.writeReport(result)); err != nil {
		s.console.say("%v", err)
		result = result.or(failure{1, err.Error()})
	}
	return result
}

// post runs event on the site's goroutine, from another.
func (s *site) post(event func()) {
	select {
	case s.events <- event:
	case <-s.done:
	}
}

// call also waits for it, and reports whether it ran. If not, the site is done.
func (s *site) call(event func()) bool {
	ran := make(chan struct{})
	s.post(func() { event(); close(ran) })
	select {
	case <-ran:
	case <-s.done:
	}
	select {
	case <-ran:
		return true
	default:
		return false
	}
}

// after posts event later. Time for which the site is suspended does not count.
func (s *site) after(d time.Duration, event func()) {
	s.timers = append(s.timers, awake.AfterFunc(d, func() { s.post(event) }))
}

// startChild starts a command from another goroutine than the site's. A child that is
// tied to its parent dies with the thread that forked it, and only the site's is sure to last.
func (s *site) startChild(command *exec.Cmd) error {
	err := context.Canceled
	s.call(func() { err = command.Start() })
	return err
}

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
		f.numberRanks()
	}
	for _, f := range ready {
		f.launch()
	}
}

func (s *site) timeOut() {
	s.cancelled = true
	s.dropOutputIfUnread()
	timedOut := failure{timeoutCode, fmt.Sprintf("the job timed out after %v", s.Timeout)}
	s.overdue = timedOut
	if slices.ContainsFunc(s.facets, func(f *facet) bool { return f.phase < closing }) {
		s.showWaits(func() { s.endAll(ending{failure: timedOut}) })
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

func (s *site) printExitCodes() {
	for _, f := range s.facets {
		for i := 0; s.ReportExitCodes && i < len(f.ranks); i++ {
			s.console.say("%s %s", f.describe(i), cmp.Or(f.ranks[i].gone, "did not end"))
		}
	}
}

// result is the first facet's, then that of any other that still counted.
func (s *site) result() failure {
	first := s.facets[0]
	counted := slices.DeleteFunc(slices.Clone(s.facets), func(f *facet) bool {
		return f != first && (f.spec.Optional && !first.spec.Optional || first.others[f.index].lost)
	})
	for _, f := range counted {
		if f.ending != nil && f.ending.code != 0 {
			return f.ending.failure
		}
	}
	for _, f := range s.facets {
		if f.lateFailure.code != 0 && (slices.Contains(counted, f) || f.releaseFailed) {
			return f.lateFailure
		}
	}
	// With no survivor here, the deaths are the result.
	if first.ending == nil && first.firstDeath != nil && !slices.ContainsFunc(counted, (*facet).hasSurvivor) {
		return *first.firstDeath
	}
	if s.forced { // output may have been dropped
		return s.interruption.or(s.overdue)
	}
	return s.interruption
}

// outputBroke is safe from any goroutine.
func (s *site) outputBroke(err error) {
	go s.post(func() { s.endAll(ending{failure: outputFailure(err)}) })
}

func outputFailure(err error) failure {
	if errors.Is(err, syscall.EPIPE) {
		return failure{128 + int(syscall.SIGPIPE), "the reader of gompirun's output has gone"}
	}
	return failure{1, fmt.Sprintf("output is being lost: %v", err)}
}

// flush waits for the output to be read, unless the user has forced the end.
func (s *site) flush(result failure) failure {
	defer func() {
		for _, stop := range s.timers {
			stop()
		}
	}()
	flushed := make(chan error, 1)
	go func() { flushed <- cmp.Or(s.logs.flush(), s.console.flush()) }()
	for {
		var limit <-chan time.Time
		if s.forced {
			limit = time.After(time.Second)
		}
		select {
		case event := <-s.events:
			event()
		case <-limit:
			return result.or(s.overdue).or(failure{1, "gompirun did not wait for its output to be read"})
		case err := <-flushed:
			if err == nil || result.code != 0 {
				return result
			}
			fmt.Fprintln(s.console.writers[agent.Stderr], "gompirun:", outputFailure(err))
			return outputFailure(err)
		}
	}
}
