//go:build cgo && linux

package ofi

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net/netip"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gompirun/gompi/internal/control"
	"github.com/gompirun/gompi/internal/engine"
	"github.com/gompirun/gompi/internal/transport"
	"github.com/gompirun/gompi/internal/transport/ofi/libfabric"
	"github.com/gompirun/gompi/internal/transport/poller"
	"github.com/gompirun/gompi/internal/wire"
	"github.com/gompirun/gompi/test/testkit"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// rank is an engine on an endpoint of the tcp provider. Its rounds of progress can be watched and held up.
type rank struct {
	*engine.Engine
	*fabric
	world      *engine.Context
	paused     atomic.Bool
	errands    chan func()
	registered atomic.Int64
	arrivals   atomic.Int64 // of packets that were dropped or read
}

func (r *rank) Poll() {
	if !r.paused.Load() {
		r.fabric.Poll()
		r.arrivals.Add(int64(len(r.received.unposted)))
	}
	r.registered.Store(int64(r.endpoint.Registered()))
	if len(r.errands) > 0 {
		(<-r.errands)()
	}
}

// inRound runs errand under the engine's lock.
func (r *rank) inRound(errand func()) {
	r.errands <- errand
	r.Engine.Poll()
}

// Arm must not reach a paused provider, which would make progress in it.
func (r *rank) Arm() bool { return r.paused.Load() || r.fabric.Arm() }

// startRanks starts a rank for each secret.
func startRanks(t *testing.T, secrets ...string) []*rank {
	testkit.NeedLibfabric(t)
	t.Setenv("FI_PROVIDER", "tcp")
	facet := control.Facet{Hosts: slices.Repeat([]string{"here"}, len(secrets))}
	ranks := make([]*rank, len(secrets))
	for i, secret := range secrets {
		r, watcher := &rank{errands: make(chan func(), 1)}, must(poller.New())
		r.Engine = engine.New(engine.Config{Self: facet.Addr(i), Facets: []control.Facet{facet}, Log: io.Discard, Pace: engine.SharedCore})
		r.fabric = must(open(transport.FabricConfig{
			Self: facet.Addr(i), Secret: []byte(secret), Host: r.Engine, Poller: watcher, Local: true,
			LookUp: func(peer wire.Addr) (transport.FabricAddress, error) { return ranks[peer.Rank].Address(), nil },
		})).(*fabric)
		r.Start(engine.Network{Sources: []transport.Source{r}, Route: func(wire.Addr) transport.Transport { return r.fabric }})
		t.Cleanup(func() { r.Engine.Close(); r.fabric.Close(); watcher.Close() })
		r.world = r.WellKnownContext(0)
		r.world.Describe("world", func(wire.Addr) bool { return true }, nil)
		ranks[i] = r
	}
	return ranks
}

func (r *rank) send(to *rank, data []byte) engine.Request {
	return r.Isend(&engine.Send{Context: r.world, To: r.Peer(to.Self), RemoteID: to.world.ID(), Source: int(r.Self.Rank), Data: data})
}

func (r *rank) receive(data []byte) engine.Request {
	return r.Irecv(&engine.Recv{Context: r.world, Source: engine.Any, Data: data})
}

func wait(t *testing.T, requests ...engine.Request) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	for _, request := range requests {
		if err := request.Wait(ctx, &engine.Status{}); err != nil {
			t.Fatal(err)
		}
	}
}

func (r *rank) awaitRegistered(t *testing.T, want int) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); r.registered.Load() != int64(want); time.Sleep(time.Millisecond) {
		if r.Engine.Poll(); time.Now().After(deadline) {
			t.Fatalf("%d bytes are registered, want %d", r.registered.Load(), want)
		}
	}
}

func random(rng *rand.ChaCha8, n int) []byte {
	data := make([]byte, n)
	_, _ = rng.Read(data)
	return data
}

