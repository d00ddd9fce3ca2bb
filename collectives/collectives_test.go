package collectives_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/gompirun/gompi/collectives"
)

var (
	sum   = collectives.NewOp(func(a, b int) int { return a + b }, true)
	bytes = collectives.Bytes[int]
)

// placedPeer has two ranks on each host, and two hosts in each facet.
type placedPeer struct{ channelPeer }

func (placedPeer) Place(rank int) (facet, host int) { return rank / 4, rank / 2 }

func TestEveryCollective(t *testing.T) {
	for _, size := range []int{1, 3, 7} {
		channels := connect(size)
		var running sync.WaitGroup
		for rank := range size {
			running.Go(func() {
				checkCollectives(t, channelPeer{rank, channels})
				checkCollectives(t, placedPeer{channelPeer{rank, channels}})
			})
		}
		running.Wait()
	}
}

func checkCollectives(t *testing.T, p collectives.Peer) {
	ctx, rank, size, root := t.Context(), p.Rank(), p.Size(), p.Size()-1
	each := func(f func(i int) int) (s []int) {
		for i := range size {
			s = append(s, f(i))
		}
		return s
	}
	own, one, all, ranks := []int{rank}, []int{0}, make([]int, size), each(func(i int) int { return i })
	check := func(name string, err error, got []int, want ...int) {
		if err != nil || want != nil && !slices.Equal(got, want) {
			t.Errorf("%s at rank %d of %d: %v, %v; want %v", name, rank, size, got, err, want)
		}
		clear(got)
	}
	atRoot := func(want ...int) []int {
		if rank != root {
			return nil
		}
		return want
	}
	check("Barrier", collectives.Barrier(ctx, p, ""), nil)
	one[0] = rank
	check("Bcast", collectives.Bcast(ctx, p, collectives.Chain, bytes(one), root), one, root)
	check("Reduce", collectives.Reduce(ctx, p, collectives.Tree, bytes(own), bytes(one), sum, root), one, atRoot(size*root/2)...)
	check("Allreduce", collectives.Allreduce(ctx, p, collectives.Auto, bytes(own), bytes(one), sum), one, size*root/2)
	check("Scan", collectives.Scan(ctx, p, collectives.Doubling, bytes(own), bytes(one), sum), one, rank*(rank+1)/2)
	check("ReduceScatter", collectives.ReduceScatter(ctx, p, collectives.Pairwise, bytes(ranks), bytes(one), sum), one, rank*size)
	check("Gather", collectives.Gather(ctx, p, collectives.Linear, bytes(own), bytes(all), root), all, atRoot(ranks...)...)
	check("Scatter", collectives.Scatter(ctx, p, collectives.Tree, bytes(ranks), bytes(one), root), one, rank)
	check("Allgather", collectives.Allgather(ctx, p, collectives.Bruck, bytes(own), bytes(all)), all, ranks...)
	check("Alltoall", collectives.Alltoall(ctx, p, collectives.Bruck, bytes(ranks), bytes(all)), all, each(func(int) int { return rank })...)
	if size > 1 {
		check("SendRecv", collectives.SendRecv(ctx, p, (rank+1)%size, bytes(own), (rank+root)%size, bytes(one)), one, (rank+root)%size)
	}
}

func TestBadArgumentsAreNamed(t *testing.T) {
	ctx, p, word := t.Context(), channelPeer{0, connect(2)}, make([]byte, 8)
	for cause, err := range map[string]error{
		"use one of auto, tree, chain": collectives.Bcast(ctx, p, collectives.Ring, word, 0),
		"the root, 2":                  collectives.Bcast(ctx, p, "", word, 2),
		"recv has 8 bytes":             collectives.Allgather(ctx, p, "", word, word),
		"send has 7 bytes":             collectives.Alltoall(ctx, p, "", word[:7], word[:7]),
		"needs a function":             collectives.Scan(ctx, p, "", word, word, collectives.Op{}),
		"whole elements":               collectives.Allreduce(ctx, p, "", word[:3], word[:3], sum),
	} {
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

type brokenPeer struct{ channelPeer }

var errBroken = errors.New("broken")

func (brokenPeer) Send(context.Context, int, []byte) error { return errBroken }

func TestAFailureEndsEveryTransfer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // which fails if a goroutine is left waiting
		data := make([]byte, 8)
		if err := collectives.Alltoall(context.Background(), brokenPeer{channelPeer{0, connect(4)}}, "", data, data); !errors.Is(err, errBroken) {
			t.Errorf("got %v", err)
		}
	})
}
