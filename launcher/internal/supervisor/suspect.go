package supervisor

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/gompirun/gompi/internal/control"
	"github.com/gompirun/gompi/launcher/internal/agent"
)

// suspectGrace leaves time for the news of a death, which is the usual cause of a broken path,
// and for other ranks to report theirs.
const suspectGrace = 2 * time.Second

// brokenPath is two ranks of a facet, in order, that cannot reach each other.
type brokenPath [2]int

// suspect hears that a rank cannot reach another. Unless one of them dies meanwhile, one will be evicted.
func (f *facet) suspect(from int, s control.Suspect) {
	to := int(s.Addr.Rank)
	if !s.Addr.SameFacet(f.self.Addr(from)) || to >= len(f.ranks) || to == from {
		return
	}
	if f.broken == nil {
		f.broken = map[brokenPath]string{}
	}
	path := brokenPath{min(from, to), max(from, to)}
	if _, known := f.broken[path]; !known {
		f.broken[path] = s.Cause
		f.site.after(suspectGrace, func() { f.judge(path) })
	}
}

// judge evicts one end of a path, if both are still in the job.
func (f *facet) judge(path brokenPath) {
	out := func(rank int) bool { return f.ranks[rank].gone != "" || f.ranks[rank].finalized }
	if f.ending == nil && !f.released && !out(path[0]) && !out(path[1]) {
		var hosts []string
		for _, r := range f.ranks {
			hosts = append(hosts, r.agent.label)
		}
		victim, other := chooseVictim(path, slices.Collect(maps.Keys(f.broken)), hosts, func(rank int) standing {
			return standing{out: out(rank), evicted: f.ranks[rank].evicted, silent: f.ranks[rank].agent.seemsSilent()}
		})
		r := &f.ranks[victim]
		r.evicted = true
		r.agent.conn.Send(agent.Kill{Rank: victim})
		f.site.sawLoss = true
		f.rankEnded(victim, failure{1, fmt.Sprintf("was evicted, since it and %s cannot reach each other (%s): check the network between their hosts",
			f.describe(other), f.broken[path])})
	}
}

// standing is what speaks for or against a rank, apart from its paths.
type standing struct {
	out, evicted bool
	silent       bool // its host has not answered gompirun lately
}

// chooseVictim returns the end of a path that is more likely at fault, and then the other. That is the one whose
// host is silent, or is cut off from more hosts, or that is itself cut off from more ranks; failing all, the higher.
// A path to a rank that was evicted still counts, so that a bad rank cannot have the others evicted one by one.
func chooseVictim(path brokenPath, all []brokenPath, hosts []string, standingOf func(rank int) standing) (victim, other int) {
	died := func(rank int) bool { return standingOf(rank).out && !standingOf(rank).evicted }
	blame := func(rank int) []int {
		farHosts, farRanks, silent := map[string]bool{}, 0, 0
		for _, p := range all {
			for i, near := range p {
				if far := p[1-i]; hosts[near] == hosts[rank] && !died(near) && !died(far) {
					if farHosts[hosts[far]] = true; near == rank {
						farRanks++
					}
				}
			}
		}
		if standingOf(rank).silent {
			silent = 1
		}
		return []int{silent, len(farHosts), farRanks}
	}
	if slices.Compare(blame(path[0]), blame(path[1])) > 0 {
		return path[0], path[1]
	}
	return path[1], path[0]
}
