package supervisor

import (
	"fmt"
	"time"

	"github.com/gompirun/gompi/internal/control"
)

const (
	answerLimit       = 2 * time.Second
	remoteAnswerLimit = answerLimit + 2*time.Second
)

// waitQuery asks a facet's ranks what they are waiting for.
type waitQuery struct {
	answers map[int]control.Waiting
	silent  map[int]bool
	then    []func(*waitQuery)
}

// jobQuery asks the same of the whole job.
type jobQuery struct {
	owed map[int]bool // by facet
	then []func()
}

// showWaits prints what each rank of the job is waiting for.
func (s *site) showWaits(then func()) {
	if s.jobQuery != nil {
		s.jobQuery.then = append(s.jobQuery.then, then)
		return
	}
	current := &jobQuery{owed: map[int]bool{}, then: []func(){then}}
	s.jobQuery = current
	s.console.say("what each rank is waiting for:")
	first := s.facets[0]
	for index, p := range first.others {
		current.owed[index] = s.local(index) != nil || p.linked && !p.lost && !p.finished
	}
	for index, owed := range current.owed {
		if owed && s.local(index) == nil {
			first.tell(index, notice{AskWaits: true})
		}
	}
	for _, f := range s.facets {
		f.askWaits(answerLimit, func(answers *waitQuery) {
			s.printWaits(f.lines(answers))
			s.facetAnswered(f.index)
		})
	}
	s.after(remoteAnswerLimit, func() {
		for index, owed := range current.owed {
			if owed {
				s.printWaits([]string{first.describeOther(index) + " does not answer"})
				s.facetAnswered(index)
			}
		}
	})
}

// abridge keeps an answer within what a notice holds.
func abridge(lines []string) []string {
	size := 0
	for i, line := range lines {
		if size += len(line); size > maxNoticeText {
			return append(lines[:i:i], fmt.Sprintf("and %d more lines, which SIGQUIT prints at that site", len(lines)-i))
		}
	}
	return lines
}

func (s *site) printWaits(lines []string) {
	for _, line := range lines {
		s.console.say("  %s", line)
	}
}

func (s *site) facetAnswered(index int) {
	current := s.jobQuery
	if current == nil {
		return
	}
	current.owed[index] = false
	for _, owed := range current.owed {
		if owed {
			return
		}
	}
	s.jobQuery = nil
	for _, then := range current.then {
		then()
	}
}

// askWaits also makes the ranks send what they have traced.
func (f *facet) askWaits(limit time.Duration, then func(*waitQuery)) {
	if f.waitQuery != nil {
		f.waitQuery.then = append(f.waitQuery.then, then)
		return
	}
	current := &waitQuery{answers: map[int]control.Waiting{}, silent: map[int]bool{}, then: []func(*waitQuery){then}}
	f.waitQuery = current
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
		if f.waitQuery == current {
			f.finishQuery()
		}
	})
}

func (f *facet) answered(i int, waiting control.Waiting) {
	if f.waitQuery == nil || !f.waitQuery.silent[i] {
		return
	}
	f.waitQuery.answers[i] = waiting
	if delete(f.waitQuery.silent, i); len(f.waitQuery.silent) == 0 {
		f.finishQuery()
	}
}

func (f *facet) finishQuery() {
	done := f.waitQuery
	f.waitQuery = nil
	for _, then := range done.then {
		then(done)
	}
}

const (
	notStarted = "no rank has started: its hosts are being prepared"
	notInCall  = "is not in an MPI call"
)

func (f *facet) lines(done *waitQuery) []string {
	var lines []string
	if f.ranks == nil {
		lines = []string{prefix(f.spec) + notStarted}
	}
	for i := range f.ranks {
		for _, state := range f.states(i, done) {
			lines = append(lines, f.describe(i)+": "+state)
		}
	}
	return lines
}

func (f *facet) states(i int, s *waitQuery) []string {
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
	case f.calledInit < len(f.self.Hosts), r.spawn != nil && !r.spawn.started:
		state = "waits in Init for the other ranks"
	case s.silent[i]:
		state = "does not answer: it may be stopped, or its host overloaded"
	}
	return []string{state}
}
