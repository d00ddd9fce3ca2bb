package engine

import (
	"runtime"
	"time"
)

const (
	// tick is how often the background goroutine looks in while the program's own calls make progress.
	tick = time.Millisecond
	// linger is how long it polls on in the middle of a transfer through a ring,
	// which moves only while both ends run.
	linger = time.Millisecond
)

// progress visits every stream once, and reports whether anything moved.
func (e *Engine) progress() (moved bool) {
	e.rounds++
	if e.hasSockets && e.rounds%4 == 0 {
		e.network.PollSockets()
	}
	for _, p := range e.readers {
		moved = e.read(p) || moved
	}
	if e.fetches.head != nil {
		e.fetch()
		moved = true
	}
	if len(e.backlog) > 0 {
		moved = e.flushBacklog() || moved
	}
	if len(e.lenders) > 0 {
		moved = e.helpBorrowers() || moved
	}
	return moved
}

// pollOnce is progress for a call that does not wait. A program that spins on
// such calls must not starve the goroutines that open its connections.
func (e *Engine) pollOnce() {
	e.callerPolls++
	if moved := e.progress(); !moved && (e.callerPolls%256 == 0 || e.config.Pace != OwnCore) {
		e.mu.Unlock()
		e.config.Pace.yield()
		yieldToGoroutines()
		e.mu.Lock()
	}
}

func (e *Engine) flushBacklog() (moved bool) {
	kept := 0
	for i := 0; i < len(e.backlog); i++ {
		p := e.backlog[i]
		moved = e.flush(p) || moved
		if failure := p.out.failure; failure != nil {
			e.readRest(p)
			e.suspect(p, failure)
		}
		if p.out.inBacklog = p.out.stream != nil && p.out.hasWork(); p.out.inBacklog {
			e.backlog[kept] = p
			kept++
		}
	}
	e.backlog = e.backlog[:kept]
	return moved
}

func (e *Engine) helpBorrowers() (moved bool) {
	kept := e.lenders[:0]
	for _, p := range e.lenders {
		if p.out.inLenders = p.out.loans > 0 && p.out.lender != nil; p.out.inLenders {
			moved = p.out.lender.Help() || moved
			kept = append(kept, p)
		}
	}
	e.lenders = kept
	return moved
}

// arm asks every stream for a wake-up, and reports whether it is safe to sleep.
func (e *Engine) arm() bool {
	for _, p := range e.readers {
		if !p.in.stream.ArmRead() {
			return false
		}
	}
	for _, p := range e.backlog {
		if p.out.stream != nil && !p.out.stream.ArmWrite() {
			return false
		}
	}
	return e.fetches.head == nil
}

// streamingThroughRing reports whether a neighbour is part of the way through a message that takes both ends.
func (e *Engine) streamingThroughRing() bool {
	for _, p := range e.backlog {
		if p.out.lender != nil {
			return true
		}
	}
	for _, p := range e.readers {
		if p.in.borrower != nil && (p.in.remaining > 0 || len(p.in.accepted) > 0) {
			return true
		}
	}
	return false
}

// lockBetweenCalls waits a tick, and then as many more as find the lock held.
// Queueing for it would put a spinning caller to sleep, and wake it on another core.
func (e *Engine) lockBetweenCalls(timer *time.Timer) {
	for {
		timer.Reset(tick)
		select {
		case <-timer.C:
			if e.mu.TryLock() {
				return
			}
		case <-e.wake:
			e.mu.Lock()
			return
		}
	}
}

// background moves messages when no caller does. Arming makes a neighbour pay a
// system call for its next message, so while callers are about it only ticks.
func (e *Engine) background() {
	timer := time.NewTimer(tick)
	defer timer.Stop()
	var seenPolls uint64
	var lastMoved time.Time
	e.mu.Lock()
	defer e.mu.Unlock()
	for e.leaving != closed {
		callersAbout := e.spinners > 0 || e.callerPolls != seenPolls && e.sleepers == 0
		seenPolls = e.callerPolls
		completions := e.completions
		moved := e.spinners == 0 && e.progress()
		if moved {
			lastMoved = time.Now()
		}
		switch {
		case callersAbout:
			e.mu.Unlock()
			e.lockBetweenCalls(timer)
			continue
		case moved && e.sleepers > 0 && e.completions != completions:
			e.mu.Unlock()
			runtime.Gosched() // to the waiter that it may have woken
		case moved:
			e.mu.Unlock()
		case e.streamingThroughRing() && time.Since(lastMoved) < linger || !e.arm():
			e.mu.Unlock()
			e.config.Pace.yield()
		default:
			e.armed = true
			e.mu.Unlock()
			timer.Stop()
			<-e.wake
		}
		e.mu.Lock()
		e.armed = false
	}
}