func TestMessagesOfAnySizeArriveWhole(t *testing.T) {
	ranks, source := startRanks(t, "secret", "secret"), rand.NewChaCha8([32]byte{})
	rng, packet := rand.New(source), ranks[0].packetSize-headerSize-wire.HeaderSize
	sizes := []int{0, packet - 1, packet, packet + 1, ranks[0].traits.EagerLimit + 1, 9 << 20}
	for range 100 {
		sizes = append(sizes, rng.IntN(2<<rng.IntN(20)))
	}
	var sent, got [][]byte
	var requests []engine.Request
	for _, size := range sizes {
		from, data, room := rng.IntN(2), random(source, size), make([]byte, size)
		sent, got = append(sent, data), append(got, room)
		requests = append(requests, ranks[from].send(ranks[1-from], data), ranks[1-from].receive(room))
	}
	if wait(t, requests...); !slices.EqualFunc(sent, got, bytes.Equal) {
		t.Error("a message has changed on its way")
	}
	for _, r := range ranks {
		r.awaitRegistered(t, 0)
	}
}

func TestLargeMessageIsReadFromBufferThatIsRegisteredOnlyMeanwhile(t *testing.T) {
	ranks, data := startRanks(t, "secret", "secret"), random(rand.NewChaCha8([32]byte{}), 6<<20)
	a, b, got := ranks[0], ranks[1], make([]byte, len(data))
	sending := a.send(b, data)
	a.awaitRegistered(t, len(data))
	if wait(t, b.receive(got), sending); !bytes.Equal(got, data) {
		t.Error("the message has changed on its way")
	}
	a.awaitRegistered(t, 0)
	b.awaitRegistered(t, 0)
	a.Engine.Close()
	if packets := a.paths[1].out.header.number; packets > 3 {
		t.Errorf("the message went in %d packets", packets)
	}
}

func TestAbandonedSendKeepsItsBufferUntilTheReaderLetsGo(t *testing.T) {
	for _, ending := range []string{"it answers", "it dies"} {
		t.Run(ending, func(t *testing.T) {
			ranks, data := startRanks(t, "secret", "secret"), bytes.Repeat([]byte{1}, 1<<20)
			a, b, got := ranks[0], ranks[1], make([]byte, len(data))
			wait(t, a.send(b, nil), b.receive(nil))
			b.paused.Store(true)
			sending, receiving, abandoned := a.send(b, data), b.receive(got), make(chan struct{})
			a.awaitRegistered(t, len(data))
			a.NewTask(func() { // on the background goroutine, as when a window is revoked
				sending.Abandon(context.Canceled)
				clear(data)
				close(abandoned)
			}).Wake()
			select {
			case <-abandoned:
				t.Fatal("the buffer came back while it could still be read")
			case <-time.After(200 * time.Millisecond):
			}
			if ending == "it dies" {
				a.FailRank(b.Self, "killed")
				<-abandoned
				a.awaitRegistered(t, 0)
				return
			}
			b.paused.Store(false)
			b.Wake()
			if err := receiving.Wait(t.Context(), &engine.Status{}); err == nil && bytes.IndexByte(got, 0) >= 0 {
				t.Error("the receiver took bytes written after the send had ended")
			}
			<-abandoned
			a.awaitRegistered(t, 0)
			wait(t, a.send(b, data), b.receive(got))
		})
	}
}

func TestReadFromDeadRankEnds(t *testing.T) {
	ranks, got := startRanks(t, "secret", "secret"), make([]byte, 1<<20)
	a, b := ranks[0], ranks[1]
	wait(t, a.send(b, nil), b.receive(nil), b.send(a, nil), a.receive(nil))
	a.paused.Store(true)
	a.send(b, make([]byte, len(got)))
	receiving := b.receive(got)
	b.awaitRegistered(t, len(got))
	b.FailRank(a.Self, "killed")
	var death *engine.PeerError
	if err := receiving.Wait(t.Context(), &engine.Status{}); !errors.As(err, &death) {
		t.Errorf("got %v", err)
	}
	b.awaitRegistered(t, 0)
}

