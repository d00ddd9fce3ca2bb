package engine

import (
	"time"

	"github.com/gompirun/gompi/internal/transport"
	"github.com/gompirun/gompi/internal/wire"
)

// Over RDMA a large message is lent too, and the network does the copy. Neither end can
// stop that, so both requests are exposed meanwhile: one that fails keeps its buffer until the copy is over.

// reads is the receives that the network fills.
type reads struct {
	started map[*request]struct{}
	ended   []endedRead
}

type endedRead struct {
	request *request
	outcome transport.Outcome
}

func (out *outbox) register(r *request) bool {
	if r.loan, r.deregister = out.rdma.Register(r.data); r.deregister != nil {
		r.exposed, r.hasRare = true, true
	}
	return r.exposed
}

func (r *request) endRegistration() {
	if r.deregister != nil {
		r.deregister()
		r.deregister, r.exposed = nil, false
	}
}

// askBack reports whether a send must wait for its receiver's answer before it fails with err.
func (out *outbox) askBack(r *request, err error) bool {
	if !r.exposed || out.peer.broken || r.engine.departure.stage == closed {
		return false
	}
	if r.err == nil {
		r.err = err
		out.sendControl(&wire.Header{Kind: wire.Withdraw, ID: r.id}, nil)
	}
	return true
}

// outlastExposure waits for a failed request to finish. It neither parks nor runs tasks,
// because its caller may be a task's step on the background goroutine.
func (r *request) outlastExposure() {
	e, looked := r.engine, time.Now()
	var clock stallClock
	for r.watchers++; r.phase != done; {
		if !e.progress() {
			e.mu.Unlock()
			time.Sleep(shortestNap / 10)
			e.mu.Lock()
		}
		if r.phase != done && time.Since(looked) > lookAgain {
			e.inspect(&goal{one: r}, &clock, lookAgain)
			looked = time.Now()
		}
	}
	r.watchers--
}

func (s *reads) start(r *request) {
	if s.started == nil {
		s.started = map[*request]struct{}{}
	}
	s.started[r], r.exposed = struct{}{}, true
	r.peer.out.rdma.StartRead(r.loan, r.moved, r.nextPart(), func(outcome transport.Outcome) {
		s.ended = append(s.ended, endedRead{r, outcome})
	})
}

func (s *pollSet) finishReads() {
	for _, read := range s.reads.ended {
		r := read.request
		if delete(s.reads.started, r); !r.endExposure() {
			s.fetched(r, r.nextPart(), read.outcome)
		}
	}
	s.reads.ended = s.reads.ended[:0]
}

// forget is for when no more progress will be made.
func (s *reads) forget() {
	for r := range s.started {
		r.exposed = false
	}
}
