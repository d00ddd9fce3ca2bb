package supervisor

import (
	"cmp"
	"encoding/json"
	"fmt"
	"time"

	"github.com/gompirun/gompi/internal/control"
	"github.com/gompirun/gompi/launcher/internal/agent"
	"github.com/gompirun/gompi/launcher/internal/gateway"
	"github.com/gompirun/gompi/launcher/internal/status"
	"github.com/gompirun/gompi/launcher/internal/timeline"
)

const (
	// lossGrace lets calls that involve a lost facet fail, and the program say so, before it is ended.
	lossGrace    = 1500 * time.Millisecond
	lastDataWait = 3 * time.Second
	// maxNoticeText keeps a notice within the gateway's limit even if JSON escapes every byte.
	maxNoticeText = gateway.MaxNotice / 8
	// leaveGrace is how long an optional facet's ranks have to end once the job is over.
	leaveGrace = 10 * time.Second
	// verdictWait is how long an optional facet waits to hear that the first has lost a facet too.
	verdictWait = 15 * time.Second
)

// notice is what one facet's launcher tells another's. It has one field set.
type notice struct {
	Hello       *hello       `json:"hello,omitempty"`
	SkippedInit string       `json:"skipped_init,omitempty"` // a rank that ended without calling Init
	Death       *deathNotice `json:"death,omitempty"`
	Loss        *lossNotice  `json:"loss,omitempty"`
	Abort       *abortNotice `json:"abort,omitempty"`
	Finalizing  bool         `json:"finalizing,omitempty"` // all its living ranks are
	Finished    bool         `json:"finished,omitempty"`   // it has no rank left

	Left *control.Facet `json:"left,omitempty"` // as in control.Message
	Name *nameNotice    `json:"name,omitempty"`

	Builds       []build `json:"builds,omitempty"`
	World        []int   `json:"world,omitempty"` // as in control.Job
	OutputsReady bool    `json:"outputs_ready,omitempty"`

	AskStatus bool           `json:"ask_status,omitempty"`
	Status    *status.Facet  `json:"status,omitempty"`
	Profile   *profileNotice `json:"profile,omitempty"`
	AskWaits  bool           `json:"ask_waits,omitempty"`
	Waits     []string       `json:"waits,omitempty"`
	Trace     *traceNotice   `json:"trace,omitempty"`
	Clock     *clockNotice   `json:"clock,omitempty"`
}

type hello struct {
	JobID        uint64      `json:"job_id"` // the first facet's counts
	OneWorld     bool        `json:"one_world,omitempty"`
	WantsTrace   bool        `json:"wants_trace,omitempty"`
	WantsProfile bool        `json:"wants_profile,omitempty"`
	OrdersWorld  bool        `json:"orders_world,omitempty"`
	Command      string      `json:"command,omitempty"` // as sharedCommand gives it
	Files        *filesHello `json:"files,omitempty"`   // only from the facet that speaks for its site
}

func (f *facet) hello() *hello {
	s := f.site
	h := &hello{JobID: f.jobID, OneWorld: s.Job.OneWorld, OrdersWorld: f.ordersWorld()}
	if f == s.facets[0] {
		h.WantsTrace, h.WantsProfile, h.Command, h.Files = s.timeline != nil, s.profiles != nil, s.sharedCommand, s.filesHello()
	}
	return h
}

func (f *facet) hearHello(from int, h *hello) {
	s := f.site
	if f.others[from].hello = h; !s.Job.Facets[from].Optional && h.OneWorld != s.Job.OneWorld {
		f.fail(1, "only one of facets %s and %s was started with -one-world: give it at every site or none", f.spec.Name, s.Job.Facets[from].Name)
	} else if f == s.facets[0] && s.local(from) == nil && h.Files != nil {
		f.compareCommands(from, h.Command)
		f.exchangeInputs(from, *h.Files)
	}
}

