package control

import (
	"time"

	"github.com/gompirun/gompi/internal/wire"
)

// TraceBatch carries the events that a rank recorded since its last batch, or its profile so far.
type TraceBatch struct {
	Events  []TraceEvent `json:"events,omitempty"`
	Profile *Profile     `json:"profile,omitempty"`
}

// TraceEvent is a span on a rank's timeline, or one end of a message arrow.
type TraceEvent struct {
	Kind     TraceKind `json:"k"`
	Name     string    `json:"n,omitempty"`
	Detail   string    `json:"a,omitempty"`
	Start    int64     `json:"t"`           // Unix nanoseconds on the host's clock
	Duration int64     `json:"d,omitempty"` // nanoseconds

	Arrow uint64    `json:"i,omitempty"` // the same at both ends of one message, unique in the job
	Peer  wire.Addr `json:"p,omitzero"`
	Size  int       `json:"s,omitempty"`
	Tag   int       `json:"g,omitempty"`
}

// TraceKind says what a TraceEvent records.
type TraceKind uint8

// Spans of one rank may overlap without nesting, since goroutines share it.
const (
	TraceCall    TraceKind = iota // an MPI call
	TraceSpan                     // a span of the program's own
	TraceSend                     // an arrow's tail
	TraceReceive                  // an arrow's head
)

// Profile sums what a rank did between Init and Finalize.
type Profile struct {
	Elapsed  time.Duration `json:"elapsed"`
	InCalls  time.Duration `json:"in_calls"`  // part of Elapsed
	LinkWait time.Duration `json:"link_wait"` // part of InCalls
	Calls    []Total       `json:"calls,omitempty"`
	Spans    []Total       `json:"spans,omitempty"`
	Sent     []Traffic     `json:"sent,omitempty"`
}

// Total sums the calls or spans of one name.
type Total struct {
	Name     string        `json:"name"`
	Count    int64         `json:"count"`
	Time     time.Duration `json:"time"`
	LinkWait time.Duration `json:"link_wait,omitempty"` // part of Time
}

// Traffic sums what a rank sent to another.
type Traffic struct {
	To       wire.Addr `json:"to"`
	Messages int64     `json:"messages"`
	Bytes    int64     `json:"bytes"`
}

// Running is a span that has begun and not ended.
type Running struct {
	Name   string        `json:"name"`
	Detail string        `json:"detail,omitempty"`
	For    time.Duration `json:"for"`
}
