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

func (p Pace) yield() {
	if p == Goroutine {
		runtime.Gosched()
	} else {
		yieldCore()
	}
}

const (
	// A waiter polls without pause for spinFor, and then yields between polls until it parks.
	spinFor         = 8 * time.Microsecond
	parkAfter       = 10 * time.Millisecond
	parkAfterShared = time.Millisecond
	parkAfterFar    = 50 * time.Microsecond
	// parkAnyway ends a spin that others' traffic keeps alive, since only a parked waiter reports a stall.
	parkAnyway = 200 * time.Millisecond
	// goroutinePolls is how often a goroutine rank polls before it parks, which is cheap for it.
	goroutinePolls = 2
	// lookAgain is how often a parked waiter looks for a stall or a mismatched collective.
	lookAgain = 500 * time.Millisecond
)

// stretch lengthens a pause between looks where thousands of ranks share a process. Their turns
// on a core are that much rarer, and looks at a fixed rate would cost the square of their number.
func (e *Engine) stretch(pause time.Duration) time.Duration {
	if e.config.Pace != Goroutine {
		return pause
	}
	const ranksAtFullRate = 1024
	ranks := 0
	for i := range e.config.Facets {
		ranks += len(e.config.Facets[i].Hosts)
	}
	return pause * time.Duration(max(1, ranks/ranksAtFullRate))
}

var epoch = time.Now()

// goal is what a waiter wants: one request to finish or reach some bytes, or any of many to finish.
type goal struct {
	one   *request
	bytes int
	many  []Request

	timed bool // the wait has lasted long enough for the profile
	begin int64
	far   bool
}

func (g *goal) met() bool {
	if r := g.one; r != nil {
		return r.phase == done || g.bytes > 0 && r.moved >= g.bytes
	}
	for _, h := range g.many {
		if h.r.phase == done {
			return true
		}
	}
	return false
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

func (g *goal) countWatchers(change int32) {
	g.each(func(r *request) { r.watchers += change })
}

type waiter struct {
	woken chan struct{}
	timer *time.Timer
	since time.Time
}

// await returns, with the lock held again, when g is met or with the cause of ctx's end.
func (e *Engine) await(ctx context.Context, g *goal) error {
	g.countWatchers(1)
	met := g.met()
	if met {
		e.polling.flushBacklog() // the end of a burst
		e.runTasks()
	} else if first := g.first(); first.idle || first.phase == external && first.task == nil {
		met = e.park(ctx, g) // a service loop, or work that has a goroutine of its own
	} else {
		met = e.spin(ctx, g) || e.park(ctx, g)
	}
	if g.countWatchers(-1); g.timed {
		e.endTiming(g)
	}
	if !met {
		return context.Cause(ctx)
	}
	return nil
}

// spin drives progress until g is met, which it reports, or until waiting looks long.
func (e *Engine) spin(ctx context.Context, g *goal) bool {
	pace := e.config.Pace
	pollsPerLook := 1
	if pace == OwnCore && !e.polling.hasSockets {
		pollsPerLook = 128 // reading the clock costs more than polling a ring
	}
	e.activity.spinners++
	var idleSince, since time.Duration
	for looks := 1; ; looks++ {
		for range pollsPerLook {
			if !e.progress() && e.tasks.head == nil {
				continue
			}
			if idleSince = 0; e.tasks.head != nil {
				e.runTasks()
			}
			if g.met() {
				e.activity.spinners--
				return true
			}
		}
		e.beginTiming(g)
		crowded, patience := e.activity.spinners > 1, e.patience(g)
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
		if crowded && !CallersOwnThreads {
			runtime.Gosched()
		}
		e.mu.Lock()
		if met := g.met(); met || tired || ctx != nil && ctx.Err() != nil {
			e.activity.spinners--
			return met
		}
	}
}

func (e *Engine) patience(g *goal) time.Duration {
	switch p := g.first().peer; {
	case p != nil && p.traits.Far:
		return parkAfterFar
	case e.config.Pace != OwnCore || e.activity.spinners > 1 || p == nil && e.polling.hasSockets:
		return parkAfterShared
	}
	return parkAfter
}

// park leaves progress to the background goroutine, and reports whether g was met before ctx ended.
func (e *Engine) park(ctx context.Context, g *goal) bool {
	var ended <-chan struct{}
	if ctx != nil {
		ended = ctx.Done()
	}
	e.beginTiming(g)
	w := e.pools.newWaiter()
	w.since = time.Now()
	g.each(func(r *request) { r.waiters = append(r.waiters, w) })
	e.addSleeper()
	var clock stallClock
	nap := e.stretch(lookAgain)
	if e.config.StallAfter > 0 {
		nap = min(nap, e.config.StallAfter)
	}
	for !g.met() && (ctx == nil || ctx.Err() == nil) {
		e.mu.Unlock()
		w.timer.Reset(nap)
		looking := false
		select {
		case <-w.woken:
		case <-ended:
		case <-w.timer.C:
			looking = true
		}
		if e.mu.Lock(); looking && !g.met() {
			e.inspect(g, &clock, nap)
		}
	}
	e.activity.sleepers--
	w.timer.Stop()
	g.each(func(r *request) {
		i := slices.Index(r.waiters, w)
		r.waiters = slices.Delete(r.waiters, i, i+1)
	})
	e.pools.waiters = append(e.pools.waiters, w)
	return g.met()
}

// addSleeper tells the background goroutine that somebody depends on it alone.
func (e *Engine) addSleeper() {
	e.activity.sleepers++
	if e.background.state != asleep || e.hasWork() || len(e.polling.readers) > 0 {
		e.Wake()
	}
}

func (e *Engine) beginTiming(g *goal) {
	if g.timed || e.config.Trace == nil || g.first().idle {
		return
	}
	g.timed, g.begin = true, e.config.Trace.BeginWait()
	if g.first().task != nil && e.polling.hasSockets {
		g.far = slices.ContainsFunc(e.awaited(g), (*request).isWide)
	}
}

func (e *Engine) endTiming(g *goal) {
	g.each(func(r *request) { g.far = g.far || r.phase == done && r.isWide() })
	e.config.Trace.EndWait(g.begin, g.far)
}

func (r *request) isWide() bool { return r.peer != nil && r.peer.out.wide }
