package pace

import "time"

// Limit is what keeps a link from sending more.
type Limit uint8

// The limits.
const (
	NoData Limit = iota
	Pace
	Lanes
)

// A round is what happened between two decisions.
type round struct {
	began     time.Time
	delivered int
	probes    int // that were sent in the round
	limited   [Lanes + 1]time.Duration

	// Set at its end.
	span      time.Duration
	queue     time.Duration
	roundTrip time.Duration
	passed    float64 // bytes a second through the bottleneck
}

func (r *round) share(limit Limit) float64 { return r.limited[limit].Seconds() / r.span.Seconds() }

// busy reports whether the link mostly had more to send than it could.
func (r *round) busy() bool { return r.share(NoData) < 0.5 }

// history holds the last busy rounds, oldest first.
type history []round

const historyLength = 8

func (h *history) add(r round) { *h = append((*h)[max(len(*h)-historyLength+1, 0):], r) }

// deliveryRate is the mean of the last n rounds. One round alone misleads, since a repaired loss delivers a burst.
func (h history) deliveryRate(n int) float64 {
	var bytes int
	var span time.Duration
	for _, r := range h[max(len(h)-n, 0):] {
		bytes, span = bytes+r.delivered, span+r.span
	}
	return float64(bytes) / span.Seconds()
}

// passedRate is the same for what came out of the bottleneck.
func (h history) passedRate(n int) float64 {
	var bytes, seconds float64
	for _, r := range h[max(len(h)-n, 0):] {
		bytes, seconds = bytes+r.passed*r.span.Seconds(), seconds+r.span.Seconds()
	}
	return bytes / seconds
}
