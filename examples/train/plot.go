package main

import (
	"bytes"
	"os"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

// plotCurves draws each epoch's loss and accuracy side by side, with the final scores on the named set.
func plotCurves(path string, history []float32, set string, final result) error {
	image := vgimg.New(10*vg.Inch, 4*vg.Inch)
	tiles := draw.Tiles{Rows: 1, Cols: 2, PadX: 20, PadTop: 6, PadBottom: 6, PadLeft: 6, PadRight: 12}
	for i, panel := range []struct {
		title       string
		unit, final float64
	}{{"Loss", 1, final.Loss}, {"Accuracy, %", 100, final.Accuracy}} {
		curve := make(plotter.XYs, len(history)/2)
		for epoch := range curve {
			curve[epoch] = plotter.XY{X: float64(epoch + 1), Y: panel.unit * float64(history[2*epoch+i])}
		}
		p := plot.New()
		p.Title.Text, p.X.Label.Text, p.Legend.Top = panel.title, "epoch", i == 0
		p.Add(plotter.NewGrid())
		if err := plotutil.AddLinePoints(p, "training", curve, set, plotter.XYs{{X: float64(len(curve)), Y: panel.unit * panel.final}}); err != nil {
			return err
		}
		p.Draw(tiles.At(draw.New(image), i, 0))
	}
	var encoded bytes.Buffer
	if _, err := (vgimg.PngCanvas{Canvas: image}).WriteTo(&encoded); err != nil {
		return err
	}
	return os.WriteFile(path, encoded.Bytes(), 0o666)
}
