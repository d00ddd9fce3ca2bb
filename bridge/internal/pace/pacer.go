package pace

import (
	"math"
	"time"
)

const (
	// leastRate, in bytes a second, keeps rounds informative.
	leastRate = 32 << 10
	// floorShare of the capacity is held against other flows.
	floorShare = 0.47
	// drainRounds is how long the rate may stay under that floor. A queue that outlasts it is another flow's.
	drainRounds = 8
	// After a queue has drained, the rate starts from resumeShare of the path's, and
	// grows by leastStep for slowRounds. Then the step itself grows, up to mostStep.
	resumeShare = 0.97
	slowRounds  = 8
	leastStep   = 0.01
	mostStep    = 0.25
	// A capacity that the link has not come near for capacityMemory is measured again. So is one that
	// another flow contests within its first contestedWithin, since that flow was probably there first.
	nearCapacity    = 0.7
	capacityMemory  = time.Minute
	contestedWithin = 40 // rounds
	// Lanes that are past their start, or have a flow to push aside, speed up slowly.
	againRounds = 20
)

// Pacer chooses one link's rate. The zero value is ready, and sets no limit until it has measured the path.
type Pacer struct {
	gauge   gauge
	round   round
	history history
	limit   Limit
	since   time.Time // of limit

	rate      float64       // 0 while the path is being measured
	available float64       // the rate at which the queue stood still, when there last was one
	lastQueue time.Duration // of the round before
	// Each counts rounds in a row: with a long queue, with none, and with lanes that could not keep up the pace.
	congested, calm, blocked int

	capacity    float64       // the most that the path has carried for this link
	unconfirmed time.Duration // busy time since it came near that
	age         int           // busy rounds since it was first measured
	measurement measurement
}

// A measurement lets the lanes run free until they deliver no faster.
type measurement struct {
	peak       float64
	flat       int     // rounds without much growth
	roundsLeft int     // at least
	expected   float64 // a capacity that it need only confirm, or 0
}

// Rate returns the bytes a second to send, or 0 for no limit.
func (p *Pacer) Rate() float64 { return p.rate }

// ProbeInterval is how often to send a probe while data is waiting.
func (p *Pacer) ProbeInterval() time.Duration {
	return max(10*time.Millisecond, p.gauge.roundTrip.least()/8)
}

// Sent counts bytes handed to lanes.
func (p *Pacer) Sent(bytes int) { p.round.sent += bytes }

// Delivered counts bytes that the other end has acknowledged.
func (p *Pacer) Delivered(bytes int) { p.round.delivered += bytes }

// Limited says what holds the link back from now on.
func (p *Pacer) Limited(now time.Time, limit Limit) {
	if !p.since.IsZero() {
		p.round.limited[p.limit] += now.Sub(p.since)
	}
	p.limit, p.since = limit, now
}

// Probed takes a probe's result, and decides if that ends a round.
func (p *Pacer) Probed(now time.Time, probe Probe) {
	p.gauge.add(now, probe)
	r := &p.round
	if r.began.IsZero() {
		p.round, p.since = round{began: now}, now
		return
	}
	if probe.Sent.Before(r.began) {
		return
	}
	if r.probes++; r.probes < recentProbes || probe.Sent.Sub(r.began) < (recentProbes-1)*p.ProbeInterval() {
		return
	}
	p.Limited(now, p.limit)
	r.span, r.queue = now.Sub(r.began), p.gauge.queue()
	p.decide(r)
	p.lastQueue, p.round = r.queue, round{began: now}
}

func (p *Pacer) decide(r *round) {
	long := r.queue > p.gauge.target()
	if r.busy() {
		p.history.add(*r)
	}
	switch {
	case p.rate == 0:
		if r.busy() {
			p.measure(long)
		}
		return
	case !long:
		p.grow(r)
	case r.busy(): // otherwise the queue is not of our making
		p.drain(r)
	}
	p.rate = max(p.rate, leastRate)
	if r.busy() {
		p.reviewCapacity(r)
	}
}

func (p *Pacer) measure(long bool) {
	m, delivered := &p.measurement, p.history.deliveryRate(1)
	if m.flat++; delivered > 1.25*m.peak {
		m.flat = 0
	}
	m.peak = max(m.peak, delivered)
	if recent := p.history.deliveryRate(3); m.expected > 0 && recent > nearCapacity*m.expected {
		p.rate, p.unconfirmed = floorShare*p.capacity, 0
		return
	}
	if m.roundsLeft--; m.roundsLeft > 0 || m.flat < 2 || m.flat < 3 && !long {
		return
	}
	p.available = max(p.history.deliveryRate(m.flat), leastRate)
	p.capacity, p.unconfirmed = p.available, 0
	// Slow down even if no queue shows: there may have been one in every probe so far.
	p.rate, p.congested, p.calm, p.blocked = p.available/2, 1, 0, 0
	if !long {
		p.calm = 2 * slowRounds // the lanes were the limit, and they may yet speed up
	}
}

func (p *Pacer) grow(r *round) {
	switch {
	case p.congested > 0:
		p.rate, p.congested = resumeShare*p.available, 0
	case r.share(Pace) < 0.05 || r.share(Lanes) > 0.5: // a higher pace would change nothing
	case r.queue > p.gauge.target()/2:
		p.rate *= 1 + leastStep
	default:
		p.calm++
		p.rate *= 1 + min(leastStep*math.Pow(1.5, float64(max(p.calm-slowRounds, 0))), mostStep)
	}
}

func (p *Pacer) drain(r *round) {
	if p.congested == 0 {
		p.available = p.rate
	}
	p.congested, p.calm = p.congested+1, 0
	// What was sent took longer to come out by as much as the queue grew.
	passed := float64(r.sent) / max(r.span+r.queue-p.lastQueue, r.span/2).Seconds()
	floor := floorShare * p.capacity
	p.available = max(min(p.available, max(passed, p.history.deliveryRate(3))), floor)
	p.rate = p.available * (1 - min(max(r.queue.Seconds()/(1.5*r.span.Seconds()), 0.05), 0.5))
	if p.congested > drainRounds {
		p.rate = max(p.rate, floor)
	}
}

func (p *Pacer) reviewCapacity(r *round) {
	delivered := p.history.deliveryRate(historyLength)
	if p.blocked++; p.congested == 0 || r.share(Lanes) < 0.5 {
		p.blocked = 0
	}
	switch p.age++; {
	case p.blocked >= historyLength:
		// The path no longer carries even the floor.
		p.capacity, p.blocked, p.congested = min(p.capacity, 1.5*delivered), 0, 1
	case p.congested > drainRounds && p.age < contestedWithin:
		p.rate, p.age, p.measurement = 0, contestedWithin, measurement{roundsLeft: againRounds}
	case delivered > nearCapacity*p.capacity:
		p.capacity, p.unconfirmed = max(p.capacity, delivered), 0
	default:
		if p.unconfirmed += r.span; p.unconfirmed > capacityMemory {
			p.rate, p.measurement = 0, measurement{roundsLeft: againRounds, expected: p.capacity}
		}
	}
}
