package report

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/gompirun/gompi/launcher/internal/display"
)

const (
	// A straggler computes this many times as long as the median rank,
	stragglerFactor = 1.25
	// and it or a slow link adds at least this share to the run.
	notable = 0.1
)

// Analyze draws the conclusions from Ranks and Links.
func (r *Report) Analyze() {
	r.Format = Format
	r.shareLinkWaits()
	r.Calls = r.sum(func(rank Rank) []Total { return rank.Calls })
	r.Spans = r.sum(func(rank Rank) []Total { return rank.Spans })
	r.findStragglers()
	r.weighLinks()
	r.Summary = []string{r.describeTime(), r.describeStragglers(), r.describeCost()}
}

// collective matches the calls whose result a facet's ranks may get through one of them.
var collective = regexp.MustCompile(`(?i)^(all|barrier|bcast|scatter|reduce_?scatter|scan|exscan|fence|dup|split|agree|shrink)`)

// shareLinkWaits counts the ranks that wait for their facet's leader in a collective as waiting for the link too.
func (r *Report) shareLinkWaits() {
	leaders := map[[2]string]Seconds{}
	for _, rank := range r.Ranks {
		for _, call := range rank.Calls {
			if key := [2]string{rank.Facet, call.Name}; call.LinkWait > leaders[key] && collective.MatchString(call.Name) {
				leaders[key] = call.LinkWait
			}
		}
	}
	for i := range r.Ranks {
		rank := &r.Ranks[i]
		for j, call := range rank.Calls {
			if more := min(min(call.Time, leaders[[2]string{rank.Facet, call.Name}])-call.LinkWait, rank.SiteWait); more > 0 {
				rank.Calls[j].LinkWait, rank.LinkWait, rank.SiteWait = call.LinkWait+more, rank.LinkWait+more, rank.SiteWait-more
			}
		}
	}
}

func (r *Report) sum(of func(Rank) []Total) []Total {
	byName := map[string]Total{}
	for _, rank := range r.Ranks {
		for _, t := range of(rank) {
			sum := byName[t.Name]
			byName[t.Name] = Total{t.Name, sum.Count + t.Count, sum.Time + t.Time, sum.LinkWait + t.LinkWait}
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b Total) int { return cmp.Or(cmp.Compare(b.Time, a.Time), cmp.Compare(a.Name, b.Name)) })
}

// elapsed is the longest of any rank.
func (r *Report) elapsed() (longest Seconds) {
	for _, rank := range r.Ranks {
		longest = max(longest, rank.Elapsed())
	}
	return longest
}

// medianComputing is the lower of two middles, so that a slow half stands out.
func (r *Report) medianComputing() Seconds {
	var times []Seconds
	for _, rank := range r.Ranks {
		if !rank.Missing {
			times = append(times, rank.Computing)
		}
	}
	if slices.Sort(times); times == nil {
		return 0
	}
	return times[(len(times)-1)/2]
}

func (r *Report) findStragglers() {
	median := r.medianComputing()
	limit := max(median*stragglerFactor, median+notable*r.elapsed())
	r.Stragglers = nil
	for i, rank := range r.Ranks {
		if rank.Computing > limit {
			r.Stragglers = append(r.Stragglers, i)
		}
	}
	slices.SortStableFunc(r.Stragglers, func(a, b int) int { return cmp.Compare(r.Ranks[b].Computing, r.Ranks[a].Computing) })
}

// weighLinks tells a slow link from a slow rank beyond it. While a rank is the
// cause, that rank computes; while the link is, all wait, and both ends for the link.
func (r *Report) weighLinks() {
	delay, leastWait := map[string]Seconds{}, map[string]Seconds{}
	crossed := map[[2]string]int64{}
	for _, rank := range r.Ranks {
		if rank.Missing {
			continue
		}
		delay[rank.Facet] = max(delay[rank.Facet], rank.LinkWait)
		if least, known := leastWait[rank.Facet]; !known || rank.SiteWait+rank.LinkWait < least {
			leastWait[rank.Facet] = rank.SiteWait + rank.LinkWait
		}
		for _, t := range rank.Sent {
			crossed[[2]string{rank.Facet, r.Ranks[t.To].Facet}] += t.Bytes
		}
	}
	var longestTrip Seconds
	for i := range r.Links {
		l := &r.Links[i]
		l.Sent, l.Received = crossed[[2]string{l.From, l.To}], crossed[[2]string{l.To, l.From}]
		if _, used := crossed[[2]string{l.From, l.To}]; used || l.Received > 0 {
			l.Delay = min(delay[l.From], delay[l.To], leastWait[l.From], leastWait[l.To])
			longestTrip = max(longestTrip, l.RoundTrip)
		}
	}
	// Waits are not told apart by link, so the round trip, which a full queue lengthens, decides among several.
	for i := range r.Links {
		l := &r.Links[i]
		l.Slow = l.Delay > notable*r.elapsed() && l.RoundTrip >= longestTrip/2
	}
	slices.SortStableFunc(r.Links, func(a, b Link) int { return cmp.Compare(b.RoundTrip, a.RoundTrip) })
}

func percent(part, whole Seconds) float64 {
	if whole <= 0 {
		return 0
	}
	return float64(100 * part / whole)
}

func (r *Report) describeTime() string {
	var all Rank
	missing := 0
	for _, rank := range r.Ranks {
		all.Computing, all.SiteWait, all.LinkWait = all.Computing+rank.Computing, all.SiteWait+rank.SiteWait, all.LinkWait+rank.LinkWait
		if rank.Missing {
			missing++
		}
	}
	text := fmt.Sprintf("%v on %s: %.0f%% computing, %.0f%% waiting inside a site, %.0f%% waiting for a link", r.elapsed(),
		display.Count(len(r.Ranks), "rank"), percent(all.Computing, all.Elapsed()), percent(all.SiteWait, all.Elapsed()), percent(all.LinkWait, all.Elapsed()))
	if missing > 0 {
		text += fmt.Sprintf("; %s gave no figures", display.Count(missing, "rank"))
	}
	return text
}

func (r *Report) describeStragglers() string {
	if r.Stragglers == nil {
		return fmt.Sprintf("no straggler: no rank computed much longer than the median of %v", r.medianComputing())
	}
	worst, which := r.Ranks[r.Stragglers[0]], "straggler"
	if len(r.Stragglers) > 1 {
		which = fmt.Sprintf("worst of %d stragglers", len(r.Stragglers))
	}
	return fmt.Sprintf("%s: %s on %s computed for %v, against a median of %v",
		which, display.Text(worst.Name), display.Text(worst.Host), worst.Computing, r.medianComputing())
}

func (r *Report) describeCost() string {
	text := "no MPI call was recorded"
	if len(r.Calls) > 0 {
		text = fmt.Sprintf("costliest call: %s, %v a rank", display.Text(r.Calls[0].Name), r.Calls[0].Time/Seconds(len(r.Ranks)))
	}
	if i := slices.IndexFunc(r.Links, func(l Link) bool { return l.Slow }); i >= 0 {
		l := r.Links[i]
		return fmt.Sprintf("slow link: %s to %s (%s, round trip %v) held up its ranks for %v; %s",
			display.Text(l.From), display.Text(l.To), display.Text(l.Path), l.RoundTrip, l.Delay, text)
	}
	return text
}
