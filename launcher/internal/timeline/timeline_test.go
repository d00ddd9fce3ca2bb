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
