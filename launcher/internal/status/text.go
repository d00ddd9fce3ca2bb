package status

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/gompirun/gompi/launcher/internal/display"
)

// outageAfter is more silence than a working link has.
const outageAfter = 3 * time.Second

// Headline describes the job in one line.
func (j Job) Headline() string {
	text := fmt.Sprint("job ", j.ID)
	if j.Name != "" {
		text += " (" + display.Text(j.Name) + ")"
	}
	if !j.Started.IsZero() {
		text += ", running for " + time.Since(j.Started).Round(time.Second).String()
	}
	return text + ": " + display.Text(j.Command)
}

// Text shows the job on a terminal. Links come first, since the ranks may not fit.
func (j Job) Text() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	row := func(cells ...string) {
		for i, cell := range cells {
			cells[i] = display.Text(cell)
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	fmt.Fprintln(table, j.Headline())
	j.linkRows(row)
	j.rankRows(row)
	for _, f := range j.Facets {
		if f.Note != "" {
			row()
			row(strings.TrimPrefix("facet "+f.Name+": "+f.Note, "facet : "))
		}
	}
	table.Flush()
	return text.String()
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

func (j Job) linkRows(row func(...string)) {
	shown := map[[2]string]bool{}
	for _, f := range j.Facets {
		for _, l := range f.Links {
			if shown[[2]string{l.To, f.Name}] {
				continue
			}
			if len(shown) == 0 {
				row()
				row("LINK", "PATH", "ROUND TRIP", "SENDING", "RECEIVING", "SENT", "RECEIVED")
			}
			shown[[2]string{f.Name, l.To}] = true
			if silence := seconds(l.Silence); silence > outageAfter {
				l.Path = "silent for " + silence.Round(time.Second).String()
			}
			row(f.Name+" to "+l.To, l.Path, display.Duration(seconds(l.RoundTrip)),
				display.Rate(l.SendRate), display.Rate(l.ReceiveRate), display.Bytes(l.Sent), display.Bytes(l.Received))
		}
	}
}

func (j Job) rankRows(row func(...string)) {
	if !slices.ContainsFunc(j.Facets, func(f Facet) bool { return len(f.Ranks) > 0 }) {
		return
	}
	row()
	row("RANK", "HOST", "STATE", "DOING")
	for _, f := range j.Facets {
		for _, r := range f.Ranks {
			var doing []string
			for _, t := range r.Tasks {
				doing = append(doing, fmt.Sprintf("%s, for %s", strings.TrimSpace(t.Name+" "+t.Detail), display.Duration(seconds(t.Seconds))))
			}
			if doing = append(doing, r.Waits...); doing == nil {
				doing = []string{""}
			}
			row(strings.TrimPrefix(fmt.Sprintf("%s:%d", f.Name, r.Rank), ":"), r.Host, r.State, cmp.Or(doing[0], "-"))
			for _, more := range doing[1:] {
				row("", "", "", more)
			}
		}
	}
}
