package engine

import (
	"bytes"
	"testing"

	"github.com/gompirun/gompi/internal/match"
	"github.com/gompirun/gompi/internal/wire"
)

// startExpress returns rank 0 of a connected job, whose rings only its own calls read.
func startExpress(t *testing.T, n int) (*rank, []*rank) {
	ranks := startJob(t, "shm", n, Config{})
	r := ranks[0]
	for _, other := range ranks[1:] {
		other.send(0, 0, nil)
		r.expect(other.self, 0, nil)
		r.send(other.self, 0, nil)
		other.expect(0, 0, nil)
	}
	r.mu.Lock()
	r.spinners++ // the background goroutine leaves progress to a spinner
	r.mu.Unlock()
	return r, ranks
}

// persistently repeats an express call, which may decline now and then for no lasting reason.
func persistently(try func() bool) bool {
	for range 1 << 12 {
		if try() {
			return true
		}
		yieldCore()
	}
	return false
}

func (r *rank) tryRecv(source, tag int, data []byte) bool {
	_, _, _, ok := r.world.TryRecv(r.peerOf(source), match.Key{Source: int32(source), Tag: int32(tag)}, data)
	return ok
}

// Waits count as polls too, and must not keep the receives from ever taking their turn at the other streams.
func TestLuckyReceivesLeaveOtherStreamsATurn(t *testing.T) {
	for waits := range 4 {
		r, ranks := startExpress(t, 3)
		for range 4 {
			waiting := r.Irecv(&Recv{Context: r.world, Channel: Recovery, From: r.peerOf(2), Source: 2})
			s := ranks[2].to(0, 0, nil)
			s.Channel = Recovery
			ranks[2].wait(ranks[2].Isend(s))
			for range peeksPerRound {
				ranks[1].send(0, 0, nil)
				if !r.tryRecv(1, 0, nil) {
					r.expect(1, 0, nil)
				}
				for range waits {
					r.send(1, 0, nil)
				}
			}
			if !finished(waiting, false) {
				t.Fatalf("with %d waits to each receive, another rank's message stayed unread", waits)
			}
		}
	}
}

func TestExpressReceiveTakesOnlyItsOwnMessage(t *testing.T) {
	want := pattern(8, 1)
	for name, obstruct := range map[string]func(r, sender *rank){
		"":              func(_, _ *rank) {},
		"another tag":   func(_, sender *rank) { sender.send(0, 6, want) },
		"a longer one":  func(_, sender *rank) { sender.send(0, 5, pattern(9, 1)) },
		"an older post": func(r, _ *rank) { r.Irecv(r.from(Any, 5, make([]byte, 8))) },
		"a revocation":  func(r, _ *rank) { r.world.Revoke("why") },
		"an older match": func(r, sender *rank) {
			sender.send(0, 5, want)
			must(r.Probe(t.Context(), r.from(1, 5, nil), true, &Status{}))
		},
		"another channel": func(_, sender *rank) {
			s := sender.to(0, 5, want)
			s.Channel = Collective
			sender.wait(sender.Isend(s))
		},
		"a synchronous one": func(_, sender *rank) {
			s := sender.to(0, 5, want)
			s.Sync = true
			sender.Isend(s)
		},
	} {
		t.Run(name, func(t *testing.T) {
			r, ranks := startExpress(t, 2)
			obstruct(r, ranks[1])
			ranks[1].send(0, 5, want)
			got := make([]byte, len(want))
			if took := persistently(func() bool { return r.tryRecv(1, 5, got) }); took != (name == "") || took != bytes.Equal(got, want) {
				t.Errorf("took a message: %v, and holds %v", took, got)
			}
		})
	}
}

func TestExpressCallsDeclineAfterTrouble(t *testing.T) {
	for name, c := range map[string]struct {
		trouble     func(r *rank)
		send, irecv bool
	}{
		"none":              {func(*rank) {}, true, true},
		"revocation":        {func(r *rank) { r.world.Revoke("why") }, false, false},
		"the peer's death":  {func(r *rank) { r.FailRank(wire.Addr{Rank: 1}, "why") }, false, false},
		"another's death":   {func(r *rank) { r.FailRank(wire.Addr{Rank: 2}, "why") }, false, false},
		"its own departure": {func(r *rank) { r.mu.Lock(); r.stopped = ErrClosed; r.mu.Unlock() }, false, false},
		"the peer's goodbye": {func(r *rank) {
			r.mu.Lock()
			defer r.mu.Unlock()
			r.onGoodbye(r.peer(wire.Addr{Rank: 1}))
		}, true, false},
	} {
		t.Run(name, func(t *testing.T) {
			r, _ := startExpress(t, 3)
			c.trouble(r)
			p, to := r.peerOf(1), To(r.world.ID(), Collective)
			send := persistently(func() bool { return r.world.TrySend(p, to, match.Key{}, 0, nil) })
			isend := persistently(func() bool { _, ok := r.world.TryIsend(p, to, match.Key{}, 0, nil); return ok })
			irecv := persistently(func() bool { _, ok := r.world.TryIrecv(p, match.Key{Source: 1}, 0, nil, "Irecv"); return ok })
			if send != c.send || isend != c.send || irecv != c.irecv {
				t.Errorf("TrySend gave %v, TryIsend %v and TryIrecv %v", send, isend, irecv)
			}
		})
	}
}
