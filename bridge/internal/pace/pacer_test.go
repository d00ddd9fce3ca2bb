package pace

import (
	"fmt"
	"testing"
	"time"
)

// onPaths runs a test at 50 ms, at several rates.
func onPaths(t *testing.T, test func(t *testing.T, p *path)) {
	for seed, mbit := range []float64{20, 50, 200, 1000} {
		t.Run(fmt.Sprint(mbit, " Mbit"), func(t *testing.T) {
			p := newPath(uint64(seed), mbit, 50)
			p.jitter = 0.3
			test(t, p)
		})
	}
}

func expectBusyAndShort(t *testing.T, what string, p *path, o outcome, share float64) {
	t.Helper()
	t.Logf("%s: %.2f", what, o)
	if base := float64(p.roundTrip); o.share < share || o.median > base*1.1+7 || o.p95 > base*1.3+15 {
		t.Errorf("%s: got %+.2f", what, o)
	}
}

func TestThePathStaysBusyAndItsQueueShort(t *testing.T) {
	onPaths(t, func(t *testing.T, p *path) {
		p.run(3 * time.Second)
		expectBusyAndShort(t, "alone", p, p.run(20*time.Second), 0.94)
		p.loss = 0.01
		expectBusyAndShort(t, "at 1% loss", p, p.run(20*time.Second), 0.92)
	})
}

func TestShortAndLongPaths(t *testing.T) {
	for _, roundTrip := range []int{4, 300} {
		p := newPath(1, 100, roundTrip)
		p.run(10 * time.Second)
		expectBusyAndShort(t, fmt.Sprint(roundTrip, " ms"), p, p.run(30*time.Second), 0.92)
	}
}

func TestJitterIsNoQueue(t *testing.T) {
	onPaths(t, func(t *testing.T, p *path) {
		p.jitter = 8
		p.run(3 * time.Second)
		expectBusyAndShort(t, "with jitter", p, p.run(20*time.Second), 0.88)
	})
}

func TestThePaceFollowsThePath(t *testing.T) {
	onPaths(t, func(t *testing.T, p *path) {
		p.run(5 * time.Second)
		for _, change := range []struct {
			factor float64
			within time.Duration
		}{{0.5, 3 * time.Second}, {2, 3 * time.Second}, {2, 3 * time.Second}, {0.2, 8 * time.Second}} {
			p.rate *= change.factor
			p.run(change.within)
			expectBusyAndShort(t, fmt.Sprint("times ", change.factor), p, p.run(4*time.Second), 0.88)
		}
	})
}

func TestALongerRouteIsNoQueueForLong(t *testing.T) {
	p := newPath(1, 100, 50)
	p.run(5 * time.Second)
	p.roundTrip = 80
	p.run(5 * time.Second)
	expectBusyAndShort(t, "after the change", p, p.run(10*time.Second), 0.92)
}

func TestNeitherStarvesBesideCubic(t *testing.T) {
	for _, first := range []string{"link", "rival"} {
		t.Run(first+" first", func(t *testing.T) {
			onPaths(t, func(t *testing.T, p *path) {
				if first == "link" {
					p.run(5 * time.Second)
					p.rival = &cubic{since: p.now}
				} else {
					p.rival = &cubic{peak: 2 * p.rate * float64(p.roundTrip) / packet}
					p.queue[1] = p.rate * float64(p.roundTrip) / 2
				}
				// On a fast path, a start beside a full queue has further to climb.
				for _, seconds := range []time.Duration{8 + time.Duration(p.rate/1e4), 20, 20} {
					o := p.run(seconds * time.Second)
					if t.Logf("%.2f", o); min(o.share, o.rivalShare) < 0.25 {
						t.Errorf("got %+.2f", o)
					}
				}
				p.rival = nil
				p.run(4 * time.Second)
				expectBusyAndShort(t, "alone again", p, p.run(20*time.Second), 0.9)
			})
		})
	}
}
