package trace

import (
	"cmp"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/gompirun/gompi/internal/control"
)

const (
	// sampleEvery is the aim for the time between timed calls, each of which costs about 0.3 µs.
	sampleEvery = int64(100 * time.Microsecond)
	// maxCredit lets a burst of calls all be timed, so that the figures of most programs are exact.
	maxCredit = 5000 * sampleEvery
	maxStride = 1024
	// maxNames bounds the kinds of calls and of spans. Those beyond it are summed under otherName.
	maxNames  = 256
	otherName = "(others)"
)

// profile sums where a rank's time goes.
type profile struct {
	mu               sync.Mutex
	started, stopped int64
	calls, spans     totals
	peers            []*Peer

	sampler sampler

	waiters      int
	waitsCounted int64 // up to this time, so that waits that overlap count once
	waited       int64
	waitedFar    int64
	claimedFar   int64 // the part of that which calls have been charged with
}

type totals map[string]*control.Total

func (t totals) of(name string) *control.Total {
	if name = clip(name); t[name] == nil && len(t) >= maxNames {
		name = otherName
	}
	if t[name] == nil {
		t[name] = &control.Total{Name: name}
	}
	return t[name]
}

func (t totals) list() (all []control.Total) {
	for _, total := range t {
		all = append(all, *total)
	}
	return all
}

// sampler chooses the calls to time.
type sampler struct {
	credit, last int64
	stride       int64 // about one call in this many is timed
	weight, gap  int64 // the calls that this sample stands for, and that the next will
}

// next returns how many calls to skip. That is random, so as not to fall in step with a loop.
func (s *sampler) next(at int64) int64 {
	s.credit, s.last = min(max(s.credit+at-s.last-sampleEvery, -maxStride*sampleEvery), maxCredit), at
	if s.credit > 0 {
		s.stride = max(s.stride/2, 1)
	} else {
		s.stride = min(s.stride*2, maxStride)
	}
	s.weight, s.gap = s.gap, 1+rand.Int64N(2*s.stride-1)
	return s.gap - 1
}

func (p *profile) start(at int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.started, p.calls, p.spans, p.waited, p.waitedFar, p.claimedFar = at, totals{}, totals{}, 0, 0, 0
	p.sampler = sampler{credit: maxCredit, last: at, stride: 1, gap: 1}
}

func (p *profile) stop(at int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stopped = cmp.Or(p.stopped, at)
}

// beginSample reads a clock that stands still during waits, which are timed exactly and must not be sampled too.
func (p *profile) beginSample() (begin, skip int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	skip = p.sampler.next(now())
	return now() - p.waited, skip
}

func (p *profile) addExact(name string, took int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.charge(name, 1, took)
}

// addSample takes a call that was timed, or has waited, or both. One that waits is always
// seen, so it stands for itself. One that was only timed stands for those that were skipped.
func (p *profile) addSample(name string, begin, waited int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	var took int64
	if begin != 0 {
		took = max(now()-p.waited-begin-clockCost(), 0)
	}
	count := p.sampler.weight
	if waited > 0 {
		count = 1
	}
	if took < sampleEvery { // slower calls are not what made the stride long
		took *= p.sampler.weight
	}
	p.charge(name, count, took+waited)
}

func (p *profile) charge(name string, count, took int64) {
	total := p.calls.of(name)
	total.Count += count
	total.Time += time.Duration(took)
	total.LinkWait += time.Duration(p.waitedFar - p.claimedFar)
	p.claimedFar = p.waitedFar
}

// clockCost is what timing adds to a call.
var clockCost = sync.OnceValue(func() int64 {
	least := sampleEvery
	for range 16 {
		first := now()
		least = min(least, now()-first)
	}
	return least
})

func (p *profile) beginWait() int64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	at := now()
	if p.waiters++; p.waiters == 1 {
		p.waitsCounted = at
	}
	return at
}

func (p *profile) endWait(begin int64, far bool) (took int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	at := now()
	took = at - max(p.waitsCounted, p.started)
	p.waiters--
	p.waitsCounted = at
	if p.stopped != 0 {
		return 0
	}
	p.waited += took
	if far {
		p.waitedFar += min(took, at-begin)
	}
	return took
}

func (p *profile) addSpan(name string, took int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	total := p.spans.of(name)
	total.Count++
	total.Time += time.Duration(took)
}

func (p *profile) addPeer(peer *Peer) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.peers = append(p.peers, peer)
}

// snapshot reads the peers' counts without their caller's lock, so it may be a message behind.
//
//go:norace
func (p *profile) snapshot(at int64) *control.Profile {
	p.mu.Lock()
	defer p.mu.Unlock()
	out := &control.Profile{
		Elapsed: time.Duration(cmp.Or(p.stopped, at) - p.started), LinkWait: time.Duration(p.waitedFar), Calls: p.calls.list(), Spans: p.spans.list(),
	}
	for _, call := range out.Calls {
		out.InCalls += call.Time
	}
	if out.InCalls = max(out.InCalls, time.Duration(p.waited)); p.waiters > 0 && p.stopped == 0 {
		out.InCalls += time.Duration(at - p.waitsCounted)
	}
	out.InCalls = min(out.InCalls, out.Elapsed)
	for _, peer := range p.peers {
		if peer.messages > 0 {
			out.Sent = append(out.Sent, control.Traffic{To: peer.addr, Messages: peer.messages, Bytes: peer.bytes})
		}
	}
	return out
}
