package trace

import (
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
	newest *Span
}

// Span is a stretch of the program's own work.
type Span struct {
	owner        *Spans
	recorder     *Recorder
	name, detail string
	begin        int64

	older, newer *Span
	ended        bool
}

// Begin opens a span, which goes to r when it ends.
func (s *Spans) Begin(r *Recorder, name, detail string) *Span {
	span := &Span{owner: s, recorder: r, name: name, detail: detail, begin: now()}
	s.mu.Lock()
	defer s.mu.Unlock()
	if span.older = s.newest; span.older != nil {
		span.older.newer = span
	}
	s.newest = span
	return span
}

// End closes the span. It does nothing to one that is nil or closed.
func (s *Span) End() {
	if s != nil && s.owner.remove(s) {
		s.recorder.Span(s.name, s.detail, s.begin)
	}
}

func (s *Spans) remove(span *Span) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if span.ended {
		return false
	}
	if span.older != nil {
		span.older.newer = span.newer
	}
	if span.newer != nil {
		span.newer.older = span.older
	} else {
		s.newest = span.older
	}
	span.older, span.newer, span.ended = nil, nil, true
	return true
}

// Running lists the latest open spans, oldest first.
func (s *Spans) Running() []control.Running {
	s.mu.Lock()
	defer s.mu.Unlock()
	var running []control.Running
	for span := s.newest; span != nil && len(running) < maxRunning; span = span.older {
		running = append(running, control.Running{Name: clip(span.name), Detail: clip(span.detail), For: time.Duration(now() - span.begin)})
	}
	slices.Reverse(running)
	return running
}

func clip(text string) string {
	if len(text) <= maxText {
		return text
	}
	return strings.ToValidUTF8(text[:maxText], "") + "…"
}