// deathNotice tells of a rank that its own facet has outlived.
type deathNotice struct {
	Rank control.RankFailed `json:"rank"`
	Code int                `json:"code"`
	Text string             `json:"text"`
}

// lossNotice says that a facet, perhaps the sender, is out of the job.
type lossNotice struct {
	Facet int    `json:"facet"`
	Cause string `json:"cause"`
	// Incarnation is that of an optional facet other than the sender.
	Incarnation int `json:"incarnation,omitempty"`
}

type abortNotice struct {
	Code   int           `json:"code"`
	Text   string        `json:"text"`
	Signal string        `json:"signal,omitempty"`
	Grace  time.Duration `json:"grace,omitempty"`
	// AfterLoss says that a rank or facet was lost, so that the job may be restarted.
	AfterLoss bool `json:"after_loss,omitempty"`
}

// otherFacet is what a facet knows of another, or of its latest incarnation.
type otherFacet struct {
	linked      bool // the gateway can reach it
	incarnation int
	hello       *hello
	finalizing  bool
	finished    bool
	lost        bool
	clock       *timeline.Clock
	outputs     outputsState
	awaitStatus []chan<- status.Facet
}

// anyRequired tests the other required facets.
func (f *facet) anyRequired(test func(*otherFacet) bool) bool {
	for i := range f.others {
		if i != f.index && !f.site.Job.Facets[i].Optional && test(&f.others[i]) {
			return true
		}
	}
	return false
}

// withinSite returns the facet if notices go straight to it. Those of an optional
// facet never do, since they must follow the news that it has joined.
func (f *facet) withinSite(index int) *facet {
	if f.spec.Optional {
		return nil
	}
	return f.site.local(index)
}

func (f *facet) tell(index int, n notice) {
	if other := f.withinSite(index); other != nil {
		f.site.soon = append(f.site.soon, func() { other.hearNotice(f.index, n) })
	} else if f.others[index].linked {
		payload, _ := json.Marshal(n) // it holds nothing that can fail
		f.gatewayAgent.conn.Send(agent.Notify{Facet: index, Payload: payload})
	}
}

func (f *facet) tellAll(n notice) {
	f.history = append(f.history, n)
	for index := range f.others {
		if index != f.index {
			f.tell(index, n)
		}
	}
}

func (f *facet) link(index int) {
	f.others[index].linked, f.others[index].clock = true, &timeline.Clock{}
	if f.withinSite(index) == nil {
		for _, n := range f.history {
			f.tell(index, n)
		}
	}
	if f.site.timeline != nil && f == f.site.facets[0] && f.site.local(index) == nil {
		f.askClock(index, clockSamples)
	}
}

func (f *facet) meet(m agent.Met) {
	if m.Problem != "" {
		f.refused = true
		f.fail(1, "%s%s", prefix(f.spec), m.Problem)
		return
	}
	f.met, f.self = m.Facets, m.Facets[f.index]
	for index, other := range f.met {
		if index != f.index && !other.Optional {
			f.link(index)
		}
	}
	f.orderWorld()
}

func (f *facet) hearGateway(e gateway.Event) {
	p := &f.others[e.Facet]
	switch {
	case e.Joined != nil:
		*p = otherFacet{incarnation: e.Joined.Incarnation}
		f.link(e.Facet)
		f.announce(control.Message{FacetJoined: e.Joined})
		if f.ending == nil && !f.released && f.site.local(e.Facet) == nil {
			f.site.sayOnce(fmt.Sprintf("%s has joined", f.describeOther(e.Facet)))
		}
	case e.Lost != nil && e.Lost.Incarnation == p.incarnation:
		p.linked = false
		f.loseLink(e.Facet, e.Lost.Cause)
	case e.Notice != nil:
		var n notice
		if err := json.Unmarshal(e.Notice, &n); err != nil {
			f.fail(1, "cannot read a notice of %s (%v): run one release of gompirun at all sites", f.describeOther(e.Facet), err)
			return
		}
		f.hearNotice(e.Facet, n)
	}
}

