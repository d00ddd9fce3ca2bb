package gateway

import (
	"bytes"
	"context"
	"io"
	"math/rand/v2"
	"net"
	"slices"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/gompirun/gompi/bridge"
	"github.com/gompirun/gompi/internal/control"
	"github.com/gompirun/gompi/internal/lan"
	"github.com/gompirun/gompi/internal/mesh"
	frames "github.com/gompirun/gompi/internal/transport/gateway"
	"github.com/gompirun/gompi/internal/wire"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const patience = 90 * time.Second

// twoFacets returns gateways that have met, each for two ranks.
func twoFacets(t *testing.T) (gateways [2]*Gateway) {
	c := Config{Hosts: []string{"one", "two"}, LAN: lan.Config{Local: true}, Config: mesh.Config{
		Key: bridge.NewKey().Reveal(), Sites: []Facet{{Name: "a"}, {Name: "b"}}, Loopback: true, Logf: t.Logf,
	}}
	for c.Self = range gateways {
		g, err := Start(c)
		if err != nil {
			t.Fatal(err)
		}
		gateways[c.Self] = g
		t.Cleanup(func() { _ = g.Close(t.Context()) })
	}
	gateways[0].Node.Introduce(1, gateways[1].Node.Addresses())
	for _, g := range gateways {
		if facets, err := g.Meet(t.Context()); err != nil || facets[1].Name != "b" || !slices.Equal(facets[0].Hosts, c.Hosts) {
			t.Fatalf("met %+v: %v", facets, err)
		}
	}
	return gateways
}

// A testRank speaks the frames itself, and heeds no budget.
type testRank struct {
	net.Conn
	t    *testing.T
	addr wire.Addr
}

func connect(t *testing.T, g *Gateway, number uint32) testRank {
	self := wire.Addr{Facet: uint16(g.ranks.config.Self), Rank: number}
	addrs, secret := g.RankAccess()
	conn, err := lan.Dial(t.Context(), addrs, secret, lan.Hello{Purpose: lan.RankToGateway, From: self, To: wire.Addr{Facet: self.Facet, Rank: lan.GatewayRank}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(patience))
	return testRank{conn, t, self}
}

func (r testRank) send(to testRank, data []byte) {
	if _, err := r.Write(append(frames.Header{Kind: frames.Data, Count: len(data), Peer: to.addr}.Append(nil), data...)); err != nil {
		r.t.Error(err)
	}
}

// await reads frames until those of a kind count size bytes, and returns the data by sender.
func (r testRank) await(kind frames.Kind, size int) map[wire.Addr][]byte {
	got := map[wire.Addr][]byte{}
	for raw := make([]byte, frames.HeaderSize); size > 0; {
		if _, err := io.ReadFull(r, raw); err != nil {
			r.t.Fatalf("with %d bytes to come: %v", size, err)
		}
		h := headers(r.t, raw)[0]
		if h.Kind == frames.Data {
			data := make([]byte, h.Count)
			_, _ = io.ReadFull(r, data) // the caller compares it
			got[h.Peer] = append(got[h.Peer], data...)
		}
		if h.Kind == kind {
			size -= h.Count
		}
	}
	return got
}

func TestFramesOfAnySizeArriveInOrder(t *testing.T) {
	g := twoFacets(t)
	receiver, random := connect(t, g[1], 0), rand.NewChaCha8([32]byte{})
	sizes := []int{0, 1, readBuffer - frames.HeaderSize, readBuffer, 7, 16 << 10, pieceSize, pieceSize + 1, 3, 3 * pieceSize}
	sent, total := map[wire.Addr][]byte{}, 0
	var sending sync.WaitGroup
	defer sending.Wait()
	for number := range uint32(2) {
		sender, messages := connect(t, g[0], number), [][]byte{}
		for _, size := range sizes {
			message := make([]byte, size)
			_, _ = random.Read(message)
			messages, sent[sender.addr], total = append(messages, message), append(sent[sender.addr], message...), total+size
		}
		sending.Go(func() {
			for _, message := range messages {
				sender.send(receiver, message)
			}
		})
	}
	for from, got := range receiver.await(frames.Data, total) {
		if !bytes.Equal(got, sent[from]) {
			t.Errorf("the bytes from %v differ", from)
		}
	}
}

func TestAStoppedRankHoldsUpNoOtherPairAndItsDeathFreesItsSender(t *testing.T) {
	g := twoFacets(t)
	sender, stopped, other := connect(t, g[0], 0), connect(t, g[1], 0), connect(t, g[1], 1)
	const flood = 48 << 20 // more than the link and the sockets hold for one rank
	sender.send(stopped, make([]byte, flood))
	sender.send(other, []byte("small"))
	if got := other.await(frames.Data, 5); string(got[sender.addr]) != "small" {
		t.Errorf("got %q", got)
	}
	g[1].RankGone(0)
	sender.await(frames.Credit, flood-mostBudget/4)
}

func TestCloseDeliversARanksLastBytesBeforeTheLoss(t *testing.T) {
	g := twoFacets(t)
	sender, receiver := connect(t, g[0], 0), connect(t, g[1], 0)
	sender.await(frames.Budget, 1)
	sender.send(receiver, []byte("last"))
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	if err := g[0].Close(ctx); err != nil {
		t.Fatal(err)
	}
	if got := receiver.await(frames.Data, 4); string(got[sender.addr]) != "last" {
		t.Errorf("got %q", got)
	}
	if e, err := g[1].Next(ctx); err != nil || e.Lost == nil || !g[1].Stats()[0].RanksTalked {
		t.Errorf("the other gateway has %+v, %v", e, err)
	}
}

func TestARankHasOneConnection(t *testing.T) {
	g := twoFacets(t)
	connect(t, g[0], 0).await(frames.Budget, 1)
	for _, number := range []uint32{0, control.MaxRanks} {
		if n, err := connect(t, g[0], number).Read(make([]byte, 1)); n > 0 || err == nil {
			t.Errorf("a connection for rank %d was served", number)
		}
	}
}
