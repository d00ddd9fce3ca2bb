package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/gompirun/gompi/mpi"
	"github.com/gompirun/gompi/mpi/train"
)

// result is what -json prints. Setup is all that comes before the first step:
// reading and sharing the data, and broadcasting the model.
type result struct {
	Accuracy      float64 `json:"accuracy"`
	Loss          float64 `json:"loss"`
	Seconds       float64 `json:"seconds"`
	WANBytes      int64   `json:"wan_bytes"`
	SetupSeconds  float64 `json:"setup_seconds"`
	SetupWANBytes int64   `json:"setup_wan_bytes"`
	Ranks         int     `json:"ranks"`
}

// report measures the training on every rank, and speaks on the first.
type report struct {
	settings
	result
	progress       io.Writer
	history        train.Slice // the loss and accuracy of each epoch
	created, begun time.Time
	setupBytes     int64 // this rank's
	speaks         bool
}

func newReport(s settings) *report {
	r := &report{settings: s, progress: os.Stdout, history: make(train.Slice, 2*maxEpochs), created: time.Now()}
	if s.json {
		r.progress = os.Stderr
	}
	return r
}

// tensor puts the history in checkpoints, so that a resumed run plots whole curves.
func (r *report) tensor() train.Tensor { return train.Tensor{Name: "history", Value: r.history} }

// begin starts the clock, unless it runs already.
func (r *report) begin(c *mpi.Comm, images int, m machine) {
	if !r.begun.IsZero() {
		return
	}
	r.begun, r.setupBytes = time.Now(), c.World().WANBytes()
	if c.Rank() == 0 {
		fmt.Fprintf(r.progress, "%d images, %d ranks; the first uses %v\n", images, c.Size(), m)
	}
}

func (r *report) epoch(c *mpi.Comm, epoch int, loss, accuracy float64) error {
	if math.IsNaN(loss) || math.IsInf(loss, 0) {
		return fmt.Errorf("the training diverged in epoch %d: lower -rate or -outer-momentum", epoch+1)
	}
	r.history[2*epoch], r.history[2*epoch+1] = float32(loss), float32(accuracy)
	if c.Rank() == 0 {
		fmt.Fprintf(r.progress, "epoch %2d/%d  loss %.4f  training accuracy %.2f%%  %5.1f s\n",
			epoch+1, r.epochs, loss, 100*accuracy, time.Since(r.begun).Seconds())
	}
	return nil
}

// end stops the clock, and adds up what the ranks have sent between facets.
func (r *report) end(c *mpi.Comm) error {
	r.Seconds, r.SetupSeconds, r.Ranks = time.Since(r.begun).Seconds(), r.begun.Sub(r.created).Seconds(), c.Size()
	sent, err := mpi.AllreduceValue(c, [2]int64{r.setupBytes, c.World().WANBytes() - r.setupBytes}, mpi.Sum)
	r.SetupWANBytes, r.WANBytes = sent[0], sent[1]
	return err
}

func (r *report) evaluated(s score) {
	r.Accuracy, r.Loss, r.speaks = float64(s.correct)/float64(s.samples), s.loss/float64(s.samples), true
}

func (r *report) finish() error {
	if !r.speaks {
		return nil
	}
	set := "test"
	if r.validate > 0 {
		set = "validation"
	}
	fmt.Fprintf(r.progress, "%s accuracy %.2f%%, loss %.4f, after %.1f s", set, 100*r.Accuracy, r.Loss, r.Seconds)
	if r.WANBytes > 0 {
		fmt.Fprintf(r.progress, " and %s between facets (setup: %.1f s and %s)",
			humanize.Bytes(uint64(r.WANBytes)), r.SetupSeconds, humanize.Bytes(uint64(r.SetupWANBytes)))
	}
	fmt.Fprintln(r.progress)
	if r.json {
		if err := json.NewEncoder(os.Stdout).Encode(r.result); err != nil {
			return err
		}
	}
	if r.plot == "" {
		return nil
	}
	if err := plotCurves(r.plot, r.history[:2*r.epochs], set, r.result); err != nil {
		return fmt.Errorf("cannot write the plot: %w", err)
	}
	return nil
}
