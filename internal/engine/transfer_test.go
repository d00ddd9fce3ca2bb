package engine

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/gompirun/gompi/internal/wire"
)

func randomSize(rng *rand.Rand) int {
	if rng.IntN(40) == 0 {
		return rng.IntN(5 << 20)
	}
	return rng.IntN(1 << rng.IntN(19))
}

// Every pair exchanges messages of every protocol, with receives posted early, late, out of order and too short.
func TestRandomTraffic(t *testing.T) {
	const messages = 120
	for name, limit := range map[string]*int{"default": nil, "no eager": new(0), "small eager": new(100)} {
		t.Run(name, func(t *testing.T) {
			onEachTransport(t, 3, Config{EagerLimit: limit}, func(t *testing.T, ranks []*rank) {
				sizeOf := func(from, to, tag int) int { return randomSize(rand.New(rand.NewPCG(uint64(from*8+to), uint64(tag)))) }
				together(ranks, func(r *rank) {
					rng := rand.New(rand.NewPCG(7, uint64(r.self)))
					var checks []func()
					order := rng.Perm(messages)
					for i := range messages * len(ranks) {
						peer, tag := i%len(ranks), i/len(ranks)
						s := r.to(peer, tag, pattern(sizeOf(r.self, peer, tag), tag))
						s.Sync = rng.IntN(5) == 0
						sent := r.Isend(s)

						tag = order[tag]
						size := sizeOf(peer, r.self, tag)
						room := []int{size, size + 3, rng.IntN(size + 1)}[rng.IntN(3)]
						got := make([]byte, room)
						received := r.Irecv(r.from(peer, tag, got))
						finished(received, true)
						checks = append(checks, func() {
							r.wait(sent)
							status, n := r.wait(received), min(size, room)
							if status.Sent != size || status.Bytes != n || status.Source != peer || !bytes.Equal(got[:n], pattern(n, tag)) {
								t.Errorf("rank %d: tag %d of %d bytes into %d gave %+v or wrong bytes", r.self, tag, size, room, status)
							}
						})
					}
					for _, check := range checks {
						check()
					}
					if err := r.Drain(); err != nil {
						t.Error(err)
					}
				})
			})
		})
	}
}

func TestMessagesDoNotOvertake(t *testing.T) {
	onEachTransport(t, 2, Config{}, func(_ *testing.T, ranks []*rank) {
		together(ranks, func(r *rank) {
			rng := rand.New(rand.NewPCG(3, 4))
			var sends []Request
			for i := range 400 {
				if data := pattern(randomSize(rng), i); r.self == 0 {
					sends = append(sends, r.Isend(r.to(1, 0, data)))
				} else {
					r.expect(Any, Any, data)
				}
			}
			for _, s := range sends {
				r.wait(s)
			}
		})
	})
}

func TestBlockingExchangesOutOfTurn(t *testing.T) {
	onEachTransport(t, 2, Config{}, func(t *testing.T, ranks []*rank) {
		together(ranks, func(r *rank) {
			rng, other := rand.New(rand.NewPCG(8, 9)), 1-r.self
			for i := range 3000 {
				size, room, early := rng.IntN(24), rng.IntN(24), rng.IntN(4) == 0
				if early {
					r.send(other, 1, pattern(4, i))
				}
				got, s := make([]byte, room), r.to(other, 0, pattern(size, i))
				s.Sync = rng.IntN(8) == 0
				var status Status
				err := r.Exchange(t.Context(), s, r.from(other, 0, got), &status)
				if n := min(size, room); err != nil || status.Sent != size || status.Bytes != n || status.Room != room || !bytes.Equal(got[:n], pattern(n, i)) {
					t.Errorf("exchange %d: %+v, %v", i, status, err)
				}
				if early {
					r.expect(other, 1, pattern(4, i))
				}
			}
		})
	})
}

func TestCollectedRequestIsNull(t *testing.T) {
	r := startJob(t, "inproc", 1, Config{})[0]
	first := r.Isend(r.to(0, 0, nil))
	r.wait(first)
	second := r.Irecv(r.from(0, 1, nil))
	first.Cancel()
	if err := first.Wait(t.Context(), &Status{}); !errors.Is(err, ErrNull) || finished(second, false) {
		t.Errorf("the old handle gave %v, or reached the request that reuses its memory", err)
	}
}

func TestLargeTransferNeedsNoCalls(t *testing.T) {
	onEachTransport(t, 2, Config{}, func(t *testing.T, ranks []*rank) {
		want, got := pattern(64<<20, 1), make([]byte, 64<<20)
		sent, received := ranks[0].Isend(ranks[0].to(1, 0, want)), ranks[1].Irecv(ranks[1].from(0, 0, got))
		eventually(t, "both ends finish", func() bool { return finished(sent, false) && finished(received, false) })
		if !bytes.Equal(got, want) {
			t.Error("wrong bytes")
		}
	})
}

func TestBurstIsFlushedWithoutCalls(t *testing.T) {
	ranks := startJob(t, "tcp", 2, Config{})
	ranks[0].send(1, 0, nil)
	ranks[1].expect(0, 0, nil)
	for tag := range 10 {
		ranks[0].Isend(ranks[0].to(1, tag, pattern(8, tag))).Free()
	}
	ranks[1].expect(0, 9, pattern(8, 9))
}

