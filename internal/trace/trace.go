// Package trace records one rank's timeline for gompirun -trace. A nil Recorder records nothing.
package trace

import (
	"encoding/binary"
	"hash/fnv"
	"sync"
	"time"

	"github.com/gompirun/gompi/internal/control"
	"github.com/gompirun/gompi/internal/wire"
)

const (
	batchSize = 2048
	// flushEvery bounds what a rank that is killed takes with it.
	flushEvery = 200 * time.Millisecond
)

// Recorder buffers events and hands them on in batches.
type Recorder struct {
	sendMu sync.Mutex // keeps batches in order, and makes Flush wait for one in flight
	send   func(control.TraceBatch)

	mu     sync.Mutex
	events []control.TraceEvent
	timer  *time.Timer
}

// NewRecorder returns a Recorder that hands its batches to send.
func NewRecorder(send func(control.TraceBatch)) *Recorder {
	r := &Recorder{send: send}
	r.timer = time.AfterFunc(flushEvery, r.Flush)
	return r
}

// Begin returns the time to pass to Call or Span.
func (r *Recorder) Begin() int64 {
	if r == nil {
		return 0
	}
	return now()
}

//go:noinline
func now() int64 { return time.Now().UnixNano() }

// Call records an MPI call that ends now.
func (r *Recorder) Call(name string, begin int64) {
	if r != nil {
		r.span(control.TraceCall, name, "", begin)
	}
}

// Span records a span of the program's own that ends now.
func (r *Recorder) Span(name, detail string, begin int64) {
	if r != nil {
		r.span(control.TraceSpan, name, detail, begin)
	}
}

// span makes a program that outruns the launcher wait here, which bounds the buffer.
func (r *Recorder) span(kind control.TraceKind, name, detail string, begin int64) {
	if r.record(control.TraceEvent{Kind: kind, Name: name, Detail: detail, Start: begin, Duration: now() - begin}) >= batchSize {
		r.Flush()
	}
}

// Arrow records one end of the nth message between two ranks. It never blocks.
func (r *Recorder) Arrow(kind control.TraceKind, from, to wire.Addr, n uint64) {
	id := fnv.New64a()
	id.Write(binary.LittleEndian.AppendUint64(to.Append(from.Append(nil)), n))
	r.record(control.TraceEvent{Kind: kind, Start: now(), Arrow: id.Sum64()})
}

func (r *Recorder) record(event control.TraceEvent) (buffered int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.events) == 0 {
		r.timer.Reset(flushEvery)
	}
	r.events = append(r.events, event)
	return len(r.events)
}

// Flush hands on all that is buffered.
func (r *Recorder) Flush() {
	if r == nil {
		return
	}
	r.sendMu.Lock()
	defer r.sendMu.Unlock()
	r.mu.Lock()
	events := r.events
	r.events = nil
	r.timer.Stop()
	r.mu.Unlock()
	for len(events) > 0 {
		n := min(len(events), batchSize)
		r.send(control.TraceBatch{Events: events[:n]})
		events = events[n:]
	}
}
