package timeline

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"testing"

	"github.com/gompirun/gompi/internal/control"
	"github.com/gompirun/gompi/internal/wire"
)

func written(t *testing.T, line *Timeline) []record {
	var text bytes.Buffer
	var file struct{ TraceEvents []record }
	if err := line.Write(&text); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(text.Bytes(), &file); err != nil {
		t.Fatal(err)
	}
	return file.TraceEvents
}

func TestClocksAreAligned(t *testing.T) {
	const hour = int64(3600e9)
	var skewed Clock
	skewed.Sample(0, hour+90_000, 100_000) // held up on its way out
	skewed.Sample(200_000, hour+201_000, 202_000)
	var line Timeline
	line.Add(wire.Addr{}, "here", &Clock{}, []control.TraceEvent{{Kind: control.TraceSend, Start: 5000, Arrow: 1 << 63}})
	line.Add(wire.Addr{Facet: 1}, `"there"`, &skewed, []control.TraceEvent{{Kind: control.TraceReceive, Start: hour + 8000, Arrow: 1 << 63}})
	ends := map[string]record{}
	for _, r := range written(t, &line) {
		ends[r.Phase] = r
	}
	if tail, head := ends["s"], ends["f"]; tail.Time != 0 || head.Time != 3 || tail.ID != head.ID || tail.Process == head.Process {
		t.Errorf("the arrow goes from %+v to %+v", tail, head)
	}
}

func TestSpansOfARowNest(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	events := make([]control.TraceEvent, 300)
	for i := range events {
		events[i] = control.TraceEvent{Name: "Send", Start: 1000 * random.Int64N(1000), Duration: 1000 * random.Int64N(50)}
	}
	var line Timeline
	line.Add(wire.Addr{}, "rank", &Clock{}, events)
	var spans []record
	for _, r := range written(t, &line) {
		if r.Phase != "X" {
			continue
		}
		for _, earlier := range spans {
			if end := earlier.Time + *earlier.Duration; earlier.Thread == r.Thread && r.Time < end && r.Time+*r.Duration > end {
				t.Fatalf("%+v straddles the end of %+v", r, earlier)
			}
		}
		spans = append(spans, r)
	}
	if len(spans) != len(events) {
		t.Errorf("%d of %d spans were written", len(spans), len(events))
	}
}

func TestNoArrowEndsBeforeItStarts(t *testing.T) {
	const ranks, messages = 5, 2000
	random := rand.New(rand.NewPCG(5, 6))
	var line Timeline
	// Each clock is off by up to a millisecond, and drifts.
	read := func(rank int, time int64) int64 { return time + int64(rank%3-1)*1e6 + time*int64(rank)/1000 }
	for i := range int64(messages) {
		from := random.IntN(ranks)
		to, time := (from+1+random.IntN(ranks-1))%ranks, i*10_000
		sender, receiver := wire.Addr{Rank: uint32(from)}, wire.Addr{Rank: uint32(to)}
		line.Add(sender, "sender", &Clock{}, []control.TraceEvent{{Kind: control.TraceSend, Start: read(from, time), Arrow: uint64(i), Peer: receiver, Size: 8, Tag: 3}})
		line.Add(receiver, "receiver", &Clock{}, []control.TraceEvent{
			{Kind: control.TraceReceive, Start: read(to, time+2000), Arrow: uint64(i), Peer: sender, Size: 8, Tag: 3},
			{Name: "Recv", Start: read(to, time+1000), Duration: 2000},
		})
	}
	flights := map[string]float64{}
	for _, r := range written(t, &line) {
		switch {
		case r.Phase == "s":
			flights[r.ID] -= r.Time
		case r.Phase == "f":
			flights[r.ID] += r.Time
		case r.Category == "message" && (r.Args["bytes"] != 8.0 || r.Args["tag"] != 3.0 || r.Args["peer"] == ""):
			t.Fatalf("a message is %+v", r)
		}
	}
	for id, flight := range flights {
		if flight <= 0 || len(flights) != messages {
			t.Fatalf("arrow %s of %d takes %v µs", id, len(flights), flight)
		}
	}
}
