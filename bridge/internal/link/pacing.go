package link

import (
	"slices"
	"time"

	"github.com/gompirun/gompi/bridge/internal/pace"
)

// burst is how much unused allowance a paced link may save up. It covers a late tick of the clock.
const burst = 3 * busyTick

// A link that is this near and this fast, in bytes a second, is not paced. Its queue is shorter than
// a tick of the clock, and its probes would measure only how busy the two hosts are.
const nearRoundTrip, nearRate = time.Millisecond, 125e6

// pacing is the part of a Link that holds all its lanes to one rate: the lower of the pacer's and Config.MaxRate.
type pacing struct {
	pacer       pace.Pacer
	rate        float64 // bytes a second; 0 is no limit
	allowance   float64 // bytes
	allowedAt   time.Time
	probeLane   *lane // nil if the link cannot be paced
	probedRoute Route
	onWire      wireCount // of all bulk lanes that there have been
	lastBulk    time.Time
}

// chooseProbeLane paces a link only if its express lane carries no bulk and shares the bulk's
// way. That lane's delay is then the bottleneck's queue, and nothing else.
func (l *Link) chooseProbeLane() {
	n := l.express
	apart := func(m *lane) bool { return m == n || m.route == Tunnel || m.route.Relayed() != n.route.Relayed() }
	if l.config.Local || slices.ContainsFunc(l.bulk, apart) {
		l.probeLane = nil
		return
	}
	if l.probedRoute.Relayed() != n.route.Relayed() {
		l.pacer = pace.Pacer{} // another way, with another delay and rate
	}
	l.probeLane, l.probedRoute = n, n.route
}

func (l *Link) paced() bool {
	return l.probeLane != nil && (l.stats.RTT > nearRoundTrip || l.meter.sendRate < nearRate)
}

// probe keeps the pacer supplied with delays while there is bulk to pace.
func (l *Link) probe(now time.Time) {
	if l.starved || l.throttled {
		l.lastBulk = now
	}
	n := l.express
	if n != nil && n == l.probeLane && l.paced() && now.Sub(l.lastBulk) < idleTick && now.Sub(n.pinged) >= l.pacer.ProbeInterval()-busyTick/2 {
		l.ping(n, now)
	}
}

// A wireCount is what Conn.OnWire returns. It differs from what lanes were given by their buffers, which can hold more than the path does.
type wireCount struct{ sent, lost int64 }

func (l *Link) countOnWire() {
	for _, n := range l.bulk {
		sent, lost := n.conn.OnWire()
		l.onWire.sent += max(sent-n.onWire.sent, 0)
		l.onWire.lost += max(lost-n.onWire.lost, 0)
		n.onWire = wireCount{sent, lost}
	}
	l.pacer.Lost(l.onWire.lost, l.onWire.sent)
}

// probed takes the acknowledgement of a ping on the probe lane.
func (l *Link) probed(ping flight, arrived uint32, roundTrip time.Duration, now time.Time) {
	oneWay := time.Duration(int32(arrived-l.clock.stamp(ping.at))) * time.Microsecond
	l.pacer.Probed(now, pace.Probe{Sent: ping.at, OneWay: oneWay, RoundTrip: roundTrip, Ahead: ping.ahead})
}

func (l *Link) earnAllowance(now time.Time) {
	l.rate = float64(l.config.MaxRate) / 8
	if paced := l.pacer.Rate(); l.paced() && paced > 0 && (l.rate == 0 || paced < l.rate) {
		l.rate = paced
	}
	l.allowance = min(l.allowance+l.rate*now.Sub(l.allowedAt).Seconds(), l.rate*burst.Seconds())
	if l.rate == 0 {
		l.allowance = 0
	}
	l.allowedAt = now
}

func (l *Link) spend(bytes int) {
	if l.rate > 0 {
		l.allowance -= float64(bytes)
	}
}

// noteLimit tells the pacer what stopped the last dispatch.
func (l *Link) noteLimit(now time.Time) {
	limit := pace.NoData
	if l.starved {
		limit = pace.Lanes
	} else if l.throttled && l.rate == l.pacer.Rate() {
		limit = pace.Pace
	}
	l.pacer.Limited(now, limit)
}
