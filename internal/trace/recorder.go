package trace

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gompirun/gompi/internal/control"
	"github.com/gompirun/gompi/internal/wire"
)

const (
	batchSize = 2048
	// flushEvery bounds the events that a rank takes with it when it is killed.
	flushEvery = 200 * time.Millisecond
)

// Options says what to record.
type Options struct {
	Self            wire.Addr
	Events, Profile bool
}

// Recorder records what one rank does. A nil Recorder records nothing.
type Recorder struct {
	// skip counts down the calls before the next sample. Goroutines that collide on it only move
	// that sample, which costs less than an atomic instruction in every call.
	skip      int64
	unclaimed atomic.Int64 // time waited that no call has been charged with
	options   Options
	profile   profile

	sendMu sync.Mutex // keeps batches in order, and makes Flush wait for one in flight
	send   func(control.TraceBatch)

	mu     sync.Mutex
	events []control.TraceEvent
	timer  *time.Timer
}

// New returns a Recorder that hands its batches to send, or nil if there is nothing to record.
func New(options Options, send func(control.TraceBatch)) *Recorder {
	if !options.Events && !options.Profile {
		return nil
	}
	r := &Recorder{options: options, send: send}
	r.timer = time.AfterFunc(flushEvery, func() { r.flush(nil) })
	r.Start()
	return r
}

var epoch = time.Now()

// now returns Unix nanoseconds that never step back.
func now() int64 { return epoch.UnixNano() + int64(time.Since(epoch)) }

// HasTimeline reports whether every call must be seen. A profile does without those that are too short to time.
func (r *Recorder) HasTimeline() bool { return r != nil && r.options.Events }

// Start marks the end of Init, from which the profile counts.
func (r *Recorder) Start() {
	if r != nil {
		r.profile.start(now())
		r.unclaimed.Store(0)
	}
}

// Stop marks the start of Finalize, and flushes.
func (r *Recorder) Stop() {
	if r != nil {
		r.profile.stop(now())
		r.Flush()
	}
}

// Begin returns the value to pass to Call. Both must stay small enough to be inlined.
//
//go:norace
func (r *Recorder) Begin() int64 {
	if r != nil {
		if r.skip--; r.skip < 0 {
			return r.begin()
		}
	}
	return 0
}

//go:norace
func (r *Recorder) begin() int64 {
	if r.options.Events {
		return now()
	}
	begin, skip := r.profile.beginSample()
	r.skip = skip
	return begin
}

// Call records an MPI call that ends now.
func (r *Recorder) Call(name string, begin int64) {
	if r != nil && begin|r.unclaimed.Load() != 0 {
		r.call(name, begin)
	}
}

func (r *Recorder) call(name string, begin int64) {
	if !r.options.Events {
		r.profile.addSample(name, begin, r.unclaimed.Swap(0))
		return
	}
	took := now() - begin
	r.unclaimed.Store(0)
	r.profile.addExact(name, took)
	r.span(control.TraceEvent{Kind: control.TraceCall, Name: name, Start: begin, Duration: took})
}

// BeginWait returns the value to pass to EndWait, which must follow. It reads the
// clock, so it is for waits that have already taken microseconds.
func (r *Recorder) BeginWait() int64 {
	if r == nil {
		return 0
	}
	return r.profile.beginWait()
}

// EndWait records a wait that ends now. It was far if it was for a rank of another facet.
func (r *Recorder) EndWait(begin int64, far bool) {
	if r != nil {
		r.unclaimed.Add(r.profile.endWait(begin, far))
	}
}

// Span records a span of the program's own that ends now.
func (r *Recorder) Span(name, detail string, begin int64) {
	if r == nil {
		return
	}
	took := now() - begin
	r.profile.addSpan(name, took)
	if r.options.Events {
		r.span(control.TraceEvent{Kind: control.TraceSpan, Name: name, Detail: detail, Start: begin, Duration: took})
	}
}

// span makes a program that outruns the launcher wait here, which bounds the buffer.
func (r *Recorder) span(event control.TraceEvent) {
	if r.record(event) >= batchSize {
		r.flush(nil)
	}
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

// Flush hands on the buffered events, and the profile so far.
func (r *Recorder) Flush() {
	switch {
	case r == nil:
	case r.options.Profile:
		r.flush(r.profile.snapshot(now()))
	default:
		r.flush(nil)
	}
}

func (r *Recorder) flush(profile *control.Profile) {
	r.sendMu.Lock()
	defer r.sendMu.Unlock()
	r.mu.Lock()
	events := r.events
	r.events = nil
	r.timer.Stop()
	r.mu.Unlock()
	for batch := range slices.Chunk(events, batchSize) {
		r.send(control.TraceBatch{Events: batch})
	}
	if profile != nil {
		r.send(control.TraceBatch{Profile: profile})
	}
}
