package pool

import "testing"

// A scheduler's own worker can report before its orders go out, so one message
// could carry both the next attempt and the cancellation of the last.
func TestCancellationDoesNotReachTheNextAttempt(t *testing.T) {
	l := newLender(nil, true)
	first, second := l.adopt(1, address{}, false), l.adopt(1, address{}, false)
	c := &call{Seq: 1, Spec: &spec{Terms: Terms{Need: Need{Ranks: 2}, Retries: 1}}}
	shares := []share{{first, []int{0}}, {second, []int{1}}}
	l.startGang(l.arrive(c), planGang(shares, 0), shares)

	l.hear(first, &report{Outcomes: []*outcome{{ID: c.id(), Verdict: failed}}})
	if len(second.orders().Cancel) != 1 {
		t.Fatal("the member that still runs is not cancelled")
	}
	l.hear(second, &report{Outcomes: []*outcome{{ID: c.id(), Verdict: followed}}})
	if l.queued() != 2 || len(second.orders().Cancel) > 0 {
		t.Errorf("%d ranks are queued, and the orders cancel %v", l.queued(), second.orders().Cancel)
	}
}
