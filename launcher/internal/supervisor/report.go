package supervisor

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gompirun/gompi/internal/control"
	"github.com/gompirun/gompi/internal/wire"
	"github.com/gompirun/gompi/launcher/internal/report"
)

// profileNotice carries a rank's latest profile.
type profileNotice struct {
	Rank    wire.Addr        `json:"rank"`
	Host    string           `json:"host"`
	Profile *control.Profile `json:"profile"`
}

func wantsProfile(p *otherFacet) bool { return p.hello != nil && p.hello.WantsProfile }

func (f *facet) profiling() bool { return f.site.ReportPath != "" || f.anyRequired(wantsProfile) }

// recordProfile sends a rank's profile to every site that wants it.
func (f *facet) recordProfile(rank int, profile *control.Profile) {
	n := &profileNotice{Rank: f.self.Addr(rank), Host: f.self.Hosts[rank], Profile: profile}
	f.site.keepProfile(n)
	for index := range f.others {
		if f.site.local(index) == nil && wantsProfile(&f.others[index]) {
			f.tell(index, notice{Profile: n})
		}
	}
}

func (s *site) keepProfile(n *profileNotice) {
	if s.profiles != nil && int(n.Rank.Facet) < len(s.Job.Facets) {
		s.profiles[n.Rank] = *n
	}
}

func (s *site) planReport() error {
	if s.ReportPath == "" {
		return nil
	}
	s.profiles = map[wire.Addr]profileNotice{}
	return s.checkWritable("report", s.ReportPath)
}

func (s *site) writeReport(result failure) error {
	if s.profiles == nil || s.facets[0].ranks == nil {
		return nil
	}
	r := s.gatherReport()
	r.Failure = result.text
	r.Analyze()
	err := s.writeFile("report", s.ReportPath, func(w io.Writer) error {
		if strings.EqualFold(filepath.Ext(s.ReportPath), ".json") {
			return r.WriteJSON(w)
		}
		return r.WriteHTML(w)
	})
	for _, line := range r.Summary {
		s.console.say("%s", line)
	}
	return err
}

// reportedRanks lists the required facets' ranks in the order of their world, and then those of optional facets.
func (s *site) reportedRanks() []profileNotice {
	var required []profileNotice
	optional := maps.Clone(s.profiles)
	for _, facet := range s.facets[0].met {
		for rank, host := range facet.Hosts {
			if addr := facet.Addr(rank); !facet.Optional {
				required = append(required, profileNotice{addr, host, s.profiles[addr].Profile})
				delete(optional, addr)
			}
		}
	}
	ranks := slices.Clone(required)
	for rank, place := range s.facets[0].world {
		ranks[rank] = required[place]
	}
	return append(ranks, slices.SortedFunc(maps.Values(optional), func(a, b profileNotice) int {
		return cmp.Or(cmp.Compare(a.Rank.Facet, b.Rank.Facet), cmp.Compare(a.Rank.Incarnation, b.Rank.Incarnation), cmp.Compare(a.Rank.Rank, b.Rank.Rank))
	})...)
}

func (s *site) gatherReport() *report.Report {
	ranks := s.reportedRanks()
	r := &report.Report{Command: s.commandLine(), OneWorld: s.Job.OneWorld || len(s.Job.Facets) == 1}
	places := map[wire.Addr]int{}
	for i, n := range ranks {
		places[n.Rank] = i
		r.OneWorld = r.OneWorld && !s.Job.Facets[n.Rank.Facet].Optional
	}
	for i, n := range ranks {
		rank := report.Rank{Name: fmt.Sprint("rank ", i), Facet: s.Job.Facets[n.Rank.Facet].Name, Host: n.Host, Missing: n.Profile == nil}
		if !r.OneWorld {
			rank.Name = fmt.Sprintf("rank %s:%d", rank.Facet, n.Rank.Rank)
		}
		if p := n.Profile; p != nil {
			rank.Computing, rank.SiteWait = report.Seconds((p.Elapsed - p.InCalls).Seconds()), report.Seconds((p.InCalls - p.LinkWait).Seconds())
			rank.LinkWait, rank.Calls, rank.Spans = report.Seconds(p.LinkWait.Seconds()), totals(p.Calls), totals(p.Spans)
			for _, t := range p.Sent {
				if to, known := places[t.To]; known {
					rank.Sent = append(rank.Sent, report.Traffic{To: to, Messages: t.Messages, Bytes: t.Bytes})
				}
			}
		}
		r.Ranks = append(r.Ranks, rank)
	}
	for f, link := range s.distinctLinks {
		r.Links = append(r.Links, report.Link{
			From: f.spec.Name, To: s.Job.Facets[link.Facet].Name, Path: link.Path, RoundTrip: report.Seconds(link.RTT.Seconds()),
		})
	}
	return r
}

func totals(of []control.Total) []report.Total {
	var all []report.Total
	for _, t := range of {
		all = append(all, report.Total{Name: t.Name, Count: t.Count, Time: report.Seconds(t.Time.Seconds()), LinkWait: report.Seconds(t.LinkWait.Seconds())})
	}
	return all
}

func (s *site) commandLine() string {
	var commands []string
	for _, p := range s.Job.Facets[s.Facets[0]].Programs {
		commands = append(commands, QuoteAll(p.Args))
	}
	return strings.Join(commands, " : ")
}
