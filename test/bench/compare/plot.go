package main

import (
	"errors"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
)

// plotRatios draws a bar for each line of each table; the tables have the same lines.
func plotRatios(tables []*table, file string) error {
	if len(tables) == 0 {
		return errors.New("-plot needs the shm or tcp part")
	}
	p := plot.New()
	p.Title.Text = "gompi's speed over the better of Open MPI and MPICH"
	p.X.Label.Text = "speed ratio; above 1, gompi is faster"
	p.Legend.Top = true
	var labels []string
	for i, t := range tables {
		ratios := make(plotter.Values, len(t.rows))
		labels = make([]string, len(t.rows))
		for j, r := range t.rows {
			fromTop := len(t.rows) - 1 - j
			ratios[fromTop], labels[fromTop] = r.ratio(), r.label()
		}
		bars, err := plotter.NewBarChart(ratios, vg.Points(8))
		if err != nil {
			return err
		}
		bars.Horizontal, bars.Color, bars.LineStyle.Width = true, plotutil.Color(2+i), 0
		bars.Offset = vg.Points(4 - 8*float64(i))
		p.Add(bars)
		p.Legend.Add(t.title, bars)
	}
	parity, err := plotter.NewLine(plotter.XYs{{X: 1, Y: -0.5}, {X: 1, Y: float64(len(labels)) - 0.5}})
	if err != nil {
		return err
	}
	p.Add(parity)
	p.NominalY(labels...)
	return p.Save(7*vg.Inch, 4.5*vg.Inch, file)
}
