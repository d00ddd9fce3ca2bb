package supervisor

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/gompirun/gompi/launcher/internal/agent"
	"github.com/gompirun/gompi/launcher/internal/gateway"
	"github.com/gompirun/gompi/launcher/internal/status"
	"github.com/gompirun/gompi/launcher/internal/usersock"
)

// serveStatus answers gompirun status until stop is called. A job runs without that if it must.
func (s *site) serveStatus() (stop func()) {
	job := status.Job{Name: s.Job.Name, Command: s.commandLine(), Started: time.Now()}
	stop, err := status.Serve(usersock.Own(s.getenv), job, s.surveyJob)
	if err != nil {
		if len(s.Job.Facets) > 1 || s.getenv(usersock.EnvDir) != "" { // a small job in a read-only container need not hear this
			s.console.say("gompirun status cannot see this job: %v", err)
		}
		return func() {}
	}
	return stop
}

// surveyJob runs beside the site's goroutine.
func (s *site) surveyJob() []status.Facet {
	answers := make([]chan status.Facet, len(s.Job.Facets))
	for index := range answers {
		answers[index] = make(chan status.Facet, 1)
	}
	s.post(func() {
		first := s.facets[0]
		for index, answer := range answers {
			switch p := &first.others[index]; {
			case s.local(index) != nil:
				s.local(index).survey(func(facet status.Facet) { answer <- facet })
			case p.lost || p.finished:
				answer <- status.Facet{Note: "it has left the job"}
			case !p.linked:
				answer <- status.Facet{Note: "this site has not met it yet"}
			default:
				if p.awaitStatus = append(p.awaitStatus, answer); len(p.awaitStatus) == 1 {
					first.tell(index, notice{AskStatus: true})
				}
			}
		}
	})
	ctx, cancel := context.WithTimeout(context.Background(), remoteAnswerLimit)
	defer cancel()
	facets := make([]status.Facet, len(answers))
	for index, answer := range answers {
		if len(answer) == 0 {
			select {
			case facet := <-answer:
				answer <- facet
			case <-ctx.Done():
			}
		}
		if facets[index].Note = "it does not answer"; len(answer) > 0 {
			facets[index] = <-answer
		}
		facets[index].Name = s.Job.Facets[index].Name
	}
	return facets
}

func (f *facet) hearStatus(from int, facet status.Facet) {
	for _, answer := range f.others[from].awaitStatus {
		answer <- facet
	}
	f.others[from].awaitStatus = nil
}

// tellStatus leaves out ranks until the rest fit in a notice.
func (f *facet) tellStatus(to int) {
	f.survey(func(facet status.Facet) {
		for text, _ := json.Marshal(facet); len(text) > gateway.MaxNotice/2; text, _ = json.Marshal(facet) {
			facet.Ranks = facet.Ranks[:len(facet.Ranks)/2]
			facet.Note = fmt.Sprintf("ranks from %d on are shown only at its own site", len(facet.Ranks))
		}
		f.tell(to, notice{Status: &facet})
	})
}

// survey asks the facet's ranks and its gateway at the same time.
func (f *facet) survey(then func(status.Facet)) {
	links := make(chan []status.Link, 1)
	if f.gateway != nil && f.phase.live() {
		go func() { links <- f.site.askLinks(f.gatewayAgent) }()
	} else {
		links <- nil
	}
	f.askWaits(answerLimit, func(answers *waitQuery) {
		facet := f.status(answers)
		go func() {
			facet.Links = <-links
			f.site.post(func() { then(facet) })
		}()
	})
}

func (f *facet) status(answers *waitQuery) status.Facet {
	var facet status.Facet
	if f.ranks == nil {
		facet.Note = notStarted
	}
	for i, r := range f.ranks {
		rank := status.Rank{Rank: i, Host: r.agent.label, State: r.state(), Waits: f.states(i, answers)}
		if rank.State == "running" && !answers.silent[i] {
			if rank.State = "waiting"; rank.Waits[0] == notInCall {
				rank.State, rank.Waits = "computing", nil
			}
		}
		for _, span := range answers.answers[i].Running {
			rank.Tasks = append(rank.Tasks, status.Task{Name: span.Name, Detail: span.Detail, Seconds: span.For.Seconds()})
		}
		facet.Ranks = append(facet.Ranks, rank)
	}
	return facet
}

func (s *site) askLinks(h *agentConn) []status.Link {
	ctx, cancel := context.WithTimeout(context.Background(), answerLimit)
	defer cancel()
	answer, _ := agent.Call[agent.Links](ctx, h.streams, agent.AskLinks{}) // its ranks' silence shows a failure
	var links []status.Link
	for _, l := range answer.Stats {
		links = append(links, status.Link{
			To: s.Job.Facets[l.Site].Name, Path: l.Path, RoundTrip: l.RTT.Seconds(), Silence: l.Silence.Seconds(),
			SendRate: l.SendRate, ReceiveRate: l.ReceiveRate, Sent: l.Sent, Received: l.Received,
		})
	}
	return links
}
