package pace

import (
	"cmp"
	"slices"
	"time"
)

const (
	// recentProbes is how many probes judge the queue. The least of them counts, since a probe
	// can be late for reasons of its own: a lost packet, or a busy host.
	recentProbes = 4
	// baseMemory is how long, at least, a delay counts as the path's own, which changes with its route.
	baseMemory     = 10 * time.Second
	leastTarget    = 4 * time.Millisecond
	longestFilling = 250 * time.Millisecond
	mostJitter     = 10 * time.Millisecond
)

// Probe is a frame's trip on a lane without bulk.
type Probe struct {
	Sent time.Time
	// OneWay is its arrival by the receiver's clock less Sent by the sender's, so it has an unknown offset.
	OneWay    time.Duration
	RoundTrip time.Duration
	// Ahead counts all bytes that the lanes had put on the wire before it, less those known to be lost.
	Ahead int64
}

// A gauge tells the queue on the way out from probes.
type gauge struct {
	oneWay, roundTrip recentLeast
	recent            [recentProbes]reading // oldest first
	jitter            time.Duration
}

func (g *gauge) add(now time.Time, p Probe) {
	// The round trip includes the queue on the way back, and the one-way delay the clocks' drift. Each bounds the other.
	queue := min(p.OneWay-g.oneWay.add(now, p.OneWay), p.RoundTrip-g.roundTrip.add(now, p.RoundTrip))
	g.jitter += (min((queue-g.last().queue).Abs(), mostJitter) - g.jitter) / 32
	copy(g.recent[:], g.recent[1:])
	g.recent[recentProbes-1] = reading{p, queue}
}

// A reading is a probe, and the queue that it met.
type reading struct {
	Probe
	queue time.Duration
}

func byQueue(a, b reading) int { return cmp.Compare(a.queue, b.queue) }

func (g *gauge) last() reading { return g.recent[recentProbes-1] }

// best is the recent reading with the shortest queue.
func (g *gauge) best() reading { return slices.MinFunc(g.recent[:], byQueue) }

// passedSince is the rate at which the bytes between two probes came out of the
// bottleneck. If they were in its queue all the while, it can pass them no faster.
func (r reading) passedSince(earlier reading) float64 {
	return float64(r.Ahead-earlier.Ahead) / max(r.Sent.Sub(earlier.Sent)+r.queue-earlier.queue, time.Millisecond).Seconds()
}

// filling returns the bottleneck's rate if the last probes met a queue that grows, and otherwise 0.
func (g *gauge) filling() float64 {
	last := g.recent[1:]
	if last[0].queue < g.target()/2 || g.last().queue < 3*g.target() || !slices.IsSortedFunc(g.recent[:], byQueue) ||
		g.last().Sent.Sub(last[0].Sent) > longestFilling {
		return 0
	}
	return g.last().passedSince(last[0])
}

// forgetBase takes the present delay for the path's own.
func (g *gauge) forgetBase() {
	best := g.best()
	g.oneWay, g.roundTrip = recentLeast{best.Sent, best.OneWay, best.OneWay}, recentLeast{best.Sent, best.RoundTrip, best.RoundTrip}
}

// target is the longest queue that counts as short. On a noisy path or a busy host, a shorter one cannot be told from chance.
func (g *gauge) target() time.Duration { return max(leastTarget, g.roundTrip.least()/16, 3*g.jitter) }

// noisy reports whether delays vary so much, as on a busy host, that one round's queue may be chance.
func (g *gauge) noisy() bool { return g.jitter > leastTarget }

// recentLeast is the least of the values of this period and the last.
type recentLeast struct {
	began         time.Time
	current, last time.Duration
}

func (r *recentLeast) add(now time.Time, v time.Duration) time.Duration {
	switch {
	case r.began.IsZero():
		*r = recentLeast{now, v, v}
	case now.Sub(r.began) > baseMemory:
		*r = recentLeast{now, v, r.current}
	default:
		r.current = min(r.current, v)
	}
	return r.least()
}

func (r *recentLeast) least() time.Duration { return min(r.current, r.last) }
