package wan

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/gompirun/gompi/test/lab"
	"github.com/gompirun/gompi/test/testkit"
)

type sample struct {
	At    time.Time
	Trip  time.Duration
	Bytes int
}

// A busyRun is what `probe busy` has measured.
type busyRun struct {
	began   time.Time
	trips   []sample
	streams [][]sample
}

// busy runs bulk streams beside round trips for span, and calls meanwhile once they have begun.
func (j *job) busy(streams int, span time.Duration, meanwhile func()) busyRun {
	j.t.Helper()
	np := fmt.Sprint(", np: ", streams+1)
	j.facet["a"], j.facet["b"] = np, np
	running := j.start(program("probe"), "busy", "-time", span.String())
	running[0].Await("measuring")
	meanwhile()
	succeed(running)
	read := func(node string, rank int) (samples []sample) {
		text, err := os.ReadFile(filepath.Join(j.Dir(node), fmt.Sprint("samples.", rank)))
		if err == nil {
			err = json.Unmarshal(text, &samples)
		}
		if err != nil {
			j.t.Fatal(err)
		}
		return samples
	}
	r := busyRun{trips: read("a1", 0)}
	r.began = r.trips[0].At.Add(-r.trips[0].Trip)
	for stream := range streams {
		r.streams = append(r.streams, read("b1", stream+1))
	}
	if testing.Verbose() {
		for at := r.began; at.Sub(r.began) < span; at = at.Add(time.Second) {
			fmt.Printf("%v: %.1f\n", at.Sub(r.began), r.during(at, time.Second))
		}
	}
	return r
}

// A stretch sums up some of a run, in milliseconds and Mbit/s.
type stretch struct{ median, p95, bulk, slowest, fastest float64 }

func (r busyRun) during(from time.Time, span time.Duration) stretch {
	within := func(samples []sample) []sample {
		return slices.DeleteFunc(slices.Clone(samples), func(s sample) bool { return s.At.Before(from) || s.At.Sub(from) > span })
	}
	var s stretch
	var trips, rates []float64
	for _, trip := range within(r.trips) {
		trips = append(trips, trip.Trip.Seconds()*1e3)
	}
	if slices.Sort(trips); len(trips) > 0 {
		s.median, s.p95 = trips[len(trips)/2], trips[len(trips)*95/100]
	}
	for _, stream := range r.streams {
		rate := float64(len(within(stream))*stream[0].Bytes) * 8e-6 / span.Seconds()
		rates, s.bulk = append(rates, rate), s.bulk+rate
	}
	s.slowest, s.fastest = slices.Min(rates), slices.Max(rates)
	return s
}

func (s stretch) report(b *testing.B, prefix string) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(s.median, prefix+"median-ms")
	b.ReportMetric(s.p95, prefix+"p95-ms")
	b.ReportMetric(s.bulk, prefix+"Mbit/s")
}

// BenchmarkBusy times round trips beside one bulk stream, from a cold start.
func BenchmarkBusy(b *testing.B) {
	for _, rate := range []string{"50", "200"} {
		for _, kind := range []string{lab.Open, lab.Cone, lab.Symmetric} {
			b.Run(fmt.Sprintf("rate=%s/%s", rate, kind), func(b *testing.B) {
				r := newJob(b, []string{kind, kind}, "-rate", rate).busy(1, streamTime(), func() {})
				r.during(r.began, streamTime()).report(b, "")
			})
		}
	}
}

// BenchmarkFairness compares four ranks that send messages of different sizes.
func BenchmarkFairness(b *testing.B) {
	r := newJob(b, []string{lab.Open, lab.Open}, "-rate", "200").busy(4, streamTime(), func() {})
	s := r.during(r.began, streamTime())
	s.report(b, "")
	b.ReportMetric(s.slowest/s.fastest, "slowest/fastest")
}

// BenchmarkRateChanges halves the path's rate and then doubles it. It reports the fourth and fifth seconds after each.
func BenchmarkRateChanges(b *testing.B) {
	j := newJob(b, []string{lab.Open, lab.Open}, "-rate", "100")
	var changes []time.Time
	r := j.busy(1, 16*time.Second, func() {
		for _, rate := range []string{"50", "100"} {
			time.Sleep(5 * time.Second)
			j.Shape("a", "-delay", "25ms", "-rate", rate)
			changes = append(changes, time.Now())
		}
	})
	r.during(changes[0].Add(3*time.Second), 2*time.Second).report(b, "halved-")
	r.during(changes[1].Add(3*time.Second), 2*time.Second).report(b, "doubled-")
}

// BenchmarkBesideCubic shares the path with one TCP flow, which starts before or after the job.
func BenchmarkBesideCubic(b *testing.B) {
	testkit.NeedProgram(b, "iperf3", "iperf3")
	const headStart = 3 * time.Second
	for _, first := range []string{"job", "cubic"} {
		b.Run("first="+first, func(b *testing.B) {
			j := newJob(b, []string{lab.Open, lab.Open}, "-rate", "100")
			var rival func(skip time.Duration) float64
			var r busyRun
			var alone time.Duration
			if first == "cubic" {
				rival, alone = j.iperf("cubic", headStart+streamTime()), headStart
				time.Sleep(headStart)
				r = j.busy(1, streamTime(), func() {})
			} else {
				r = j.busy(1, headStart+streamTime(), func() {
					time.Sleep(headStart)
					rival = j.iperf("cubic", streamTime())
				})
			}
			r.during(r.began.Add(headStart-alone), streamTime()).report(b, "")
			b.ReportMetric(rival(alone), "cubic-Mbit/s")
		})
	}
}
