package link

import "time"

// longestGap is more than ever passes between two looks at the clock of a running link, which ticks several times a second.
const longestGap = time.Second

// A clock stands still while the process is suspended, so that no limit counts that time.
type clock struct {
	start, last time.Time
	skipped     time.Duration
}

func newClock() clock {
	now := time.Now()
	return clock{start: now, last: now}
}

func (c *clock) now() time.Time {
	real := time.Now()
	if gap := real.Sub(c.last); gap > longestGap {
		c.skipped += gap - idleTick
	}
	c.last = real
	return real.Add(-c.skipped)
}

// stamp gives a time as frames carry it.
func (c *clock) stamp(t time.Time) uint32 { return uint32(t.Sub(c.start).Microseconds()) }

// A meter turns counts of bytes into recent rates.
type meter struct {
	since                 time.Time
	sent, received        int64
	sendRate, receiveRate float64
}

func (m *meter) update(now time.Time, sent, received int64) {
	if span := now.Sub(m.since).Seconds(); span >= 0.5 {
		m.sendRate += (float64(sent-m.sent)/span - m.sendRate) * 0.75
		m.receiveRate += (float64(received-m.received)/span - m.receiveRate) * 0.75
		m.since, m.sent, m.received = now, sent, received
	}
}
