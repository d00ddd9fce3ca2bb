package link

import (
	"slices"
	"time"
)

// ladder lists the numbers of a route's lanes that are worth trying. QUIC's
// Reno backs off at every loss, so a lossy path needs many connections.
func ladder(route Route) []int {
	switch {
	case route.QUIC():
		return []int{0, 10, 28, 56}
	case route == Tunnel:
		return []int{0, 1}
	}
	return []int{0, TCPLanes}
}

const (
	// More lanes must gain this much, and more still where they cost money.
	directGain  = 1.15
	relayedGain = 1.25

	shortestRest = 3 * time.Second
	contentRest  = 20 * time.Second // the shortest, on a path that seems full
	longestRest  = 4 * time.Minute
	// fastEnough, in bytes a second, is where trials can wait: they would cost more CPU than they are likely to gain.
	fastEnough = 50e6
)

// A tuner climbs towards the best goodput. It judges only time in which data
// waits for a lane. A trial adds lanes beside those in use, so one that fails
// costs almost nothing; the opposite trial drops lanes that no longer earn their keep.
type tuner struct {
	present [Routes]bool
	settled [Routes]int // each route's place on its ladder
	levels  [Routes]int // the same, but for the move on trial

	move    int // the next to try: a step up for each route, then a step down for each
	before  float64
	rest    time.Duration // left before the next trial
	backoff time.Duration

	elapsed        time.Duration // of the current epoch
	bytes          int
	receivedBefore int64
	rates          []float64 // of the epochs since the last change
}

// reset starts again from the best route present.
func (t *tuner) reset(present [Routes]bool) {
	*t = tuner{present: present}
	for route, ok := range present {
		if ok {
			t.settled[route] = 1
			break
		}
	}
	t.levels = t.settled
}

func (l *Link) tune(now time.Time, elapsed time.Duration) {
	// Lanes without bulk have no queue of their own, so a longer round trip means
	// that their path is full. If the way through the relay is not, there is room there.
	full := l.feelsQueue(l.express, now)
	if i := slices.IndexFunc(l.lanes, func(n *lane) bool { return n.route.Relayed() && !slices.Contains(l.bulk, n) }); i >= 0 {
		full = l.feelsQueue(l.lanes[i], now) && full
	}
	l.elapsed += elapsed
	l.bytes += l.deliveredInTick
	l.rest -= elapsed
	epoch := max(8*l.stats.RTT, 250*time.Millisecond)
	if l.mature() {
		epoch *= 3
	}
	if l.elapsed < epoch {
		return
	}
	rate := float64(l.bytes) / l.elapsed.Seconds()
	duplex := l.stats.Received-l.receivedBefore > int64(l.bytes/2)
	l.elapsed, l.bytes, l.receivedBefore = 0, 0, l.stats.Received
	if duplex && full && rate < fastEnough && l.addReno() || l.observe(rate, full || rate > fastEnough) {
		l.plan()
		l.config.LanesChanged()
	}
}

// feelsQueue also keeps n's round trip fresh.
func (l *Link) feelsQueue(n *lane, now time.Time) bool {
	if len(n.flights) == 0 && now.Sub(n.pinged) > 50*time.Millisecond {
		l.ping(n, now)
	}
	return n.rtt > n.minRTT*5/4+2*busyTick
}

// addReno puts QUIC lanes beside a young link's TCP lanes, with no trial. It is
// for bulk both ways: BBR sizes its window for the shortest round trip, so the
// other direction's queue holds it back, while Reno takes up what is left.
func (t *tuner) addReno() bool {
	for tcp, quic := range map[Route]Route{DirectTCP: DirectQUIC, RelayedTCP: RelayedQUIC} {
		if t.prefers(tcp) && t.present[tcp] && t.present[quic] && t.settled[quic] == 0 && !t.mature() {
			t.settled[quic] = 1
			t.levels, t.rates = t.settled, t.rates[:0]
			return true
		}
	}
	return false
}

// mature says that the link has been busy for long enough to afford slow and costly trials.
func (t *tuner) mature() bool { return t.backoff >= contentRest }

// observe takes one epoch's goodput and reports whether levels or settled changed.
func (t *tuner) observe(rate float64, content bool) bool {
	const epochs = 3 // a change needs the first to take effect
	t.rates = append(t.rates[max(len(t.rates)-epochs+1, 0):], rate)
	if len(t.rates) < epochs {
		return false
	}
	if t.levels != t.settled {
		t.judge((t.rates[1]+t.rates[2])/2, content)
		return true
	}
	if rising := rate > directGain*max(t.rates[0], t.rates[1]); rising || t.rest > 0 {
		return false
	}
	if content && !t.mature() {
		t.backoff, t.rest = contentRest, contentRest
		return false
	}
	return t.startTrial((t.rates[1]+t.rates[2])/2, content)
}

func (t *tuner) judge(rate float64, content bool) {
	route, gain := Route(t.move)%Routes, directGain
	if route.Relayed() {
		gain = relayedGain
	}
	grew := t.levels[route] > t.settled[route]
	kept := grew && rate > t.before*gain || !grew && rate*gain > t.before
	if kept {
		t.settled = t.levels
	} else {
		t.levels = t.settled
		t.move++
	}
	last := t.rates[2] // new lanes begin with a burst, so only the last epoch is typical
	t.rates = t.rates[:0]
	if content && !t.mature() {
		t.move, t.backoff, t.rest = 0, contentRest, contentRest
	} else if kept {
		t.startTrial(last, content)
	}
}

// startTrial makes the next possible move, or rests after the last.
func (t *tuner) startTrial(rate float64, content bool) bool {
	for ; t.move < 2*int(Routes); t.move++ {
		route, step := Route(t.move)%Routes, 1
		if t.move >= int(Routes) {
			step = -1
		}
		next := t.settled
		next[route] += step
		if !t.present[route] || next[route] < 0 || next[route] >= len(ladder(route)) {
			continue
		}
		if step > 0 && content && route.Relayed() && (t.present[DirectTCP] || t.present[DirectQUIC]) {
			continue
		}
		// A young link only climbs, and the preferred route is never dropped.
		if step < 0 && (!t.mature() || next[route] == 0 && t.prefers(route)) {
			continue
		}
		t.levels, t.before, t.rates = next, rate, t.rates[:0]
		return true
	}
	t.move = 0
	t.backoff = min(max(3*t.backoff, shortestRest), longestRest)
	t.rest = t.backoff
	return false
}

func (t *tuner) prefers(route Route) bool {
	for better := range route {
		if t.present[better] {
			return false
		}
	}
	return true
}
