package pace

import (
	"slices"
	"time"
)

const (
	// recentProbes is how many probes judge the queue. The least of them counts, since a probe
	// can be late for reasons of its own: a lost packet, or a busy host.
	recentProbes = 4
	// baseMemory is how long, at least, a delay counts as the path's own, which changes with its route.
	baseMemory  = 10 * time.Second
	leastTarget = 3 * time.Millisecond
	mostJitter  = 10 * time.Millisecond
)

// Probe is a frame's trip on a lane without bulk.
type Probe struct {
	Sent time.Time
	// OneWay is its arrival by the receiver's clock less Sent by the sender's, so it has an unknown offset.
	OneWay    time.Duration
	RoundTrip time.Duration
}

// A gauge tells the queue on the way out from probes.
type gauge struct {
	oneWay, roundTrip recentLeast
	recent            [recentProbes]time.Duration
	count             int
	jitter            time.Duration
}

func (g *gauge) add(now time.Time, p Probe) {
	// The round trip includes the queue on the way back, and the one-way delay the clocks' drift. Each bounds the other.
	queue := min(p.OneWay-g.oneWay.add(now, p.OneWay), p.RoundTrip-g.roundTrip.add(now, p.RoundTrip))
	change := (queue - g.recent[(g.count+recentProbes-1)%recentProbes]).Abs()
	g.jitter += (min(change, mostJitter) - g.jitter) / 32
	g.recent[g.count%recentProbes] = queue
	g.count++
}

func (g *gauge) queue() time.Duration { return slices.Min(g.recent[:]) }

// target is the longest queue that counts as short.
func (g *gauge) target() time.Duration { return max(leastTarget, g.roundTrip.least()/16) + g.jitter }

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