func (f *facet) describeOther(index int) string {
	name := "facet " + f.site.Job.Facets[index].Name
	if f.site.Job.Facets[index].Optional {
		name = "optional " + name
	}
	if incarnation := f.others[index].incarnation; incarnation > 1 {
		name += fmt.Sprintf(" (run %d)", incarnation)
	}
	return name
}

func (f *facet) hearNotice(from int, n notice) {
	p, required := &f.others[from], !f.site.Job.Facets[from].Optional
	switch {
	case n.Trace != nil:
		f.recordRemote(from, n.Trace)
	case n.Clock != nil:
		f.hearClock(from, *n.Clock)
	case n.Profile != nil:
		f.site.keepProfile(n.Profile)
	case n.OutputsReady:
		p.outputs = max(p.outputs, outputsReady)
	case n.Finished:
		p.finished = true
	case p.lost:
	case n.Hello != nil:
		f.hearHello(from, n.Hello)
	case n.SkippedInit != "":
		f.skippedInit = cmp.Or(f.skippedInit, n.SkippedInit)
		f.checkSkippedInit()
	case n.Death != nil:
		f.site.sawLoss = f.site.sawLoss || required && bySignal(n.Death.Code)
		f.survive(failure{n.Death.Code, n.Death.Text}, required, control.Message{RankFailed: &n.Death.Rank})
	case n.Loss != nil:
		f.hearLoss(from, *n.Loss)
	case n.Abort != nil && required:
		if f.ending == nil {
			f.site.sawLoss = n.Abort.AfterLoss
		}
		f.end(ending{failure: failure{n.Abort.Code, n.Abort.Text}, signal: n.Abort.Signal, grace: n.Abort.Grace})
	case n.Finalizing:
		p.finalizing = true
	case n.Left != nil:
		f.announce(control.Message{Left: n.Left})
	case n.Name != nil:
		f.hearName(from, *n.Name)
	case n.Builds != nil:
		f.site.builds.note(n.Builds...)
	case n.World != nil && from == 0:
		f.hearWorld(n.World)
	case n.AskStatus:
		f.tellStatus(from)
	case n.Status != nil:
		f.hearStatus(from, *n.Status)
	case n.AskWaits:
		f.askWaits(answerLimit, func(answers *waitQuery) { f.tell(from, notice{Waits: abridge(f.lines(answers))}) })
	case n.Waits != nil:
		f.site.printWaits(n.Waits)
		f.site.facetAnswered(from)
	}
}

// hearLoss lets the first facet settle who is out, so that when two others lose
// only each other, the survivors agree on which of them that is.
func (f *facet) hearLoss(from int, loss lossNotice) {
	switch {
	case loss.Facet < 0 || loss.Facet >= len(f.others):
	case loss.Facet == f.index:
		if from == 0 && loss.Incarnation == f.self.Incarnation && (f.ending == nil || !f.spec.Optional) {
			f.site.sawLoss = true
			f.end(ending{failure: failure{1, fmt.Sprintf("the job goes on without facet %s: %s", f.spec.Name, loss.Cause)}, alone: true})
		}
	case loss.Facet == from, (from == 0 || f.index == 0) && loss.Incarnation == f.others[loss.Facet].incarnation:
		f.lose(loss.Facet, loss.Cause)
	}
}

// loseLink is lose, except that an optional facet cannot count a required one out, since its ranks would
// spread that in their agreements. Unless the first facet has lost it too, the optional one leaves.
func (f *facet) loseLink(index int, cause string) {
	p := &f.others[index]
	inDoubt := func() bool {
		return !p.lost && !p.finalizing && !p.finished && !f.jobOver && !f.released && f.ending == nil
	}
	if !f.spec.Optional || index == 0 || f.site.Job.Facets[index].Optional || !inDoubt() {
		f.lose(index, cause)
		return
	}
	f.site.after(verdictWait, func() {
		if inDoubt() {
			f.end(ending{failure: failure{1, fmt.Sprintf("lost %s, with which the job goes on: %s", f.describeOther(index), cause)}, alone: true})
		}
	})
}