func TestCreditHoldsBackAFlood(t *testing.T) {
	onEachTransport(t, 2, Config{StallAfter: 20 * time.Millisecond}, func(t *testing.T, ranks []*rank) {
		const messages, size = 40_000, 2000
		together(ranks, func(r *rank) {
			if r.self == 1 {
				eventually(t, "the sender reports its wait", func() bool { return strings.Contains(ranks[0].log.String(), "credit") })
				r.mu.Lock()
				held := 0
				for entry := r.world.channels[0].arrived.First(); entry != nil; entry = entry.Next() {
					held += len(entry.Value.body)
				}
				r.mu.Unlock()
				if window := r.peerOf(0).traits.Window; held > window+budgetSize || held < 32<<20 {
					t.Errorf("holds %d bytes with a window of %d", held, window)
				}
			}
			for i := range messages {
				if r.self == 0 {
					r.send(1, 0, pattern(size, i))
				} else {
					r.expect(0, 0, pattern(size, i))
				}
			}
		})
	})
}

// MPI requires this to finish however little may be buffered.
func TestLastOfManyIsendsCanBeReceivedFirst(t *testing.T) {
	onEachTransport(t, 2, Config{}, func(_ *testing.T, ranks []*rank) {
		const messages = 1500
		var sends []Request
		for tag := range messages {
			sends = append(sends, ranks[0].Isend(ranks[0].to(1, tag, pattern(50_000, tag))))
		}
		for tag := messages - 1; tag >= 0; tag-- {
			ranks[1].expect(0, tag, pattern(50_000, tag))
			ranks[0].wait(sends[tag])
		}
	})
}

// Programs count on a small send returning before its match, whatever large ones wait for theirs.
func TestLargeSendsLeaveCreditForSmallOnes(t *testing.T) {
	onEachTransport(t, 2, Config{}, func(_ *testing.T, ranks []*rank) {
		for range 100 {
			ranks[0].Isend(ranks[0].to(1, 0, pattern(1<<20, 0))).Free()
		}
		ranks[0].send(1, 1, pattern(1000, 1))
		ranks[1].expect(0, 1, pattern(1000, 1))
	})
}

func TestSyncSendWaitsForItsMatch(t *testing.T) {
	onEachTransport(t, 2, Config{}, func(t *testing.T, ranks []*rank) {
		s := ranks[0].to(1, 5, pattern(8, 0))
		s.Sync = true
		sent := ranks[0].Isend(s)
		var status Status
		m, err := ranks[1].Mprobe(t.Context(), ranks[1].from(Any, Any, nil), true, &status)
		if err != nil || status.Tag != 5 || status.Sent != 8 || finished(sent, true) {
			t.Fatalf("probed %+v, %v; send finished: %v", status, err, finished(sent, false))
		}
		if found, _ := ranks[1].Probe(t.Context(), ranks[1].from(Any, Any, nil), false, &status); found {
			t.Error("the message can still be probed")
		}
		ranks[1].wait(ranks[1].Imrecv(m, &Recv{Data: make([]byte, 8)}))
		ranks[0].wait(sent)
	})
}

func TestStagedTransferFlowsAsItIsSupplied(t *testing.T) {
	onEachTransport(t, 2, Config{}, func(t *testing.T, ranks []*rank) {
		const size, step = 3 << 20, 1 << 20
		staging, got := make([]byte, size), make([]byte, size)
		s := ranks[0].to(1, 0, staging)
		s.Staged = true
		sent, received := ranks[0].Isend(s), ranks[1].Irecv(ranks[1].from(0, 0, got))
		for n := step; n <= size; n += step {
			copy(staging[n-step:n], pattern(size, 0)[n-step:])
			sent.Supply(n)
			if arrived, _ := received.WaitBytes(t.Context(), n); arrived != n || !bytes.Equal(got[:n], pattern(n, 0)) {
				t.Fatalf("%d of %d bytes arrived, or wrong ones", arrived, n)
			}
		}
		ranks[0].wait(sent)
		ranks[1].wait(received)
	})
}

func TestSteadyTrafficAllocatesNothing(t *testing.T) {
	onEachTransport(t, 2, Config{}, func(t *testing.T, ranks []*rank) {
		for _, size := range []int{8, 4096, 1 << 20} {
			s, d := ranks[0].to(1, 0, pattern(size, 0)), ranks[1].from(0, 0, make([]byte, size))
			exchange := func() {
				sent := ranks[0].Isend(s)
				_ = ranks[1].Recv(t.Context(), d, &Status{})
				_ = sent.Wait(t.Context(), &Status{})
			}
			testing.AllocsPerRun(20, exchange)
			if n := testing.AllocsPerRun(100, exchange); n != 0 {
				t.Errorf("%d bytes: %v allocations", size, n)
			}
		}
	})
}

func FuzzStream(f *testing.F) {
	var head [wire.HeaderSize]byte
	(&wire.Header{Kind: wire.Message, Size: 90, Length: 2, ID: 1, Context: wellKnown << channelBits}).Put(&head)
	f.Add(append(head[:], 1, 2), uint8(7))
	f.Fuzz(func(t *testing.T, stream []byte, step uint8) {
		r := startJob(t, "inproc", 2, Config{})[0]
		guarded := make([]byte, 64)
		r.Irecv(r.from(Any, Any, guarded[:32:32]))
		p := r.Peer(wire.Addr{Rank: 1})
		r.mu.Lock()
		defer r.mu.Unlock()
		for len(stream) > 0 {
			n := min(len(stream), int(step)+1)
			if p.in.parse(stream[:n]) != nil {
				break
			}
			stream = stream[n:]
		}
		if !bytes.Equal(guarded[32:], make([]byte, 32)) {
			t.Error("wrote past the receive buffer")
		}
	})
}
