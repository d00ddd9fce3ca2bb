package engine

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// maxListed is how many requests a report spells out.
const maxListed = 8

func (e *Engine) reportStall(g *goal, blocked time.Duration) {
	var requests []*request
	g.each(func(r *request) { requests = append(requests, r) })
	calls := e.describeRequests(requests)
	if len(calls) == 0 {
		return
	}
	report := fmt.Sprintf("gompi: %s has been blocked for %v: %s. Check that the other side makes the matching call; GOMPI_STALL sets when this is reported.\n",
		e.describe(e.config.Self), blocked.Round(100*time.Millisecond), strings.Join(calls, "; "))
	e.mu.Unlock()
	defer e.mu.Lock()
	fmt.Fprint(e.config.Log, report)
}

// Waiting describes each unfinished transfer, those that a goroutine is blocked on first.
func (e *Engine) Waiting() []string {
	e.mu.Lock()
	defer e.mu.Unlock()
	requests := e.pending()
	if step := e.departure.step; step != nil {
		requests = append(requests, step)
	}
	slices.SortStableFunc(requests, func(a, b *request) int { return len(b.waiters) - len(a.waiters) })
	return e.describeRequests(requests)
}

// describeRequests leaves out work done elsewhere, which reports its own transfers.
func (e *Engine) describeRequests(requests []*request) []string {
	requests = slices.DeleteFunc(requests, func(r *request) bool {
		return r.idle || r.phase == external && r != e.departure.step
	})
	var calls []string
	for _, r := range requests[:min(len(requests), maxListed)] {
		call := r.call
		if r.context != nil && r.context.name != "" {
			call += " on " + r.context.name
		}
		calls = append(calls, call+" waits "+e.awaited(r))
	}
	if rest := len(requests) - len(calls); rest > 0 {
		calls = append(calls, fmt.Sprintf("and %d more", rest))
	}
	if h := e.unstarted; len(calls) > 0 && h.r != nil && !h.stale() {
		calls = append(calls, fmt.Sprintf("an earlier request could not start (%v)", h.r.err))
	}
	return calls
}

func (e *Engine) awaited(r *request) string {
	p := r.peer
	switch {
	case r.phase == external:
		return fmt.Sprintf("for %v to take this rank's last messages", e.holdingUp())
	case r.phase == receiving:
		return fmt.Sprintf("for the rest of a message from %v (%d of %d bytes have come)", p, r.moved, r.limit)
	case r.phase == posted || r.phase == probing:
		from := "any rank"
		if p != nil {
			from = p.name
		}
		return fmt.Sprintf("for a message%s from %s%s", tagPhrase(r), from, nearMiss(r))
	case p.out.stream == nil:
		return fmt.Sprintf("for a connection to %v", p)
	case r.phase == queued && !p.out.canBeginSend():
		return fmt.Sprintf("for %v to receive some of the %d messages before it", p, len(p.out.unanswered))
	case r.phase == queued || r.matched:
		return fmt.Sprintf("for the path to %v to take %d bytes%s", p, len(r.data), tagPhrase(r))
	case !r.sync && len(r.data) <= p.traits.EagerLimit && p.traits.Window > 0:
		return fmt.Sprintf("for %v to receive %d bytes%s, since it holds all the unreceived messages that it has credit for", p, len(r.data), tagPhrase(r))
	}
	return fmt.Sprintf("for %v to receive %d bytes%s", p, len(r.data), tagPhrase(r))
}

func tagPhrase(r *request) string {
	if tag := r.entry.Key.Tag; r.channel == PointToPoint && tag != Any {
		return fmt.Sprintf(" with tag %d", tag)
	}
	return ""
}

// nearMiss points at a message that has arrived but does not match, the usual sign of a wrong tag or rank.
func nearMiss(r *request) string {
	entry := r.context.channels[r.channel].arrived.First()
	if entry == nil || r.channel != PointToPoint {
		return ""
	}
	return fmt.Sprintf(" (one with tag %d from %v has arrived, unreceived)", entry.Value.Tag, entry.Value.from)
}
