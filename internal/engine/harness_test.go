package engine

import (
	"bytes"
	"context"
	"crypto/rand"
	"net/netip"
	"slices"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/gompirun/gompi/internal/control"
	"github.com/gompirun/gompi/internal/lan"
	"github.com/gompirun/gompi/internal/transport"
	"github.com/gompirun/gompi/internal/transport/inproc"
	"github.com/gompirun/gompi/internal/transport/poller"
	"github.com/gompirun/gompi/internal/transport/tcp"
	"github.com/gompirun/gompi/internal/wire"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// rank is an engine with one communicator over the whole test job.
type rank struct {
	*Engine
	t     testing.TB
	self  int
	world *Context
	log   *lockedLog
}

type lockedLog struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (l *lockedLog) Write(b []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(b)
}

func (l *lockedLog) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// startJob runs n engines in this process, over real mailboxes or sockets if kind asks for them.
// Kind "queue" is shared memory as on a crowded host, where pairs start without rings.
func startJob(t testing.TB, kind string, n int, config Config) []*rank {
	return startJobThrough(t, kind, n, config, func(a netip.AddrPort) netip.AddrPort { return a })
}

// startJobThrough has each rank dialled at the address that front gives for its own.
func startJobThrough(t testing.TB, kind string, n int, config Config, front func(netip.AddrPort) netip.AddrPort) []*rank {
	facet := control.Facet{Hosts: slices.Repeat([]string{"here"}, n)}
	hosts, secret := map[wire.Addr]transport.Host{}, []byte(rand.Text())
	addrs := make([][]netip.AddrPort, n)
	ranks := make([]*rank, n)
	for i := range ranks {
		r := &rank{t: t, self: i, log: &lockedLog{}}
		config.Self, config.Facets, config.Log = facet.Addr(i), []control.Facet{facet}, r.log
		config.Pace = map[string]Pace{"inproc": Goroutine, "shm": OwnCore, "queue": SharedCore, "tcp": SharedCore}[kind]
		r.Engine = New(config)
		ranks[i], hosts[config.Self] = r, r.Engine
	}
	for i, r := range ranks {
		self, watcher := facet.Addr(i), must(poller.New())
		t.Cleanup(watcher.Close)
		pipes := inproc.Transport{Self: self, Hosts: hosts}
		var (
			route  transport.Transport = pipes
			source transport.Source    = watcher
		)
		switch kind {
		case "shm":
			route, source = openMailbox(t, r, secret, n-1, watcher)
		case "queue":
			route, source = openMailbox(t, r, secret, 100, watcher)
		case "tcp":
			listener, mine, err := lan.Listen(lan.Config{Local: true})
			if err != nil {
				t.Fatal(err)
			}
			addrs[i] = []netip.AddrPort{front(mine[0])}
			sockets := &tcp.Transport{
				Self: self, Secret: secret, Host: r, Poller: watcher, Life: t.Context(),
				LookUp: func(peer wire.Addr) ([]netip.AddrPort, []byte, error) { return addrs[peer.Rank], secret, nil },
			}
			route = sockets
			t.Cleanup(sockets.Wait)
			serve(t, func() error { return sockets.Serve(t.Context(), listener) })
		}
		r.Start(Network{Sources: []transport.Source{source}, Route: func(peer wire.Addr) transport.Transport {
			if peer == self {
				return pipes
			}
			return route
		}})
		t.Cleanup(r.Close)
		r.world = r.WellKnownContext(0)
		r.world.Describe("world", func(wire.Addr) bool { return true }, nil)
	}
	return ranks
}

func serve(t testing.TB, loop func() error) {
	served := make(chan error, 1)
	go func() { served <- loop() }()
	t.Cleanup(func() {
		if err := <-served; err != nil {
			t.Error(err)
		}
	})
}

func onEachTransport(t *testing.T, n int, config Config, test func(*testing.T, []*rank)) {
	for _, kind := range []string{"inproc", "shm", "queue", "tcp"} {
		t.Run(kind, func(t *testing.T) { test(t, startJob(t, kind, n, config)) })
	}
}

func together(ranks []*rank, program func(*rank)) {
	var running sync.WaitGroup
	for _, r := range ranks {
		running.Go(func() { program(r) })
	}
	running.Wait()
}

func (r *rank) peerOf(n int) *Peer { return r.Peer(wire.Addr{Rank: uint32(n)}) }

func (r *rank) to(dest, tag int, data []byte) *Send {
	return &Send{
		Context: r.world, RemoteID: r.world.ID(), To: r.peerOf(dest),
		Source: r.self, Tag: tag, Data: data, Call: "Send",
	}
}

func (r *rank) from(source, tag int, data []byte) *Recv {
	d := &Recv{Context: r.world, Source: source, Tag: tag, Data: data, Call: "Recv"}
	if source != Any {
		d.From = r.peerOf(source)
	}
	return d
}

func (r *rank) wait(request Request) Status {
	r.t.Helper()
	ctx, cancel := context.WithTimeout(r.t.Context(), 2*time.Minute)
	defer cancel()
	var status Status
	if err := request.Wait(ctx, &status); err != nil {
		r.t.Errorf("rank %d: %v", r.self, err)
	}
	return status
}

func (r *rank) send(dest, tag int, data []byte) { r.t.Helper(); r.wait(r.Isend(r.to(dest, tag, data))) }

func (r *rank) expect(source, tag int, want []byte) {
	r.t.Helper()
	got := make([]byte, len(want))
	if status := r.wait(r.Irecv(r.from(source, tag, got))); status.Sent != len(want) || !bytes.Equal(got, want) {
		r.t.Errorf("rank %d: wrong message %+v, want %d bytes", r.self, status, len(want))
	}
}

func finished(request Request, poll bool) bool {
	finished, _ := request.Peek(context.Background(), poll, &Status{})
	return finished
}

var noise = sync.OnceValue(func() []byte {
	b := make([]byte, 65<<20)
	rand.Read(b)
	return b
})

// pattern returns n bytes, not to be written, that differ with seed.
func pattern(n, seed int) []byte { return noise()[seed%(1<<20):][:n] }

// eventually waits for a condition without calling into any engine's progress.
func eventually(t *testing.T, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !condition(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never happened:", what)
		}
	}
}
