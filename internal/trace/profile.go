package trace

import (
	"cmp"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gompirun/gompi/internal/control"
)

const (
	// sampleEvery is the aim for the time between timed calls, each of which costs about 0.1 µs.
	sampleEvery = int64(50 * time.Microsecond)
	maxStride   = 512
	// maxNames bounds the kinds of calls and of spans. Those beyond it are summed under otherName.
	maxNames  = 256
	otherName = "(others)"
)

// profile sums where a rank's time goes.
type profile struct {
	table     [2 * maxNames]atomic.Pointer[callCounter] // open addressing; read without the lock
	unclaimed atomic.Int64                              // time waited that no call has been charged with

	mu               sync.Mutex
	started, stopped int64
	calls            []*callCounter
	others           callCounter
	spans            map[string]*control.Total
	peers            []*Peer

	stride     int64 // about one call in this many is timed
	lastSample int64

	waiters      int
	waitsCounted int64 // up to this time, so that waits that overlap count once
	waited       int64
	waitedFar    int64
}

type callCounter struct {
	name        string
	calls, next int64 // after call number next, the rank's following call is timed
	time        int64 // guarded by the profile's lock
}

// count reports whether it is time for a sample. Goroutines that collide here lose
// a count, which costs less than an atomic instruction in every call.
//
//go:norace
func (c *callCounter) count() bool {
	c.calls++
	return c.calls >= c.next
}

// schedule chooses the next sample at random, so as not to fall in step with a loop.
//
//go:norace
func (p *profile) schedule(c *callCounter) {
	c.next = c.calls + 1 + rand.Int64N(2*max(p.stride, 1)-1)
}

func (p *profile) counter(name string) *callCounter {
	slot := uint(len(name))
	if slot > 0 {
		slot = slot*131 + uint(name[0])*31 + uint(name[slot/2])*7 + uint(name[slot-1])
	}
	for ; ; slot++ {
		entry := &p.table[slot%uint(len(p.table))]
		c := entry.Load()
		if c == nil {
			if c = p.insert(entry, name); c == &p.others {
				return c
			}
		}
		if c.name == name {
			return c
		}
	}
}

func (p *profile) insert(entry *atomic.Pointer[callCounter], name string) *callCounter {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.calls) == maxNames {
		return &p.others
	}
	if c := (&callCounter{name: name}); entry.CompareAndSwap(nil, c) {
		p.calls = append(p.calls, c)
	}
	return entry.Load()
}

func (p *profile) start(at int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.started, p.lastSample, p.stride, p.waited, p.waitedFar = at, at, 1, 0, 0
	p.unclaimed.Store(0)
}

func (p *profile) stop(at int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stopped = cmp.Or(p.stopped, at)
}

// busyClock stands still during waits, which are timed exactly and must not be sampled too.
func (p *profile) busyClock() int64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return now() - p.waited
}

func (p *profile) addExact(c *callCounter, took int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.unclaimed.Store(0)
	c.time += took
}

// addSample charges a call with the waits that have just ended and, if it
// was timed, with as many times its own length as the calls that it stands for.
func (p *profile) addSample(c *callCounter, begin int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	c.time += p.unclaimed.Swap(0)
	if begin == 0 {
		return
	}
	at := now()
	took, interval := max(at-p.waited-begin-clockCost(), 0), at-p.lastSample
	if took > sampleEvery { // calls this slow are not what made the stride long
		c.time += took
	} else {
		c.time += took * p.stride
	}
	p.lastSample = at
	p.stride = min(max(p.stride*sampleEvery/max(interval, 1), 1), 2*p.stride, maxStride)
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

func (p *profile) endWait(begin int64, far bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	at := now()
	took := at - max(p.waitsCounted, p.started)
	p.waiters--
	p.waitsCounted = at
	if p.stopped != 0 {
		return
	}
	p.waited += took
	if far {
		p.waitedFar += min(took, at-begin)
	}
	p.unclaimed.Add(took)
}

func (p *profile) addSpan(name string, took int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.spans == nil {
		p.spans = map[string]*control.Total{}
	}
	if name = clip(name); p.spans[name] == nil && len(p.spans) >= maxNames {
		name = otherName
	}
	if p.spans[name] == nil {
		p.spans[name] = &control.Total{Name: name}
	}
	p.spans[name].Count++
	p.spans[name].Time += time.Duration(took)
}

func (p *profile) addPeer(peer *Peer) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.peers = append(p.peers, peer)
}

func (p *profile) snapshot(at int64) *control.Profile {
	p.mu.Lock()
	defer p.mu.Unlock()
	out := &control.Profile{Elapsed: time.Duration(cmp.Or(p.stopped, at) - p.started), LinkWait: time.Duration(p.waitedFar)}
	inCalls := p.unclaimed.Load()
	if p.waiters > 0 && p.stopped == 0 {
		inCalls += at - p.waitsCounted
	}
	for _, c := range append([]*callCounter{&p.others}, p.calls...) {
		if c.calls > 0 {
			out.Calls = append(out.Calls, control.Total{Name: cmp.Or(c.name, otherName), Count: c.calls, Time: time.Duration(c.time)})
			inCalls += c.time
		}
	}
	out.InCalls = min(time.Duration(max(inCalls, p.waited)), out.Elapsed)
	for _, total := range p.spans {
		out.Spans = append(out.Spans, *total)
	}
	for _, peer := range p.peers {
		if peer.messages > 0 {
			out.Sent = append(out.Sent, control.Traffic{To: peer.addr, Messages: peer.messages, Bytes: peer.bytes})
		}
	}
	return out
}
