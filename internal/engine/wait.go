package engine

import (
	"context"
	"runtime"
	"slices"
	"time"
)

// Pace says what a waiting rank shares its core with, and so how it may spin.
type Pace uint8

const (
	// OwnCore is for a host with a core for each rank.
	OwnCore Pace = iota
	// SharedCore is for a host with more ranks than cores.
	SharedCore
	// Goroutine is for ranks that share a process.
	Goroutine
)

// CallersOwnThreads says that calls come from C. Each then has a thread to itself, so
// yielding to other goroutines is needless, and costs two hand-offs. Set it before New.
var CallersOwnThreads bool

func yieldToGoroutines() {
	if !CallersOwnThreads {
		runtime.Gosched()
	}
}

func (p Pace) yield() {
	if p == Goroutine {
		runtime.Gosched()
	} else {
		yieldCore()
	}
}

const (
	// A waiter polls without pause for spinFor, then yields between polls, and parks after parkAfter.
	spinFor      = 8 * time.Microsecond
	parkAfter    = time.Millisecond
	parkAfterFar = 50 * time.Microsecond
	// parkAnyway ends a spin that others' traffic keeps alive, since only a parked waiter reports a stall.
	parkAnyway = 200 * time.Millisecond
	// goroutinePolls is how often a goroutine rank polls before it parks, which is cheap for it.
	goroutinePolls = 2
	// lookAgain is how often a parked waiter looks for a stall or a mismatched collective.
	lookAgain = 500 * time.Millisecond
)

var epoch = time.Now()

// goal is what a waiter wants: one request to finish or reach some bytes, or any of many to finish.
type goal struct {
	one   *request
	bytes int
	many  []Request
}

func (g *goal) met() bool {
	if r := g.one; r != nil {
		return r.phase == done || g.bytes > 0 && r.moved >= g.bytes
	}
	return slices.ContainsFunc(g.many, func(h Request) bool { return h.r.phase == done })
}

func (g *goal) each(visit func(*request)) {
	if g.one != nil {
		visit(g.one)
	}
	for _, h := range g.many {
		visit(h.r)
	}
}

func (g *goal) first() *request {
	if g.one != nil {
		return g.one
	}
	return g.many[0].r
}

type waiter struct {
	woken chan struct{}
	timer *time.Timer
}

// await returns, with the lock held again, when g is met or with the cause of ctx's end.
func (e *Engine) await(ctx context.Context, g *goal) error {
	e.callerPolls++
	if g.met() {
		if len(e.backlog) > 0 {
			e.flushBacklog() // the end of a burst
		}
		return nil
	}
	var ended <-chan struct{}
	if ctx != nil {
		ended = ctx.Done()
	}
	g.each(func(r *request) { r.watchers++ })
	// Work done elsewhere has a goroutine of its own to spin for it.
	first := g.first()
	met := !first.idle && first.phase != external && e.spin(ended, g) || e.park(ended, g)
	g.each(func(r *request) { r.watchers-- })
	if !met {
		return context.Cause(ctx)
	}
	return nil
}

// spin drives progress until g is met, which it reports, or until waiting looks long.
func (e *Engine) spin(ended <-chan struct{}, g *goal) bool {
	patience := parkAfter
	if p := g.first().peer; p != nil && p.traits.Far {
		patience = parkAfterFar
	}
	pace := e.config.Pace
	pollsPerLook := 1
	if pace == OwnCore && !e.hasSockets {
		pollsPerLook = 128 // reading the clock costs more than polling a ring
	}
	e.spinners++
	var idleSince, since time.Duration
	for looks := 1; ; looks++ {
		for range pollsPerLook {
			if e.progress() {
				idleSince = 0
				if g.met() {
					e.spinners--
					return true
				}
			}
		}
		crowded := e.spinners > 1
		e.mu.Unlock()
		now := time.Since(epoch)
		if idleSince == 0 {
			idleSince = now
		}
		if looks == 1 {
			since = now
		}
		idle := now - idleSince
		tired := idle > patience || now-since > parkAnyway || pace == Goroutine && looks >= goroutinePolls
		if pace != OwnCore || idle > spinFor {
			pace.yield()
		}
		// With a second processor, yielding would wake a thread and move this goroutine to it.
		if crowded || looks%16 == 0 && runtime.GOMAXPROCS(0) == 1 {
			yieldToGoroutines()
		}
		e.mu.Lock()
		if met := g.met(); met || tired || isClosed(ended) {
			e.spinners--
			return met
		}
	}
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// park leaves progress to the background goroutine, and reports whether g was met before ended closed.
func (e *Engine) park(ended <-chan struct{}, g *goal) bool {
	w := e.newWaiter()
	g.each(func(r *request) { r.waiters = append(r.waiters, w) })
	e.sleepers++
	if !e.armed || len(e.backlog) > 0 || e.fetches.head != nil {
		e.Wake()
	}
	since, reported := time.Now(), e.config.StallAfter <= 0
	for !g.met() && !isClosed(ended) {
		nap := lookAgain
		if !reported {
			nap = min(nap, e.config.StallAfter)
		}
		e.mu.Unlock()
		w.timer.Reset(nap)
		looking := false
		select {
		case <-w.woken:
		case <-ended:
		case <-w.timer.C:
			looking = true
		}
		e.mu.Lock()
		if looking {
			g.each(e.checkStamps)
			if blocked := time.Since(since); !reported && blocked >= e.config.StallAfter && !g.met() {
				reported = true
				e.reportStall(g, blocked)
			}
		}
	}
	e.sleepers--
	w.timer.Stop()
	g.each(func(r *request) {
		i := slices.Index(r.waiters, w)
		r.waiters = slices.Delete(r.waiters, i, i+1)
	})
	e.spareWaiters = append(e.spareWaiters, w)
	return g.met()
}

// checkStamps fails a collective's transfer if any rank's message shows it to be in another collective.
func (e *Engine) checkStamps(r *request) {
	if r.phase == done || r.channel != Collective {
		return
	}
	for entry := r.context.channels[Collective].arrived.First(); entry != nil; entry = entry.Next() {
		if m := entry.Value; m.Tag == r.entry.Key.Tag && m.Stamp != r.stamp {
			e.fail(r, stampError(r, &m.envelope))
			e.Wake()
			return
		}
	}
}
