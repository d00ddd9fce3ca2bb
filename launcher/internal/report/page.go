package report

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/gompirun/gompi/launcher/internal/display"
)

const (
	// maxCells is the side of the traffic picture. With more ranks, a cell sums several.
	maxCells = 64
	maxRows  = 15 // of calls, and of spans
)

//go:embed page.html
var pageSource string

// page is a report as the template needs it.
type page struct {
	*Report
	Elapsed Seconds
	Traffic picture
}

// picture is a square of cells, with senders down the side.
type picture struct {
	Side, RanksPerCell int
	Largest            int64
	Cells              []cell
	Facets             []block // on the diagonal
}

type cell struct {
	Row, Column int
	Shade       float64
	Crosses     bool // some of it crosses a link
	Title       string
	Traffic
}

type block struct{ Start, Size float64 }

// WriteHTML writes the page of an analyzed report.
func (r *Report) WriteHTML(w io.Writer) error {
	t, err := template.New("page").Funcs(template.FuncMap{
		"bytes": display.Bytes, "comma": humanize.Comma, "percent": percent,
		"top":       func(totals []Total) []Total { return totals[:min(len(totals), maxRows)] },
		"straggles": func(i int) bool { return slices.Contains(r.Stragglers, i) },
		"perRank":   func(s Seconds) Seconds { return s / Seconds(len(r.Ranks)) },
	}).Parse(pageSource)
	if err != nil {
		return err
	}
	return t.Execute(w, page{r, r.elapsed(), r.draw()})
}

func (r *Report) draw() picture {
	n := len(r.Ranks)
	per := max(1, (n+maxCells-1)/maxCells)
	p := picture{Side: (n + per - 1) / per, RanksPerCell: per}
	cells := make([]cell, p.Side*p.Side)
	start := 0
	for from, rank := range r.Ranks {
		for _, t := range rank.Sent {
			c := &cells[from/per*p.Side+t.To/per]
			c.Row, c.Column, c.Bytes, c.Messages = from/per, t.To/per, c.Bytes+t.Bytes, c.Messages+t.Messages
			c.Crosses = c.Crosses || rank.Facet != r.Ranks[t.To].Facet
			p.Largest = max(p.Largest, c.Bytes)
		}
		if from+1 == n || r.Ranks[from+1].Facet != rank.Facet {
			p.Facets = append(p.Facets, block{float64(start) / float64(per), float64(from+1-start) / float64(per)})
			start = from + 1
		}
	}
	name := func(i int) string {
		if last := min(i*per+per, n) - 1; last > i*per {
			return r.Ranks[i*per].Name + " … " + r.Ranks[last].Name
		}
		return r.Ranks[i*per].Name
	}
	for _, c := range cells {
		if c.Messages > 0 {
			const faintest = 0.12
			c.Shade = faintest + (1-faintest)*math.Sqrt(float64(c.Bytes)/float64(max(p.Largest, 1)))
			c.Title = fmt.Sprintf("%s → %s: %s in %s", name(c.Row), name(c.Column), display.Bytes(c.Bytes), display.Count(int(c.Messages), "message"))
			p.Cells = append(p.Cells, c)
		}
	}
	return p
}