func TestRankWithAnotherSecretIsNotHeard(t *testing.T) {
	ranks, got := startRanks(t, "secret", "secret", "of another job"), make([]byte, 4)
	receiving := ranks[0].receive(got)
	wait(t, ranks[2].send(ranks[0], []byte("ours")))
	for ranks[0].arrivals.Load() == 0 {
		time.Sleep(time.Millisecond)
	}
	if wait(t, ranks[1].send(ranks[0], []byte("good")), receiving); string(got) != "good" {
		t.Errorf("received %q", got)
	}
	if ranks[0].Engine.Close(); ranks[0].paths[2] != nil {
		t.Error("the other job's rank has a path")
	}
}

func TestProbeShowsThatTheLastPacketWasLost(t *testing.T) {
	ranks := startRanks(t, "secret", "secret")
	a, b := ranks[0], ranks[1]
	wait(t, a.send(b, nil), b.receive(nil))
	a.inRound(func() {
		a.paths[1].out.header.number++ // as if a packet had gone astray
		a.paths[1].out.unprobed, a.probed = true, time.Time{}
	})
	for missed := false; !missed; time.Sleep(time.Millisecond) {
		b.inRound(func() { missed = b.paths[0].in.waiting.stop != nil })
	}
}

// recorder is a Host that notes only failures.
type recorder struct {
	transport.Host
	broken error
}

func (r *recorder) Broken(_ wire.Addr, cause error) { r.broken = cause }

func TestPacketsReportedInAnyOrderAreReadInOrder(t *testing.T) {
	for seed := range uint64(50) {
		const first = 1<<32 - 20 // the numbers wrap around
		host := &recorder{}
		p := &path{fabric: &fabric{endpoint: &libfabric.Endpoint{}, FabricConfig: transport.FabricConfig{Host: host}}}
		p.in.next = first
		var got []int
		for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(40) {
			p.take(first+uint32(i), packet{body: []byte{byte(i)}})
			for body := must(p.Read(nil)); len(body) > 0; body = must(p.Read(nil)) {
				got = append(got, int(body[0]))
			}
		}
		if len(got) != 40 || !slices.IsSorted(got) || host.broken != nil || p.in.waiting.stop != nil {
			t.Fatalf("seed %d: read %v, with error %v", seed, got, host.broken)
		}
		if p.take(p.in.next+mostEarly+1, packet{body: []byte{0}}); !errors.Is(host.broken, errLost) {
			t.Fatalf("a long gap gave %v", host.broken)
		}
	}
}

func TestChoiceOfInterface(t *testing.T) {
	on := func(provider, domain, ip string) libfabric.Interface {
		addr, _ := netip.ParseAddr(ip)
		return libfabric.Interface{Provider: provider, Domain: domain, IP: addr}
	}
	sockets := []libfabric.Interface{
		on("tcp;ofi_rxm", "lo", "127.0.0.1"), on("tcp;ofi_rxm", "eth0", "fe80::1"), on("tcp;ofi_rxm", "eth0", "10.0.0.1"),
		on("tcp;ofi_rxm", "eth1", "10.1.0.1"), on("tcp", "eth0", "10.0.0.1"),
	}
	t.Setenv("FI_PROVIDER", "")
	for _, c := range []struct {
		config transport.FabricConfig
		found  []libfabric.Interface
		want   string
	}{
		{found: sockets, want: "tcp on eth0"},
		{transport.FabricConfig{Local: true}, sockets, "tcp;ofi_rxm on lo"},
		{transport.FabricConfig{Net: netip.MustParsePrefix("10.1.0.0/16")}, sockets, "tcp;ofi_rxm on eth1"},
		{transport.FabricConfig{Net: netip.MustParsePrefix("10.2.0.0/16")}, sockets, "correct GOMPI_NET"},
		{found: append([]libfabric.Interface{on("efa", "efa0", "")}, sockets...), want: "efa on efa0"},
		{want: "fi_info"},
	} {
		chosen, err := choose(c.config, c.found)
		got := chosen.String()
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %q, want %q", c.config, got, c.want)
		}
	}
}
