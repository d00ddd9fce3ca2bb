package engine

import (
	"bytes"
	"context"
	"math/rand/v2"
	"sync"
	"testing"
	"time"
)

// Several goroutines of a rank pause at random, so that waiters park and the background goroutine sleeps at every point of a transfer.
func TestNoWakeUpIsLost(t *testing.T) {
	const threads, rounds = 3, 120
	onEachTransport(t, 3, Config{}, func(t *testing.T, ranks []*rank) {
		ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
		defer cancel()
		together(ranks, func(r *rank) {
			var running sync.WaitGroup
			for thread := range threads {
				running.Go(func() {
					sizes, mine := rand.New(rand.NewPCG(1, uint64(thread))), rand.New(rand.NewPCG(uint64(r.self), uint64(thread)))
					pause := func() {
						if mine.IntN(3) == 0 {
							time.Sleep(time.Duration(mine.IntN(3000)) * time.Microsecond)
						}
					}
					for i := range rounds {
						want, step := pattern(randomSize(sizes), i), sizes.IntN(len(ranks))
						s := r.to((r.self+step)%len(ranks), thread, want)
						d := r.from((r.self+len(ranks)-step)%len(ranks), thread, make([]byte, len(want)))
						s.Sync = mine.IntN(4) == 0
						pause()
						sent := r.Isend(s)
						pause()
						var err error
						switch mine.IntN(4) {
						case 0:
							err = r.Recv(ctx, d, &Status{})
						case 1:
							var m *Message
							if m, err = r.Mprobe(ctx, d, true, &Status{}); err == nil {
								pause()
								err = r.Imrecv(m, d).Wait(ctx, &Status{})
							}
						case 2:
							h := r.Irecv(d)
							for !finished(h, false) && ctx.Err() == nil {
								time.Sleep(200 * time.Microsecond)
							}
							err = h.Wait(ctx, &Status{})
						default:
							h := r.Irecv(d)
							WaitAny(ctx, []Request{h, sent})
							pause()
							err = h.Wait(ctx, &Status{})
						}
						if err == nil {
							err = sent.Wait(ctx, &Status{})
						}
						if err != nil || !bytes.Equal(d.Data, want) {
							t.Errorf("rank %d, thread %d, round %d: %v, or wrong bytes", r.self, thread, i, err)
							return
						}
					}
				})
			}
			running.Wait()
			if err := r.Drain(); err != nil {
				t.Error(err)
			}
		})
	})
}
