package pace

import (
	"math"
	"math/rand/v2"
	"slices"
	"time"
)

// This file simulates a path, a millisecond at a step, with bytes as a fluid.

const (
	step       = time.Millisecond
	tick       = 5 // steps between the link's dispatches
	chunk      = 16 << 10
	packet     = 1200
	lanes      = 4
	laneBuffer = lanes * 144 << 10 // what the lanes take before they refuse more
)

// A path has a drop-tail bottleneck with a buffer of one round trip. The link's
// lanes take what they are given and pass it on as BBR would, up to a window of two
// round trips. A lane that loses a packet reports what follows it a round trip late.
type path struct {
	rate      float64 // of the bottleneck, in bytes a step
	roundTrip int     // steps
	loss      float64
	jitter    float64 // mean extra delay of a probe, in steps
	rival     *cubic

	random       *rand.Rand
	now          int
	pacer        Pacer
	allowance    float64
	backlog      float64 // in the lanes
	onWire, lost float64 // in all
	laneRate     float64
	queue        [2]float64 // at the bottleneck: the link's bytes and the rival's
	heldUntil    [lanes + 1]int
	lastProbe    int
	events       map[int][]func()

	passed [2]float64
	trips  []float64
}

func newPath(seed uint64, mbit float64, roundTrip int) *path {
	return &path{rate: bytesAStep(mbit), roundTrip: roundTrip, random: rand.New(rand.NewPCG(seed, 0)), laneRate: 1e3, events: map[int][]func(){}}
}

func bytesAStep(mbit float64) float64 { return mbit * 1e6 / 8 * step.Seconds() }

func (p *path) clock() time.Time { return time.Unix(1e9, 0).Add(time.Duration(p.now) * step) }

func (p *path) at(when int, event func()) { p.events[when] = append(p.events[when], event) }

func (p *path) delay() float64 { return (p.queue[0] + p.queue[1]) / p.rate }

// An outcome describes a stretch of time. Shares are of the bottleneck's rate, and round trips in milliseconds.
type outcome struct{ share, rivalShare, median, p95 float64 }

func (p *path) run(d time.Duration) outcome {
	p.passed, p.trips = [2]float64{}, nil
	steps := int(d / step)
	for range steps {
		p.now++
		for _, event := range p.events[p.now] {
			event()
		}
		delete(p.events, p.now)
		if p.now%tick == 0 {
			p.dispatch()
			p.probe()
		}
		p.carry()
		p.trips = append(p.trips, float64(p.roundTrip)+p.delay())
	}
	slices.Sort(p.trips)
	all := p.rate * float64(steps)
	return outcome{p.passed[0] / all, p.passed[1] / all, p.trips[steps/2], p.trips[steps*95/100]}
}

func (p *path) dispatch() {
	earned := p.pacer.Rate() * (tick * step).Seconds()
	p.allowance = min(p.allowance+earned, 3*earned)
	limit := Lanes
	for p.backlog < max(laneBuffer, 2*tick*p.rate) {
		if earned > 0 && p.allowance < 0 {
			limit = Pace
			break
		}
		p.backlog += chunk
		if earned > 0 {
			p.allowance -= chunk
		}
	}
	p.pacer.Limited(p.clock(), limit)
}

func (p *path) probe() {
	if time.Duration(p.now-p.lastProbe)*step < p.pacer.ProbeInterval() {
		return
	}
	p.lastProbe = p.now
	p.pacer.Lost(int64(p.lost), int64(p.onWire))
	extra := p.delay() + p.jitter*p.random.ExpFloat64()
	back := p.now + p.roundTrip + int(extra)
	if p.random.Float64() < p.loss {
		p.heldUntil[lanes] = back + p.roundTrip + 3*tick
	}
	if back < p.heldUntil[lanes] {
		extra, back = extra+float64(p.heldUntil[lanes]-back), p.heldUntil[lanes]
	}
	queued, base := time.Duration(extra*float64(step)), time.Duration(p.roundTrip)*step
	const clockOffset = -3 * time.Second
	probe := Probe{Sent: p.clock(), OneWay: base/2 + queued + clockOffset, RoundTrip: base + queued, Ahead: int64(p.onWire - p.lost)}
	p.at(back, func() { p.pacer.Probed(p.clock(), probe) })
}

func (p *path) carry() {
	trip := float64(p.roundTrip) + p.delay()
	offered := [2]float64{min(p.backlog, 1.25*p.laneRate, 2*p.laneRate*float64(p.roundTrip)/trip)}
	if p.rival != nil {
		offered[1] = p.rival.window(p.now) / trip
	}
	room := p.rate*float64(p.roundTrip+1) - p.queue[0] - p.queue[1]
	admitted := min(max(room, 0)/(offered[0]+offered[1]+1), 1)
	if admitted < 1 && p.rival != nil {
		p.rival.lose(p.now, int(trip))
	}
	p.onWire += offered[0]
	p.at(p.now+int(trip), func() { p.lost += offered[0] * (1 - admitted*(1-p.loss)) })
	p.backlog -= offered[0] * admitted * (1 - p.loss)
	p.queue[0] += offered[0] * admitted * (1 - p.loss)
	p.queue[1] += offered[1] * admitted

	part := min(p.rate/(p.queue[0]+p.queue[1]+1), 1)
	out := p.queue[0] * part
	for i := range p.queue {
		p.passed[i] += p.queue[i] * part
		p.queue[i] -= p.queue[i] * part
	}
	// The lanes' estimate rises within a round trip, and falls only when they are the limit.
	if out > p.laneRate {
		p.laneRate += (out - p.laneRate) * 3 / trip
	} else if p.backlog > laneBuffer/2 {
		p.laneRate += (out - p.laneRate) / (10 * trip)
	}
	for lane := range lanes {
		back := p.now + p.roundTrip
		if p.random.Float64() < p.loss*out/lanes/packet {
			p.heldUntil[lane] = back + int(trip)
		}
		p.at(max(back, p.heldUntil[lane]), func() { p.pacer.Delivered(int(out / lanes)) })
	}
}

// cubic is a TCP flow's window, in bytes, as RFC 9438 grows it.
type cubic struct {
	peak           float64 // packets; 0 in slow start
	since, ignores int
}

func (c *cubic) window(now int) float64 {
	t := (time.Duration(now-c.since) * step).Seconds()
	if c.peak == 0 {
		return packet * 10 * math.Pow(2, t/0.06)
	}
	return packet * (c.peak + 0.4*math.Pow(t-math.Cbrt(c.peak*0.3/0.4), 3))
}

func (c *cubic) lose(now, trip int) {
	if now > c.ignores {
		c.peak, c.since, c.ignores = c.window(now)/packet, now, now+trip
	}
}
