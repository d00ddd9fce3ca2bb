package supervisor

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/gompirun/gompi/internal/control"
	"github.com/gompirun/gompi/internal/pmi"
	"github.com/gompirun/gompi/launcher/internal/agent"
	"github.com/gompirun/gompi/launcher/internal/gateway"
	"github.com/gompirun/gompi/launcher/internal/plan"
)

// facet is the state of one facet of the site. It belongs to the site's goroutine.
type facet struct {
	site        *site
	index       int
	spec        *plan.Facet
	phase       phase
	preparation context.Context
	cancel      context.CancelFunc // stops its preparation
	layout      *layout
	files       facetFiles

	agents       []*agentConn // whose agents still run
	gatewayAgent *agentConn
	gateway      *agent.GatewayUp
	links        []gateway.LinkStats

	// Its ranks.
	self        control.Facet
	ranks       []rank
	pmi         *pmi.Server
	living      int
	working     int               // living ranks that are not finalizing
	calledInit  int               // how many ranks have
	firstInInit string            // the first rank to call Init
	skippedInit string            // a rank, of any required facet, that ended without doing so
	fragile     bool              // a rank that it began with did not ask to survive
	welcome     *control.Welcome  // once the job is known
	news        []control.Message // for agents that come later
	spawns      spawns
	names       control.Names         // the job's, at the first facet
	jobID       uint64                // likewise
	broken      map[brokenPath]string // with the cause of each
	finalizing  bool
	released    bool
	waitQuery   *waitQuery

	// The other facets.
	met     []control.Facet
	refused bool  // it will not meet them
	world   []int // as in control.Job
	others  []otherFacet
	history []notice // told to all, and so to those that come later

	// Its end.
	ending        *ending
	firstDeath    *failure // the first death that the job has outlived
	jobOver       bool     // an optional facet has heard that the others are done
	lateFailure   failure  // after Finalize, which ends nothing
	releaseFailed bool
}

func newFacet(s *site, index int) *facet {
	spec := &s.Job.Facets[index]
	ctx, cancel := context.WithCancel(context.Background())
	f := &facet{
		site: s, index: index, spec: spec, preparation: ctx, cancel: cancel, others: make([]otherFacet, len(s.Job.Facets)),
		self:   control.Facet{Index: index, Name: spec.Name, Optional: spec.Optional},
		spawns: spawns{agents: map[string]*agentConn{}}, names: control.Names{}, jobID: rand.Uint64(),
	}
	go func() {
		layout, err := s.prepare(ctx, spec)
		s.post(func() {
			f.layout = layout
			f.enter(prepared)
			if err != nil {
				f.failToPrepare(err)
			}
		})
	}()
	return f
}

func (f *facet) failToPrepare(err error) {
	cause := failure{code: 1}
	errors.As(err, &cause)
	f.fail(cause.code, "%s%v", prefix(f.spec), err)
}

// prefix begins a message about a facet.
func prefix(f *plan.Facet) string {
	if f.Name == "" {
		return ""
	}
	return "facet " + f.Name + ": "
}

func (f *facet) staysLocal() bool {
	return f.spec.Hosts != nil && (f.spec.Gateway == "" || isLocal(f.spec.Gateway)) &&
		!slices.ContainsFunc(f.spec.Hosts, func(h plan.Host) bool { return !isLocal(h.Name) })
}

// numberRanks numbers the facet's ranks on their hosts.
func (f *facet) numberRanks() {
	for _, place := range f.layout.placements {
		h := f.layout.agents[place.Host]
		f.ranks = append(f.ranks, rank{agent: h, local: f.site.ranksOn[h.label]})
		f.self.Hosts = append(f.self.Hosts, h.label)
		f.site.ranksOn[h.label]++
	}
	for _, h := range f.layout.agents {
		f.agents = append(f.agents, h)
	}
	f.living, f.working = len(f.ranks), len(f.ranks)
	f.enter(running)
	f.pmi = f.newPMI(0, len(f.ranks))
	for _, m := range f.news {
		f.tellAgents(agent.Announce{Message: m})
	}
}

// newPMI returns the server of ranks that start together.
func (f *facet) newPMI(first, size int) *pmi.Server {
	server := pmi.NewServer(size, func(rank int, line string) {
		f.ranks[first+rank].agent.conn.Send(agent.PMILine{Rank: first + rank, Line: line})
	})
	server.Share = f.sharePairs
	return server
}

