package link

import (
	"encoding/binary"
	"fmt"
	"time"
)

const (
	// smallWrite is the most that takes the express lane, ahead of all bulk.
	smallWrite = 2 << 10
	// expressLoad bounds what the express lane has in flight.
	expressLoad = 64 << 10
	// rateBurst is how much unused allowance a capped link may save up.
	rateBurst = 20 * time.Millisecond
)

// sending is the part of a Link that chooses what goes next.
type sending struct {
	writers    map[uint32]*Writer
	lastStream uint32
	nextSeq    uint64
	nextPost   uint32

	// In order of priority.
	urgent queue[*chunk]
	again  queue[*chunk]
	posted queue[*chunk]
	turns  queue[*Writer] // streams with queued chunks

	unacked int            // chunks written or posted, and not yet acknowledged
	flushed chan struct{}  // closed when unacked reaches 0
	charged int            // cost of all that readers have yet to consume
	blocked queue[*Writer] // wait for charged to fall

	allowance float64 // bytes, under MaxRate
	allowedAt time.Time
	throttled bool // the last dispatch stopped at MaxRate
	starved   bool // the last dispatch stopped for want of a lane
	delivered int  // bytes acknowledged since the last tick
}

// Post sends a message of at most MaxMessage bytes ahead of all streams. It does not block.
func (l *Link) Post(message []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.cause != nil {
		return
	}
	small := len(message) <= smallWrite
	for k := kindData; k != kindLast; {
		n := min(len(message), maxPayload)
		if n == len(message) {
			k = kindLast
		}
		c := chunkOf(k, messageStream, message[:n])
		c.index, c.small = l.nextPost, small
		l.nextPost++
		l.unacked++
		if small && len(l.posted) == 0 {
			l.urgent.push(c)
		} else {
			l.posted.push(c)
		}
		message = message[n:]
	}
	l.dispatch()
}

func (l *Link) sendControl(c *chunk) {
	c.small = true
	l.urgent.push(c)
	l.dispatch()
}

// dispatch hands waiting chunks to lanes with room.
func (l *Link) dispatch() {
	l.starved, l.throttled = false, false
	if len(l.urgent)+len(l.again)+len(l.posted)+len(l.turns) == 0 || l.express == nil {
		return
	}
	now := time.Now()
	l.earnAllowance(now)
	l.dispatchUrgent(now)
	for l.cause == nil && len(l.again)+len(l.posted)+len(l.turns) > 0 {
		if l.throttled = l.allowance < 0; l.throttled {
			l.wakeClock()
			return
		}
		n := l.bulkLane()
		if l.starved = n == nil; l.starved {
			return
		}
		l.transmit(n, l.nextBulk(), now)
	}
}

func (l *Link) earnAllowance(now time.Time) {
	if rate := float64(l.config.MaxRate) / 8; rate > 0 {
		l.allowance = min(l.allowance+rate*now.Sub(l.allowedAt).Seconds(), rate*rateBurst.Seconds())
		l.allowedAt = now
	}
}

// dispatchUrgent never leaves a chunk waiting: one that the express lane cannot
// send at once takes the emptiest bulk lane, full or not.
func (l *Link) dispatchUrgent(now time.Time) {
	if len(l.urgent) == 0 {
		return
	}
	load := expressLoad
	if window := l.express.conn.Window(); window > 0 {
		load = min(load, window)
	}
	for len(l.urgent) > 0 {
		c, n := l.urgent.pop(), l.express
		if n.inFlight+c.size() > load && c.stream != messageStream && !c.isControl() {
			n = l.emptiestLane()
		}
		l.transmit(n, c, now)
	}
}

func (l *Link) emptiestLane() *lane {
	best := l.bulk[0]
	for _, n := range l.bulk[1:] {
		if n.queued < best.queued {
			best = n
		}
	}
	return best
}

// bulkLane takes the lanes with room in turn.
func (l *Link) bulkLane() *lane {
	for range l.bulk {
		l.turn = (l.turn + 1) % len(l.bulk)
		if n := l.bulk[l.turn]; n.hasRoom() {
			return n
		}
	}
	return nil
}

func (l *Link) nextBulk() *chunk {
	switch {
	case len(l.posted) > 0:
		return l.posted.pop()
	case len(l.again) > 0:
		return l.again.pop()
	}
	w := l.turns.pop()
	c := w.queue.pop()
	if len(w.queue) > 0 {
		l.turns.push(w)
	}
	if len(w.queue) == maxQueued/2 {
		ring(w.room)
	}
	return c
}

func (l *Link) transmit(n *lane, c *chunk, now time.Time) {
	if c.acked {
		return
	}
	if !c.waiting {
		c.seq = l.nextSeq
		l.nextSeq++
		c.append(c.frame[:0])
	}
	c.waiting = false
	if l.config.MaxRate > 0 {
		l.allowance -= float64(c.size())
	}
	l.carry(n, c, now)
}

func (l *Link) acknowledged(c *chunk) {
	if c.acked {
		return
	}
	c.acked = true
	if c.writers == 0 {
		c.free()
	}
	if c.kind == kindGoodbye {
		l.end(ErrClosed, 0)
	}
	if c.isControl() {
		return
	}
	l.delivered += c.length
	l.unacked--
	l.checkFlushed()
}

func (l *Link) checkFlushed() {
	if l.flushed != nil && l.unacked == 0 {
		close(l.flushed)
		l.flushed = nil
	}
}

func (l *Link) handleCredit(entries []byte) error {
	for ; len(entries) > 0; entries = entries[creditSize:] {
		id, cost := binary.LittleEndian.Uint32(entries), int(binary.LittleEndian.Uint32(entries[4:]))
		w := l.writers[id]
		if w == nil || cost > w.charged {
			return fmt.Errorf("it returned more credit than stream %d had taken", id)
		}
		w.charged -= cost
		l.charged -= cost
		if w.closed && w.charged == 0 {
			delete(l.writers, id)
		}
	}
	l.wakeBlocked()
	return nil
}

// wakeBlocked wakes only as many writers as can go on, and keeps the others in their order.
func (l *Link) wakeBlocked() {
	for free, left := l.config.Window-l.charged, len(l.blocked); left > 0 && free > 0; left-- {
		w := l.blocked.pop()
		if !w.hasCredit() {
			l.blocked.push(w)
			continue
		}
		w.blocked = false
		free -= frameSize
		ring(w.room)
	}
}
