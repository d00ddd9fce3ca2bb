package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/gompirun/gompi/internal/mesh"
)

// However many facets there are, the check prints at most this much.
const (
	mostPairs    = 30
	mostFindings = 6
	mostAttempts = 12
)

func printSites(w io.Writer, facets []mesh.Site, sites []mesh.SiteReport) {
	slices.SortFunc(sites, func(a, b mesh.SiteReport) int { return a.Site - b.Site })
	const unknown = "unknown (no STUN server to ask)"
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "FACET\tNETWORK\tPUBLIC ADDRESS\tTCP BBR")
	for _, site := range sites {
		bbr := "yes"
		if !site.BBR {
			bbr = "no"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", facets[site.Site].Name, cmp.Or(site.NAT, unknown), cmp.Or(strings.Join(site.Public, " "), "-"), bbr)
	}
	table.Flush()
}

// printPairs lists the slowest, if there are too many.
func printPairs(w io.Writer, facets []mesh.Site, pairs []mesh.PairReport) {
	if len(pairs) == 0 {
		return
	}
	slices.SortFunc(pairs, func(a, b mesh.PairReport) int { return cmp.Compare(a.Goodput, b.Goodput) })
	shown, rest := pairs[:min(len(pairs), mostPairs)], pairs[min(len(pairs), mostPairs):]
	slices.SortFunc(shown, func(a, b mesh.PairReport) int { return cmp.Or(a.From-b.From, a.To-b.To) })
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\nFROM\tTO\tROUND TRIP\tGOODPUT\tPATH")
	for _, pair := range shown {
		fmt.Fprintf(table, "%s\t%s\t%.1f ms\t%.1f Mbit/s\t%s\n", facets[pair.From].Name, facets[pair.To].Name, pair.RTT.Seconds()*1e3, pair.Goodput/1e6, pair.Path)
	}
	table.Flush()
	if len(rest) > 0 {
		fmt.Fprintf(w, "and %d faster, from %.1f to %.1f Mbit/s\n", len(rest), rest[0].Goodput/1e6, rest[len(rest)-1].Goodput/1e6)
	}
}

// findings gathers the pairs that have the same trouble.
type findings struct {
	list  []*finding
	fatal bool
}

type finding struct {
	mesh.Trouble // of the first pair
	from, to     []string
	pairs        int
}

func (fs *findings) add(from, to mesh.Site, trouble mesh.Trouble) {
	fs.fatal = fs.fatal || trouble.Fatal
	i := slices.IndexFunc(fs.list, func(f *finding) bool {
		return f.Problem == trouble.Problem && f.Remedy == trouble.Remedy && f.Fatal == trouble.Fatal
	})
	if i < 0 {
		i, fs.list = len(fs.list), append(fs.list, &finding{Trouble: trouble})
	}
	f := fs.list[i]
	f.pairs++
	if to.Optional {
		to.Name += " (optional)"
	}
	if !slices.Contains(f.from, from.Name) {
		f.from = append(f.from, from.Name)
	}
	if !slices.Contains(f.to, to.Name) {
		f.to = append(f.to, to.Name)
	}
}

// print puts first what would keep the job from running.
func (fs *findings) print(w io.Writer) {
	printed, omitted := 0, 0
	for _, fatal := range []bool{true, false} {
		for _, f := range fs.list {
			if f.Fatal == fatal && printed < mostFindings {
				printed++
				f.print(w)
			} else if f.Fatal == fatal {
				omitted += f.pairs
			}
		}
	}
	if omitted > 0 {
		fmt.Fprintf(w, "\n%d more pairs have other trouble: mend these, and run the check again\n", omitted)
	}
}

func (f *finding) print(w io.Writer) {
	if f.pairs == 1 {
		fmt.Fprintf(w, "\n%s to %s: %s\n", f.from[0], f.to[0], f.Problem)
	} else {
		fmt.Fprintf(w, "\n%d pairs, from %s to %s: %s\n", f.pairs, mesh.Names("facet", f.from), mesh.Names("facet", f.to), f.Problem)
	}
	if f.pairs > 1 && len(f.Attempts) > 0 {
		fmt.Fprintf(w, "  from %s to %s, for example:\n", f.from[0], f.to[0])
	}
	slices.SortFunc(f.Attempts, func(a, b mesh.Attempt) int {
		return cmp.Or(cmp.Compare(a.Route, b.Route), cmp.Compare(a.Address, b.Address))
	})
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, attempt := range f.Attempts[:min(len(f.Attempts), mostAttempts)] {
		fmt.Fprintf(table, "  %s\t%s\t%s\n", attempt.Route, attempt.Address, cmp.Or(attempt.Failure, "works"))
	}
	table.Flush()
	if more := len(f.Attempts) - mostAttempts; more > 0 {
		fmt.Fprintf(w, "  and %d more attempts\n", more)
	}
	if f.Remedy != "" {
		fmt.Fprintf(w, "  remedy: %s\n", f.Remedy)
	}
}
