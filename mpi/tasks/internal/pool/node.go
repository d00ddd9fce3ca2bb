package pool

import (
	"context"
	"runtime"
	"sync"
	"time"

	"github.com/gompirun/gompi/mpi"
)

// tickEvery is how often a busy rank settles unasked, which reports a long task and sends what it holds up.
const tickEvery = 20 * time.Millisecond

// node is one rank's share of a pool.
type node struct {
	world     *mpi.World
	home      *mpi.Comm // the required facets, or this optional one
	alone     *mpi.Comm
	near, far *channel
	self      member
	find      func(name string) *Function

	ctx     context.Context // ends with the pool
	end     context.CancelCauseFunc
	kicked  chan struct{}
	timer   *time.Timer // when to settle unasked
	serving sync.WaitGroup
	working sync.WaitGroup
	moving  sync.WaitGroup // what background has started

	mu        sync.Mutex
	root      *root      // nil elsewhere
	scheduler *scheduler // nil unless appointed
	worker    worker
	blobs     blobs
	guests    []*channel // to optional facets, at the root
	unsettled bool       // a role has had a message from another on this rank
	lastSeq   uint64
	resolved  []*Future // whose watchers are being notified
}

// fail ends the pool on this rank, unless it has ended already.
func (n *node) fail(cause error) { n.end(cause) }

// background runs do without node.mu, unless the pool has ended. Its caller holds that lock.
func (n *node) background(do func()) {
	if n.ctx.Err() == nil {
		n.moving.Go(do)
	}
}

func (n *node) send(to address, m *message) {
	if to.isSelf() {
		n.handle(to, m)
		n.unsettled = true
	} else if err := to.via.send(to.rank, m); err != nil {
		n.fail(err)
	}
}

func (n *node) onMessage(from address, m *message) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.handle(from, m)
	n.settle()
}

func (n *node) handle(from address, m *message) {
	switch near := from.via.tag == nearTag; {
	case n.ctx.Err() != nil:
	case m.Stop != nil && m.Stop.Failure != nil:
		n.end(m.Stop.Failure)
	case m.Stop != nil:
		n.end(errFinished)
	case m.Question != nil:
		n.onQuestion(from, m.Question)
	case m.Answer != nil:
		n.blobs.onAnswer(m.Answer)
	case near && m.Down != nil:
		n.worker.onOrders(from, m.Term, m.Down)
	case near:
		n.scheduler.onReport(from.rank, m.Up)
	case m.Down != nil:
		if n.scheduler == nil {
			n.scheduler = newScheduler(n, m.Term, from, m.Down.Journal)
		}
		n.scheduler.onOrders(m.Down)
	default:
		n.root.onReport(m.Term, m.Up)
	}
}

// settle lets each role act on all that has happened.
func (n *node) settle() {
	for n.unsettled = true; n.unsettled && n.ctx.Err() == nil; {
		n.unsettled = false
		n.worker.step()
		if n.scheduler != nil {
			n.scheduler.step()
		}
		if n.root != nil {
			n.root.step()
		}
	}
}

// kick has another goroutine settle, so that a burst of changes shares its messages.
func (n *node) kick() {
	select {
	case n.kicked <- struct{}{}:
	default:
	}
}

// poll lets messages in between two tasks. On one core, nothing else would until Go preempts a task.
func (n *node) poll() {
	n.mu.Unlock()
	defer n.mu.Lock()
	_, _, _ = n.home.Iprobe(mpi.AnySource, nearTag) // it is called for the progress that it makes
	runtime.Gosched()
}

// tend settles when kicked, when a rank dies, and as time passes.
func (n *node) tend() {
	var deaths <-chan struct{}
	for {
		n.mu.Lock()
		if deaths == nil {
			deaths = n.world.Failures()
			n.blobs.noticeDeaths()
			if n.root != nil {
				n.root.noticeDeaths()
			}
			if n.scheduler != nil {
				n.scheduler.noticeDeaths()
			}
		}
		if n.worker.running > 0 {
			n.timer.Reset(tickEvery)
		} else {
			n.timer.Reset(rest)
		}
		n.settle()
		n.mu.Unlock()
		select {
		case <-n.kicked:
		case <-n.timer.C:
		case <-deaths:
			deaths = nil
		case <-n.ctx.Done():
			return
		}
	}
}
