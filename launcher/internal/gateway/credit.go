package gateway

import (
	"sync"

	frames "github.com/gompirun/gompi/internal/transport/gateway"
	"github.com/gompirun/gompi/internal/wire"
)

// A ledger counts what one rank has waiting at the gateway, and decides when to return credit.
// It does so rarely, so that a small message wakes nobody, but always before the rank can run out.
// Links call it under their locks, so it calls nothing.
type ledger struct {
	budget int
	bell   chan<- struct{}

	mu      sync.Mutex
	queued  int // bytes that wait for a link
	owed    int // bytes that have left, as the rank does not know yet
	owedBy  map[wire.Addr]int
	emptied bool   // some peer is owed credit, and has nothing queued that would bring more
	frames  []byte // for the rank, beside credit
}

func newLedger(budget int, bell chan<- struct{}) *ledger {
	l := &ledger{budget: budget, bell: bell, owedBy: map[wire.Addr]int{}}
	l.tell(frames.Header{Kind: frames.Budget, Count: budget})
	return l
}

func (l *ledger) tell(h frames.Header) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.frames = h.Append(l.frames)
	ring(l.bell)
}

func (l *ledger) arrived(p *pair, bytes int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	p.queued += bytes
	l.queued += bytes
	l.review()
}

func (l *ledger) left(p *pair, bytes int) {
	if bytes == 0 {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	p.queued -= bytes
	l.queued -= bytes
	l.owed += bytes
	l.owedBy[p.peer] += bytes
	l.emptied = l.emptied || p.queued == 0
	l.review()
}

// due relies on the rank's rule: it holds nothing back until nearly half of its budget is used.
func (l *ledger) due() bool {
	return l.owed >= l.budget/4 || l.emptied && l.queued+l.owed >= l.budget/4
}

func (l *ledger) review() {
	if l.due() {
		ring(l.bell)
	}
}

// collect appends the frames that are due to the rank.
func (l *ledger) collect(b []byte) []byte {
	l.mu.Lock()
	defer l.mu.Unlock()
	b, l.frames = append(b, l.frames...), nil
	if l.due() {
		for peer, count := range l.owedBy {
			b = frames.Header{Kind: frames.Credit, Count: count, Peer: peer}.Append(b)
		}
		clear(l.owedBy)
		l.owed, l.emptied = 0, false
	}
	return b
}
