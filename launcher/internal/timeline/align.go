package timeline

import (
	"cmp"
	"slices"

	"github.com/gompirun/gompi/internal/control"
)

// leastFlight, in nanoseconds, keeps an arrow's head after its tail also once both are rounded.
const leastFlight = 100

// align puts all events on one clock, such that no message arrives before it was sent.
//
// Round trips give a clock only to within half their length, which is more than most messages
// take, and clocks drift. So each rank's events are replayed in order, and where a message would
// arrive early, that rank's clock jumps forward from there on, as a Lamport clock does.
func (t *Timeline) align() {
	a := aligner{tails: map[uint64]*tail{}}
	var replays []*replay
	for _, track := range t.ranks {
		r := &replay{}
		for i := range track.events {
			e := &track.events[i]
			e.Start -= int64(track.clock.Ahead())
			if e.Kind == control.TraceSend {
				a.tails[e.Arrow] = &tail{}
			}
			if e.Kind == control.TraceSend || e.Kind == control.TraceReceive {
				r.ends = append(r.ends, e)
			} else {
				r.spans = append(r.spans, e)
			}
		}
		slices.SortStableFunc(r.ends, func(a, b *control.TraceEvent) int { return cmp.Compare(a.Start, b.Start) })
		replays = append(replays, r)
	}
	for a.ready = slices.Clone(replays); len(a.ready) > 0; {
		r := a.ready[0]
		a.ready = a.ready[1:]
		a.advance(r)
	}
	for _, r := range replays {
		for _, e := range r.ends { // left only by a cycle, which takes a damaged record
			e.Start = r.corrected(e.Start)
		}
		for _, e := range r.spans {
			start := r.corrected(e.Start)
			e.Start, e.Duration = start, r.corrected(e.Start+e.Duration)-start
		}
	}
}

type aligner struct {
	tails map[uint64]*tail
	ready []*replay
}

// tail is the start of an arrow.
type tail struct {
	placed   bool
	time     int64
	receiver *replay // waits for it to be placed
}

// replay is one rank's progress.
type replay struct {
	ends, spans []*control.TraceEvent // ends of arrows leave as they are placed
	jumps       []jump
}

// jump says that from a time on, a rank's clock is behind by an amount.
type jump struct{ from, behind int64 }

func (r *replay) corrected(time int64) int64 {
	i, _ := slices.BinarySearchFunc(r.jumps, time+1, func(j jump, time int64) int { return cmp.Compare(j.from, time) })
	if i == 0 {
		return time
	}
	return time + r.jumps[i-1].behind
}

// advance places a rank's events until one needs a tail that is not placed.
func (a *aligner) advance(r *replay) {
	for ; len(r.ends) > 0; r.ends = r.ends[1:] {
		e := r.ends[0]
		tail, time := a.tails[e.Arrow], r.corrected(e.Start)
		switch {
		case tail == nil: // its sender's events are missing
		case e.Kind == control.TraceSend:
			if tail.placed, tail.time = true, time; tail.receiver != nil {
				a.ready = append(a.ready, tail.receiver)
			}
		case !tail.placed:
			tail.receiver = r
			return
		case time < tail.time+leastFlight:
			time = tail.time + leastFlight
			r.jumps = append(r.jumps, jump{e.Start, time - e.Start})
		}
		e.Start = time
	}
}
