package supervisor

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gompirun/gompi/launcher/internal/agent"
	"github.com/gompirun/gompi/launcher/internal/plan"
)

// commonOrder is what does not depend on which ranks an agent is to start.
func (f *facet) commonOrder(h *agentConn) agent.Spawn {
	s := f.site
	alone := len(s.facets) == 1 && len(f.ranks) == 1
	order := agent.Spawn{
		Facet: f.spec.Name, FacetSize: len(f.ranks), GPUsPerRank: f.spec.GPUsPerRank,
		TerminalSize: s.console.size(), MergeOutput: s.Output.Merge, Interface: cmp.Or(h.entry.Interface, f.spec.Interface),
	}
	for stream, terminal := range s.console.terminal {
		order.Terminal[stream] = terminal && s.Output.Files[stream] == ""
		order.Prompt[stream] = alone || terminal || s.Output.Raw
	}
	return order
}

// startRanks starts those that the facet begins with.
func (f *facet) startRanks() {
	s := f.site
	ranksOf, err := f.rankOrders()
	if err != nil {
		f.fail(126, "%v", err)
		for i := range f.ranks {
			f.rankEnded(i, failure{126, "was not started"})
		}
		return
	}
	f.showPlacement()
	var readers []*agentConn
	for _, h := range f.agents {
		order := f.commonOrder(h)
		order.Commands, order.Ranks, order.LocalSize = f.layout.commands[h], ranksOf[h], s.ranksOn[h.label]
		if h.scheduled() {
			order.Env = s.allocation.HostEnv(s.allocation.Node(h.entry.Name), len(f.ranks))
		}
		h.conn.Send(order)
		for _, r := range order.Ranks {
			if r.TakesInput {
				readers = append(readers, h)
				break
			}
		}
	}
	f.openLogs()
	f.announceBuilds()
	if readers != nil {
		s.forwardInput(readers)
	}
}

func (f *facet) showPlacement() {
	if !f.site.ShowPlacement {
		return
	}
	order, ranksAt := groupPlacements(f.layout.placements)
	for _, place := range order {
		f.site.console.say("%shost %s runs ranks %s: %s", prefix(f.spec), f.layout.agents[place.Host].label, spans(ranksAt[place]),
			QuoteAll(f.spec.Programs[place.Program].Args))
	}
}

// rankOrders says what is particular to each rank, and reports that where the user has asked.
func (f *facet) rankOrders() (map[*agentConn][]agent.Rank, error) {
	s := f.site
	if f == s.facets[0] && !s.NoInput && s.InputRank >= len(f.ranks) {
		return nil, fmt.Errorf("-stdin names rank %d, but there are only %d ranks", s.InputRank, len(f.ranks))
	}
	ranksOf := map[*agentConn][]agent.Rank{}
	for i, r := range f.ranks {
		h, place := r.agent, f.layout.placements[i]
		order := agent.Rank{
			Rank: i, LocalRank: r.local, Command: place.Program,
			TakesInput: f == s.facets[0] && !s.NoInput && s.Stdin != nil && (i == s.InputRank || s.InputRank == AllRanks),
		}
		f.ranks[i].env = f.layout.commands[h][place.Program].Env
		var err error
		order.CPUs, err = f.spec.Mapping.CPUs(h.platform.Topology, h.entry, place.Slots, plan.LocalRank{Index: r.local, Size: s.ranksOn[h.label]})
		if err != nil {
			return nil, fmt.Errorf("cannot bind %s: %w", f.self.Describe(i), err)
		}
		if h.scheduled() {
			order.Env = s.allocation.RankEnv(i, r.local)
		}
		switch {
		case !s.ReportBindings:
		case order.CPUs == nil:
			s.console.say("%s is not bound", f.self.Describe(i))
		default:
			s.console.say("%s is bound to CPUs %s", f.self.Describe(i), spans(order.CPUs))
		}
		ranksOf[h] = append(ranksOf[h], order)
	}
	return ranksOf, nil
}

// forwardInput sends standard input to agents, a few pieces ahead of their ranks.
func (s *site) forwardInput(readers []*agentConn) {
	const window = 4
	for _, h := range readers {
		h.inputTaken = make(chan agent.InputTaken, window)
	}
	go func() {
		for sent := 1; len(readers) > 0; sent++ {
			data := make([]byte, 64<<10)
			n, err := s.Stdin.Read(data)
			for _, h := range readers {
				h.conn.Send(agent.Input{Data: data[:n], End: err != nil})
			}
			if err != nil {
				return
			}
			if sent >= window {
				readers = slices.DeleteFunc(readers, func(h *agentConn) bool {
					select {
					case taken := <-h.inputTaken:
						return taken.Last
					case <-h.ended:
						return true
					}
				})
			}
		}
	}()
}
