package trace

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gompirun/gompi/internal/control"
)

// Limits on what a rank says of its spans.
const (
	maxRunning = 64
	maxText    = 200
)

// Spans holds the spans that a rank has open. Its zero value is ready.
type Spans struct {
	mu     sync.Mutex
	slots  []openSpan
	free   []int // slots, so that a span allocates nothing
	opened uint64
}

type openSpan struct {
	serial       uint64 // 0 in a free slot
	name, detail string
	begin        int64
}

// Span is a stretch of the program's own work.
type Span struct {
	owner    *Spans
	recorder *Recorder
	slot     int
	serial   uint64
}

// Begin opens a span, which goes to r when it ends.
func (s *Spans) Begin(r *Recorder, name, detail string) Span {
	s.mu.Lock()
	defer s.mu.Unlock()
	slot := len(s.slots)
	if last := len(s.free) - 1; last >= 0 {
		slot, s.free = s.free[last], s.free[:last]
	} else {
		s.slots = append(s.slots, openSpan{})
	}
	s.opened++
	s.slots[slot] = openSpan{s.opened, name, detail, now()}
	return Span{s, r, slot, s.opened}
}

// End closes the span. It does nothing to one that is zero or closed.
func (s Span) End() {
	if s.owner == nil {
		return
	}
	if open, ok := s.owner.remove(s); ok {
		s.recorder.Span(open.name, open.detail, open.begin)
	}
}

func (s *Spans) remove(span Span) (open openSpan, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if open = s.slots[span.slot]; open.serial != span.serial {
		return open, false
	}
	s.slots[span.slot], s.free = openSpan{}, append(s.free, span.slot)
	return open, true
}

// Running lists the latest open spans, oldest first.
func (s *Spans) Running() []control.Running {
	s.mu.Lock()
	open := slices.DeleteFunc(slices.Clone(s.slots), func(o openSpan) bool { return o.serial == 0 })
	s.mu.Unlock()
	slices.SortFunc(open, func(a, b openSpan) int { return cmp.Compare(a.serial, b.serial) })
	var running []control.Running
	for _, o := range open[max(0, len(open)-maxRunning):] {
		running = append(running, control.Running{Name: clip(o.name), Detail: clip(o.detail), For: time.Duration(now() - o.begin)})
	}
	return running
}

func clip(text string) string {
	if len(text) <= maxText {
		return text
	}
	return strings.ToValidUTF8(text[:maxText], "") + "…"
}
