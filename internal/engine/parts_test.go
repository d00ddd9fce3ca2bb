package engine

import (
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/gompirun/gompi/internal/control"
	"github.com/gompirun/gompi/internal/wire"
)

func TestWindowsAndBudgetAreOneCap(t *testing.T) {
	for _, senders := range []int{1, 16, 256, 4096} {
		b, debts := newBudget(), make([]debt, senders)
		total := senders * newCredit(32<<20, senders).window
		for i := range debts {
			b.widen(&debts[i], 16<<20, 32<<20)
			total += debts[i].owed
		}
		if total += b.free; total != firstWindows+budgetSize || b.free < 32<<20 {
			t.Errorf("%d senders may cost %d bytes, of which one alone can use %d", senders, total, b.free)
		}
	}
}

func TestSenderAsksForCreditOnceUntilSomeComes(t *testing.T) {
	c, asks := newCredit(1<<20, 1), 0
	spendAll := func() {
		for c.affordable(false) >= 1000 {
			if c.spend(1000) == wire.LowCredit {
				asks++
			}
		}
	}
	spendAll()
	c.receive(1<<20, 0)
	if spendAll(); asks != 2 {
		t.Errorf("asked %d times", asks)
	}
}

func TestSizeClassesWasteAQuarterAtMost(t *testing.T) {
	rng, sizes := rand.New(rand.NewPCG(1, 2)), map[int]int{}
	for range 100_000 {
		n := rng.IntN(1 << rng.IntN(26))
		class, size := sizeClass(n)
		again, _ := sizeClass(size)
		if size < n || size > budgetCost(n) || again != class || sizes[class] != 0 && sizes[class] != size {
			t.Fatalf("%d bytes take %d, in class %d", n, size, class)
		}
		sizes[class] = size
	}
}

func TestDirectoryForgetsPeersThatAreNoLongerBusy(t *testing.T) {
	d, peers := newDirectory([]control.Facet{{Name: "a", Hosts: []string{"h"}}}), make([]Peer, 1000)
	for i := range peers {
		d.markBusy(&peers[i])
		d.markBusy(&peers[i])
	}
	looks := 0
	for _, holder := range []*Peer{&peers[900], &peers[10], nil} {
		if got := d.findBusy(func(p *Peer) bool { looks++; return p == holder }); got != holder {
			t.Fatal("found the wrong peer")
		}
	}
	if looks > len(peers)+2 {
		t.Errorf("%d looks at %d peers", looks, len(peers))
	}
	if name := d.describe(wire.Addr{Incarnation: 3}); name != "rank 0 of facet a on h" {
		t.Error(name)
	}
}

func TestIdleStreamsAreNotPolled(t *testing.T) {
	ranks := startJob(t, "inproc", 40, Config{})
	r := ranks[0]
	for _, other := range ranks[1:] {
		other.send(0, 0, nil)
		r.expect(other.self, 0, nil)
	}
	r.mu.Lock()
	for range idlePolls {
		r.progress()
	}
	polled := len(r.polling.readers)
	r.mu.Unlock()
	if polled != 0 {
		t.Errorf("%d idle streams are still polled", polled)
	}
	ranks[7].send(0, 0, pattern(9, 7))
	r.expect(Any, 0, pattern(9, 7))
}

// A waiter attends to its own stream first, which must not keep the others from ever being read.
func TestLuckyReceivesLeaveOtherStreamsATurn(t *testing.T) {
	ranks := startJob(t, "shm", 3, Config{})
	r := ranks[0]
	for _, other := range ranks[1:] {
		other.send(0, 0, nil)
		r.expect(other.self, 0, nil)
	}
	r.mu.Lock()
	r.activity.spinners++ // the background goroutine leaves progress to a spinner
	r.mu.Unlock()
	waiting := r.Irecv(r.from(2, 1, nil))
	ranks[2].send(0, 1, nil)
	for range 200 {
		ranks[1].send(0, 0, nil)
		r.expect(1, 0, nil)
	}
	if !finished(waiting, false) {
		t.Error("another rank's message stayed unread")
	}
}

func TestSendsCanBeCancelledInAnyOrder(t *testing.T) {
	var queue fifo
	requests := make([]request, 1000)
	for i := range requests {
		queue.push(&requests[i])
	}
	for i, victim := range rand.New(rand.NewPCG(3, 4)).Perm(len(requests)) {
		if queue.remove(&requests[victim]); len(queue.appendTo(nil)) != len(requests)-i-1 {
			t.Fatalf("the queue has the wrong length after %d removals", i+1)
		}
	}
}

// BenchmarkLock takes and releases a lock once with nobody about, and beside a waiter that spins under it.
func BenchmarkLock(b *testing.B) {
	b.Run("alone/lock", func(b *testing.B) {
		for l := new(lock); b.Loop(); l.Unlock() {
			l.Lock()
		}
	})
	b.Run("alone/sync.Mutex", func(b *testing.B) {
		for l := new(sync.Mutex); b.Loop(); l.Unlock() {
			l.Lock()
		}
	})
	for name, l := range map[string]sync.Locker{"lock": new(lock), "sync.Mutex": new(sync.Mutex)} {
		b.Run("beside a spinner/"+name, func(b *testing.B) {
			var spinner sync.WaitGroup
			over, laps := false, 0
			spinner.Go(func() {
				for l.Lock(); !over; l.Lock() {
					for range 4000 {
						laps++
					}
					l.Unlock()
				}
				l.Unlock()
			})
			for seen := 0; b.Loop(); {
				for before := seen; seen == before; l.Unlock() {
					l.Lock()
					seen = laps
				}
			}
			l.Lock()
			over = true
			l.Unlock()
			spinner.Wait()
		})
	}
}