// sharePairs saves ranks the round trips to gompirun, where that is cheap. Otherwise
// each agent asks for what its ranks look up, since hosts times ranks grows too fast.
func (f *facet) sharePairs(pairs map[string]string) {
	const budget = 1 << 16
	if len(pairs)*len(f.agents) <= budget {
		f.tellAgents(agent.PMIPairs{Pairs: pairs})
	}
}

func (f *facet) tellAgents(m agent.Message) {
	for _, h := range f.agents {
		h.conn.Send(m)
	}
}

func (f *facet) launch() {
	s := f.site
	if f.layout.gateway == "" {
		f.met = []control.Facet{f.self}
	} else {
		f.startGateway()
	}
	for _, h := range f.agents {
		go f.listenTo(h)
	}
	f.tellAll(notice{Hello: f.hello()})
	if s.files.takes {
		f.startOnceFilesArrive()
	} else {
		f.startRanks()
	}
}

func (f *facet) startGateway() {
	f.gatewayAgent = f.layout.agents[f.layout.gateway]
	order := f.site.orders[f.index]
	order.Hosts = f.self.Hosts
	order.LAN, _ = lanConfig(f.layout.env) // checked by prepare
	order.LAN.Local = !slices.ContainsFunc(f.agents, func(h *agentConn) bool { return h.label != f.gatewayAgent.label }) &&
		!slices.ContainsFunc(f.layout.hosts, func(h plan.Host) bool { return labelOf(h.Name) != f.gatewayAgent.label }) // Spawn may use those
	order.Loopback = order.Loopback && !slices.ContainsFunc(f.site.facets, func(g *facet) bool { return !g.staysLocal() })
	if r := f.layout.rental; r != nil {
		order.Facets = slices.Clone(order.Facets)
		order.Facets[f.index].Listen = r.gateway.String()
	}
	f.gatewayAgent.conn.Send(order)
}

// listenTo runs on a goroutine of its own, so that output does not wait for decisions.
func (f *facet) listenTo(h *agentConn) {
	s := f.site
	for m := range h.inbox {
		if output, isOutput := m.(agent.Output); isOutput {
			f.passOn(h, output)
		} else {
			s.post(func() { f.hear(h, m) })
		}
	}
	s.post(func() { f.agentEnded(h) })
}

func (f *facet) hear(h *agentConn, message agent.Message) {
	switch m := message.(type) {
	case agent.PMILine:
		f.hearPMI(m.Rank, m.Line)
	case agent.Control:
		f.hearRank(m.Rank, m.Message)
	case agent.Exited:
		f.rankEnded(m.Rank, failure{m.Code, m.Cause})
	case agent.InputTaken:
		h.inputTaken <- m
	case agent.Remark:
		if f.ending == nil {
			f.remark(m.Text)
		}
	case agent.GatewayUp:
		f.gatewayUp(m)
	case agent.Met:
		f.meet(m)
	case gateway.Event:
		f.hearGateway(m)
	case agent.Closed:
		f.links = append(f.links, m.Links...)
		h.saidClosed = true
	}
}

func (f *facet) gatewayUp(up agent.GatewayUp) {
	if r := f.layout.rental; r != nil {
		up.Addresses = slices.Insert(up.Addresses, 0, r.gateway)
	}
	f.gateway = &up
	f.site.invite()
	for _, other := range f.site.facets {
		if other.gateway != nil {
			f.tunnelTo(other)
		}
		if other.gateway != nil && needsIntroduction(f.site.Job, f.index, other.index) {
			f.gatewayAgent.conn.Send(agent.Introduce{Facet: other.index, Addresses: other.gateway.Addresses})
			other.gatewayAgent.conn.Send(agent.Introduce{Facet: f.index, Addresses: up.Addresses})
		}
	}
}

func (f *facet) agentEnded(h *agentConn) {
	f.agents = slices.DeleteFunc(f.agents, func(other *agentConn) bool { return other == h })
	if h.lost = true; h.saidClosed {
		return
	}
	lost := fmt.Sprintf("lost the connection to host %s: %v", h.label, h.loss)
	if f.phase == closing && f.ending == nil {
		f.failLate(failure{1, prefix(f.spec) + lost + "; its last output may be missing"})
	}
	if f.phase == running && !f.spec.Optional {
		f.site.sawLoss = true
	}
	if f.layout.rental != nil && f.spec.Cloud.Spot && f.phase.live() {
		f.loseSpotHost(lost)
	}
	if h == f.gatewayAgent && f.phase.live() {
		f.end(ending{failure: failure{1, lost}, alone: true})
	}
	for i, r := range f.ranks {
		if r.agent == h && f.phase.live() {
			f.rankEnded(i, failure{1, "is gone: " + lost})
		}
	}
}