func (f *facet) lose(index int, cause string) {
	p, optional := &f.others[index], f.site.Job.Facets[index].Optional
	if f.jobOver && !optional {
		f.announceJobOver(index)
	}
	if p.lost || f.ending != nil && f.ending.alone || !optional && (p.finished || f.released) {
		return
	}
	p.lost, f.site.sawLoss = true, f.site.sawLoss || !optional && f.ending == nil
	news := control.Message{FacetLost: &control.FacetLost{Index: index, Incarnation: p.incarnation, Cause: cause}}
	loss := failure{1, fmt.Sprintf("lost %s: %s", f.describeOther(index), cause)}
	switch {
	case optional && p.finished:
		news.FacetLost.Cause = "it left the job"
		f.announce(news)
		if f.ending == nil && !f.released && f.site.local(index) == nil {
			f.site.sayOnce(f.describeOther(index) + " has left")
		}
	case index == 0 && !f.released:
		// Whether the job ends is for the side with the first facet to say. This side's ranks are not
		// told, since they would shrink to a job of their own.
		f.end(ending{failure: loss, alone: true})
		if f.phase.live() {
			f.enter(killing)
		}
	case f.ending != nil || f.released:
		f.announce(news)
	case optional:
		// It may have lost only its link to this facet, and must then be out for all.
		verdict := notice{Loss: &lossNotice{Facet: index, Incarnation: p.incarnation, Cause: cause}}
		for other := range f.others {
			if other != f.index && (f.index == 0 || other == 0) {
				f.tell(other, verdict)
			}
		}
		f.survive(loss, false, news)
	case f.needsAll() || f.firstInInit == "" || f.met == nil:
		f.announce(news)
		f.end(ending{failure: loss, delay: lossGrace, alone: f.spec.Optional})
	default:
		if !f.spec.Optional {
			f.tellAll(notice{Loss: &lossNotice{Facet: index, Cause: cause}})
		}
		f.survive(loss, true, news)
	}
}

// othersFinalizing reports whether the other required facets have all come to the fence.
func (f *facet) othersFinalizing() bool {
	return !f.anyRequired(func(p *otherFacet) bool { return !p.finalizing && !p.lost })
}

// leaveIfJobOver tells an optional facet's ranks when the required facets are done.
func (f *facet) leaveIfJobOver() {
	if !f.spec.Optional || f.ending != nil || f.phase >= closing {
		return
	}
	// One that has not joined can learn it only from its own site.
	first := f.site.facets[0]
	if !f.jobOver && (f.othersFinalizing() || !first.spec.Optional && first.released && first.ending == nil) {
		f.leave()
	}
	if f.jobOver && f.welcome == nil && (f.firstInInit != "" || f.phase < running) {
		f.end(ending{})
	}
}

func (f *facet) leave() {
	f.jobOver = true
	for index, other := range f.site.Job.Facets {
		// Notices overtake data, so the ranks are told when the link closes, unless that is long in coming.
		if !other.Optional && f.others[index].linked {
			f.site.after(lastDataWait, func() { f.announceJobOver(index) })
		} else if !other.Optional {
			f.announceJobOver(index)
		}
	}
	f.site.after(leaveGrace, func() {
		if !f.released {
			f.fail(0, "the job has finished, and its ranks did not end within %v", leaveGrace)
		}
	})
}

func (f *facet) announceJobOver(index int) {
	if !f.others[index].lost {
		f.others[index].lost = true
		f.announce(control.Message{FacetLost: &control.FacetLost{Index: index, Cause: "the job has finished"}})
	}
}
