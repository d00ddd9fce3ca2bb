package gateway

import (
	"math/rand/v2"
	"slices"
	"testing"

	frames "github.com/gompirun/gompi/internal/transport/gateway"
	"github.com/gompirun/gompi/internal/wire"
)

func headers(t *testing.T, raw []byte) (all []frames.Header) {
	t.Helper()
	for one := range slices.Chunk(raw, frames.HeaderSize) {
		h, err := frames.ParseHeader(one)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, h)
	}
	return all
}

// quietLedger returns a ledger that has told its budget.
func quietLedger(t *testing.T, budget int) (*ledger, chan struct{}) {
	bell := make(chan struct{}, 1)
	l := newLedger(budget, bell)
	<-bell
	if got := headers(t, l.collect(nil)); !slices.Equal(got, []frames.Header{{Kind: frames.Budget, Count: budget}}) {
		t.Fatalf("a ledger began with %v", got)
	}
	return l, bell
}

func TestASmallMessageBringsNoCredit(t *testing.T) {
	l, bell := quietLedger(t, 1<<20)
	p := &pair{}
	l.arrived(p, 100)
	if l.left(p, 100); len(bell) > 0 || len(l.collect(nil)) > 0 {
		t.Error("the rank was woken")
	}
}

func TestARankThatHoldsBackIsOwedNothingForAnIdlePeer(t *testing.T) {
	const budget = 1 << 16
	random := rand.New(rand.NewPCG(1, 2))
	l, bell := quietLedger(t, budget)
	pairs := []*pair{{peer: wire.Addr{Rank: 0}}, {peer: wire.Addr{Rank: 1}}, {peer: wire.Addr{Rank: 2}}}
	waiting, used := make([]int, len(pairs)), 0 // as the rank counts them
	for range 20000 {
		if i, n := random.IntN(len(pairs)), 1+random.IntN(4000); random.IntN(2) == 0 {
			l.left(pairs[i], min(n, pairs[i].queued))
		} else if used+waiting[i]+2*n <= budget {
			waiting[i], used = waiting[i]+n, used+n
			l.arrived(pairs[i], n)
		}
		if len(bell) > 0 {
			<-bell
			for _, h := range headers(t, l.collect(nil)) {
				waiting[h.Peer.Rank], used = waiting[h.Peer.Rank]-h.Count, used-h.Count
			}
		}
		for i, p := range pairs {
			if waiting[i] < p.queued || p.queued == 0 && waiting[i] > 0 && used > budget/4 {
				t.Fatalf("the rank has used %d, %d of it for a peer that has %d queued", used, waiting[i], p.queued)
			}
		}
	}
}
