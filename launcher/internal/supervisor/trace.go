package supervisor

import (
	"time"

	"github.com/gompirun/gompi/internal/control"
	"github.com/gompirun/gompi/internal/wire"
	"github.com/gompirun/gompi/launcher/internal/timeline"
)

const (
	// traceWait is how long the ranks of a failed job have to hand over their events.
	traceWait = time.Second
	// remoteTraceWait is how long other sites have, after this one's ranks have ended.
	remoteTraceWait = 10 * time.Second
	clockSamples    = 8
)

// traceNotice carries a rank's events, with times on its gompirun's clock.
type traceNotice struct {
	Rank   wire.Addr            `json:"rank"`
	Name   string               `json:"name"`
	Events []control.TraceEvent `json:"events"`
}

// clockNotice goes out with SentAt and comes back with Theirs.
type clockNotice struct {
	SentAt int64 `json:"sent_at"`
	Theirs int64 `json:"theirs,omitempty"`
	Left   int   `json:"left"`
}

// planTrace finds out before the job whether its trace can be written.
func (s *site) planTrace() error {
	if s.TracePath == "" {
		return nil
	}
	s.timeline = &timeline.Timeline{}
	return s.checkWritable("trace", s.TracePath)
}

func (s *site) writeTrace() error {
	if s.timeline == nil || s.facets[0].ranks == nil {
		return nil
	}
	if err := s.writeFile("trace", s.TracePath, s.timeline.Write); err != nil {
		return err
	}
	if s.timeline.Dropped > 0 {
		s.console.say("the trace holds the first %d events and lacks %d: trace a shorter run", timeline.MaxEvents, s.timeline.Dropped)
	}
	return nil
}

func wantsTrace(p *otherFacet) bool { return p.hello != nil && p.hello.WantsTrace }

func (f *facet) tracing() bool { return f.site.timeline != nil || f.anyRequired(wantsTrace) }

// record sends a rank's events to every site that wants them.
func (f *facet) record(rank int, events []control.TraceEvent) {
	ahead := int64(f.ranks[rank].agent.clockAhead())
	for i := range events {
		events[i].Start -= ahead
	}
	addr, name := f.self.Addr(rank), f.self.Describe(rank)
	if f.site.timeline != nil {
		f.site.timeline.Add(addr, name, &timeline.Clock{}, events)
	}
	for index := range f.others {
		if f.site.local(index) != nil || !wantsTrace(&f.others[index]) {
			continue
		}
		for rest := events; len(rest) > 0; {
			n := 0
			for size := 0; n < len(rest) && size < maxNoticeText; n++ {
				const numbers, maxText = 200, 16 << 10
				e := &rest[n]
				e.Name, e.Detail = e.Name[:min(len(e.Name), maxText)], e.Detail[:min(len(e.Detail), maxText)]
				size += numbers + len(e.Name) + len(e.Detail)
			}
			f.tell(index, notice{Trace: &traceNotice{Rank: addr, Name: name, Events: rest[:n]}})
			rest = rest[n:]
		}
	}
}

func (f *facet) recordRemote(from int, t *traceNotice) {
	if f.site.timeline != nil {
		f.site.timeline.Add(t.Rank, t.Name, f.others[from].clock, t.Events)
	}
}

func (f *facet) askClock(index, left int) {
	f.tell(index, notice{Clock: &clockNotice{SentAt: time.Now().UnixNano(), Left: left}})
}

func (f *facet) hearClock(from int, c clockNotice) {
	now := time.Now().UnixNano()
	if c.Theirs == 0 {
		c.Theirs = now
		f.tell(from, notice{Clock: &c})
		return
	}
	if f.others[from].clock.Sample(c.SentAt, c.Theirs, now); c.Left > 1 {
		f.askClock(from, c.Left-1)
	}
}

// awaitsTrace reports whether other sites may still send events. After a clean run,
// theirs came before the fence.
func (f *facet) awaitsTrace() bool {
	if f.site.timeline == nil && f.site.profiles == nil || f != f.site.facets[0] || f.ending == nil {
		return false
	}
	for index, p := range f.others {
		if p.linked && !p.finished && !p.lost && f.site.local(index) == nil {
			return true
		}
	}
	return false
}
