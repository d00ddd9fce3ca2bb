package mpi

import "github.com/gompirun/gompi/internal/trace"

// Tracing reports whether gompirun -trace or -report is recording spans.
func (w *World) Tracing() bool { return w.runtime().Boot().Trace != nil }

// Span is a stretch of the program's own work. gompirun status shows it while it is
// open, -report sums spans by name, and -trace puts each on the timeline.
type Span struct{ span trace.Span }

// Span starts a span, which must be ended. It reads the clock, and allocates nothing.
//
//	defer w.Span("solve", "").End()
func (w *World) Span(name, detail string) Span {
	rank := w.runtime().Boot()
	return Span{rank.Spans.Begin(rank.Trace, name, detail)}
}

// End records s.
func (s Span) End() { s.span.End() }
