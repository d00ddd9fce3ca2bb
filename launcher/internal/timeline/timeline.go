// Package timeline merges the ranks' trace events into one file in the Trace Event
// format, which Perfetto opens.
package timeline

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"time"
	"unique"

	"github.com/gompirun/gompi/internal/control"
	"github.com/gompirun/gompi/internal/wire"
)

// MaxEvents is about as many as a trace viewer can open. Later ones are dropped.
const MaxEvents = 4_000_000

// Clock estimates another clock from round trips. The quickest is the most exact.
type Clock struct {
	ahead, roundTrip time.Duration
	sampled          bool
}

// Sample takes the times, in nanoseconds, at which a question left, was answered by the other clock, and came back.
func (c *Clock) Sample(sent, theirs, returned int64) {
	if trip := returned - sent; !c.sampled || time.Duration(trip) < c.roundTrip {
		c.ahead, c.roundTrip, c.sampled = time.Duration(theirs-sent-trip/2), time.Duration(trip), true
	}
}

// Ahead returns by how much the other clock is ahead of this one.
func (c *Clock) Ahead() time.Duration { return c.ahead }

// Timeline collects events. Its zero value is ready.
type Timeline struct {
	ranks   map[wire.Addr]*track
	count   int
	Dropped int
}

type track struct {
	name   string
	clock  *Clock
	events []control.TraceEvent
}

// Add keeps a rank's events, whose times are on clock. The clock is read only by Write.
func (t *Timeline) Add(rank wire.Addr, name string, clock *Clock, events []control.TraceEvent) {
	if t.ranks == nil {
		t.ranks = map[wire.Addr]*track{}
	}
	if t.ranks[rank] == nil {
		t.ranks[rank] = &track{name: name, clock: clock}
	}
	kept := events[:min(len(events), MaxEvents-t.count)]
	t.count += len(kept)
	t.Dropped += len(events) - len(kept)
	for _, e := range kept {
		e.Name = unique.Make(e.Name).Value()
		t.ranks[rank].events = append(t.ranks[rank].events, e)
	}
}

type record struct {
	Phase    string         `json:"ph"`
	Name     string         `json:"name"`
	Category string         `json:"cat,omitempty"`
	Process  int            `json:"pid"`
	Thread   int            `json:"tid"`
	Time     float64        `json:"ts"` // microseconds
	Duration *float64       `json:"dur,omitempty"`
	ID       string         `json:"id,omitempty"`
	Binding  string         `json:"bp,omitempty"`
	Args     map[string]any `json:"args,omitempty"`
}

// Write writes the timeline, with each rank as a process, and time starting at the first event. It is called once.
func (t *Timeline) Write(w io.Writer) error {
	t.align()
	origin := int64(math.MaxInt64)
	for _, track := range t.ranks {
		slices.SortStableFunc(track.events, func(a, b control.TraceEvent) int {
			return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.Duration, a.Duration))
		})
		if len(track.events) > 0 {
			origin = min(origin, track.events[0].Start)
		}
	}
	out := bufio.NewWriter(w) // keeps the first error for Flush
	encoder := json.NewEncoder(out)
	fmt.Fprintln(out, `{"displayTimeUnit":"ns","traceEvents":[`)
	separator := ""
	threads := 0
	addrs := slices.SortedFunc(maps.Keys(t.ranks), func(a, b wire.Addr) int {
		return cmp.Or(cmp.Compare(a.Facet, b.Facet), cmp.Compare(a.Incarnation, b.Incarnation), cmp.Compare(a.Rank, b.Rank))
	})
	for i, addr := range addrs {
		track := t.ranks[addr]
		threads += t.write(track, origin, func(r record) {
			r.Process, r.Thread = i+1, r.Thread+threads+1
			fmt.Fprint(out, separator)
			separator = ","
			_ = encoder.Encode(r)
		})
	}
	fmt.Fprintln(out, "]}")
	return out.Flush()
}

// write returns the number of rows that the track took.
func (t *Timeline) write(track *track, origin int64, emit func(record)) int {
	emit(record{Phase: "M", Name: "process_name", Args: map[string]any{"name": track.name}})
	var rows rows
	for _, e := range track.events {
		r := record{Phase: "X", Name: e.Name, Category: "mpi", Time: float64(e.Start-origin) / 1e3, Duration: new(float64(e.Duration) / 1e3)}
		if e.Detail != "" {
			r.Args = map[string]any{"detail": e.Detail}
		}
		r.Thread = rows.place(e.Start, e.Start+e.Duration)
		switch e.Kind {
		case control.TraceCall:
			emit(r)
		case control.TraceSpan:
			r.Category = "program"
			emit(r)
		case control.TraceSend, control.TraceReceive:
			// An arrow must end in a slice, and a message can arrive outside any call.
			name, phase := "send", "s"
			if e.Kind == control.TraceReceive {
				name, phase = "receive", "f"
			}
			r.Name, r.Category = cmp.Or(e.Name, name), "message"
			r.Args = map[string]any{"bytes": e.Size, "tag": e.Tag, "peer": fmt.Sprint("rank ", e.Peer.Rank)}
			if peer := t.ranks[e.Peer]; peer != nil {
				r.Args["peer"] = peer.name
			}
			emit(r)
			emit(record{Phase: phase, Name: "message", Category: "message", Thread: r.Thread, Time: r.Time, ID: "0x" + strconv.FormatUint(e.Arrow, 16), Binding: "e"})
		}
	}
	for row := range rows {
		emit(record{Phase: "M", Name: "thread_name", Thread: row, Args: map[string]any{"name": fmt.Sprintf("row %d", row)}})
	}
	return max(1, len(rows))
}

// rows holds, for each row, the ends of its open spans. Viewers need the spans of
// a row to nest, and those of a rank's goroutines need not.
type rows [][]int64

// place takes spans in order of their start, and returns the first row in which this one nests.
func (r *rows) place(start, end int64) int {
	for i, open := range *r {
		for len(open) > 0 && open[len(open)-1] <= start {
			open = open[:len(open)-1]
		}
		if len(open) == 0 || end <= open[len(open)-1] {
			(*r)[i] = append(open, end)
			return i
		}
	}
	*r = append(*r, []int64{end})
	return len(*r) - 1
}
