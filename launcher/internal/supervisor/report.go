package supervisor

import (
	"fmt"
	"slices"
	"time"

	"github.com/gompirun/gompi/internal/control"
	"github.com/gompirun/gompi/launcher/internal/display"
	"github.com/gompirun/gompi/launcher/internal/gateway"
)

const (
	reportWait       = 2 * time.Second
	remoteReportWait = reportWait + 2*time.Second
)

// facetReport asks a facet's ranks what they are waiting for.
type facetReport struct {
	answers map[int]control.Waiting
	silent  map[int]bool
	then    []func(*facetReport)
}

// jobReport is a report on the whole job.
type jobReport struct {
	owed map[int]bool // by facet
	then []func()
}

// report prints what each rank of the job is waiting for.
func (s *site) report(then func()) {
	if s.jobReport != nil {
		s.jobReport.then = append(s.jobReport.then, then)
		return
	}
	current := &jobReport{owed: map[int]bool{}, then: []func(){then}}
	s.jobReport = current
	s.console.say("what each rank is waiting for:")
	first := s.facets[0]
	for index, p := range first.others {
		current.owed[index] = s.local(index) != nil || p.linked && !p.lost && !p.finished
	}
	for index, owed := range current.owed {
		if owed && s.local(index) == nil {
			first.tell(index, notice{AskReport: true})
		}
	}
	for _, f := range s.facets {
		f.ask(reportWait, func(answers *facetReport) {
			s.printReport(f.lines(answers))
			s.reported(f.index)
		})
	}
	s.after(remoteReportWait, func() {
		for index, owed := range current.owed {
			if owed {
				s.printReport([]string{first.describeOther(index) + " does not answer"})
				s.reported(index)
			}
		}
	})
}

// abridge keeps a report within what a notice holds.
func abridge(lines []string) []string {
	size := 0
	for i, line := range lines {
		if size += len(line); size > maxNoticeText {
			return append(lines[:i:i], fmt.Sprintf("and %d more lines, which SIGQUIT prints at that site", len(lines)-i))
		}
	}
	return lines
}

func (s *site) printReport(lines []string) {
	for _, line := range lines {
		s.console.say("  %s", line)
	}
}

func (s *site) reported(index int) {
	current := s.jobReport
	if current == nil {
		return
	}
	current.owed[index] = false
	for _, owed := range current.owed {
		if owed {
			return
		}
	}
	s.jobReport = nil
	for _, then := range current.then {
		then()
	}
}

// ask also makes the ranks send what they have traced.
func (f *facet) ask(limit time.Duration, then func(*facetReport)) {
	if f.facetReport != nil {
		f.facetReport.then = append(f.facetReport.then, then)
		return
	}
	current := &facetReport{answers: map[int]control.Waiting{}, silent: map[int]bool{}, then: []func(*facetReport){then}}
	f.facetReport = current
	for i, r := range f.ranks {
		if r.saidHello && f.welcome != nil && !r.finalized && r.gone == "" {
			current.silent[i] = true
			f.tellRank(i, control.Message{Report: true})
		}
	}
	if len(current.silent) == 0 {
		limit = 0
	}
	f.site.after(limit, func() {
		if f.facetReport == current {
			f.finishReport()
		}
	})
}

func (f *facet) answered(i int, waiting control.Waiting) {
	if f.facetReport == nil || !f.facetReport.silent[i] {
		return
	}
	f.facetReport.answers[i] = waiting
	if delete(f.facetReport.silent, i); len(f.facetReport.silent) == 0 {
		f.finishReport()
	}
}

func (f *facet) finishReport() {
	done := f.facetReport
	f.facetReport = nil
	for _, then := range done.then {
		then(done)
	}
}

const (
	notStarted = "no rank has started: its hosts are being prepared"
	notInCall  = "is not in an MPI call"
)

func (f *facet) lines(done *facetReport) []string {
	var lines []string
	if f.ranks == nil {
		lines = []string{prefix(f.spec) + notStarted}
	}
	for i := range f.ranks {
		for _, state := range f.states(i, done) {
			lines = append(lines, f.self.Describe(i)+": "+state)
		}
	}
	return lines
}

func (f *facet) states(i int, s *facetReport) []string {
	state := notInCall
	switch r := f.ranks[i]; {
	case r.gone != "":
		state = r.gone
	case len(s.answers[i].Calls) > 0:
		return s.answers[i].Calls
	case r.finalized:
		state = "is past Finalize"
	case r.finalizing:
		state = "waits in Finalize for the other ranks"
	case f.layout.awaitsFiles:
		state = "has not started: it waits for files from the first facet"
	case !r.calledInit:
		state = "has not called Init"
	case f.welcome == nil:
		state = "waits in Init for the other facets"
	case slices.ContainsFunc(f.ranks, func(other rank) bool { return !other.calledInit }):
		state = "waits in Init for the other ranks"
	case s.silent[i]:
		state = "does not answer: it may be stopped, or its host overloaded"
	}
	return []string{state}
}

// distinctLinks yields each link that has closed, from one of its ends.
func (s *site) distinctLinks(yield func(*facet, gateway.LinkStats) bool) {
	for _, f := range s.facets {
		for _, link := range f.links {
			other := s.local(link.Facet)
			if (other == nil || other.index > f.index || other.links == nil) && !yield(f, link) {
				return
			}
		}
	}
}

// reportLinks says what crossed between facets, which clouds charge for.
func (s *site) reportLinks() {
	for f, link := range s.distinctLinks {
		if s.Quiet || f.firstInInit == "" {
			continue
		}
		path := link.Path
		if link.RTT > 0 {
			path += fmt.Sprintf(", round trip %v", link.RTT.Round(10*time.Microsecond))
		}
		if link.Relayed > 0 {
			path += fmt.Sprintf(", %s sent through the relay", display.Bytes(link.Relayed))
		}
		s.console.say("link %s to %s: %s sent, %s received (%s)", f.spec.Name, s.Job.Facets[link.Facet].Name,
			display.Bytes(link.Sent), display.Bytes(link.Received), path)
	}
}
