package bridge

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/gompirun/gompi/bridge/internal/link"
	"github.com/gompirun/gompi/bridge/internal/relay"
	"github.com/gompirun/gompi/internal/control"
	"github.com/gompirun/gompi/internal/lan"
	"github.com/gompirun/gompi/internal/wire"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const patience = 90 * time.Second

// job returns the configuration of the first facet of a job on loopback. A name that ends in "?" is optional.
func job(names ...string) Config {
	c := Config{Key: NewKey(), JobName: "test", Hosts: []string{"h0", "h1"}, Loopback: true, LAN: lan.Config{Local: true}}
	for _, name := range names {
		name, optional := strings.CutSuffix(name, "?")
		c.Facets = append(c.Facets, Facet{Name: name, Optional: optional})
	}
	return c
}

func throughRelay(c Config, address string) Config {
	c.Relay, c.forbid = address, func(r link.Route) bool { return !r.Relayed() }
	return c
}

// A facet is a gateway, with what a launcher and ranks would do to it.
type facet struct {
	*Gateway
	t   testing.TB
	own control.Facet

	logMu sync.Mutex
	log   strings.Builder
}

func start(t testing.TB, c Config, self int) *facet {
	t.Helper()
	f := &facet{t: t}
	c.Self = self
	c.Logf = func(format string, args ...any) {
		f.logMu.Lock()
		defer f.logMu.Unlock()
		fmt.Fprintf(&f.log, format+"\n", args...)
	}
	var err error
	if f.Gateway, err = Start(c); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_ = f.Close(ctx)
	})
	return f
}

func introduce(facets ...*facet) {
	for _, a := range facets {
		for _, b := range facets {
			a.Introduce(b.config.Self, b.Addresses())
		}
	}
}

func deadline(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	return ctx
}

func meet(facets ...*facet) {
	for _, f := range facets {
		f.t.Helper()
		all, err := f.Meet(deadline(f.t))
		if err != nil {
			f.t.Fatal(err)
		}
		f.own = all[f.config.Self]
	}
}

func pair(t testing.TB, c Config) (a, b *facet) {
	t.Helper()
	a, b = start(t, c, 0), start(t, c, 1)
	if c.Relay == "" {
		introduce(a, b)
	}
	meet(a, b)
	return a, b
}

func startRelay(t testing.TB, address, token string) (server *relay.Server, stop func()) {
	t.Helper()
	server, err := relay.Listen(address, token, func(string, ...any) {})
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	var serving sync.WaitGroup
	serving.Go(func() { server.Serve(ctx) })
	stop = func() { cancel(); serving.Wait() }
	t.Cleanup(stop)
	return server, stop
}

func (f *facet) connect(purpose lan.Purpose, rank int, remote wire.Addr) net.Conn {
	f.t.Helper()
	addrs, secret := f.RankAccess()
	gateway := f.own.Addr(0)
	gateway.Rank = lan.GatewayRank
	conn, err := lan.Dial(deadline(f.t), addrs, secret, lan.Hello{Purpose: purpose, From: f.own.Addr(rank), To: gateway, Remote: remote})
	if err != nil {
		f.t.Fatal(err)
	}
	_ = conn.SetDeadline(time.Now().Add(patience))
	f.t.Cleanup(func() { conn.Close() })
	return conn
}

// stream connects a rank of f to a rank of to.
func (f *facet) stream(rank int, to *facet, toRank int) (out, in net.Conn) {
	f.t.Helper()
	out, in = f.connect(lan.Outbound, rank, to.own.Addr(toRank)), to.connect(lan.Inbound, toRank, wire.Addr{})
	sender := make([]byte, wire.AddrSize)
	if _, err := io.ReadFull(in, sender); err != nil || wire.ParseAddr(sender) != f.own.Addr(rank) {
		f.t.Fatalf("the stream is from %+v (%v), not %+v", wire.ParseAddr(sender), err, f.own.Addr(rank))
	}
	return out, in
}

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

// transfer checks that size bytes cross intact, and calls midway when half have been written.
func transfer(t testing.TB, out, in net.Conn, size int, midway func()) {
	t.Helper()
	data := noise(size)
	received := make(chan []byte)
	go func() {
		got, _ := io.ReadAll(in)
		received <- got
	}()
	_, _ = out.Write(data[:size/2])
	if midway != nil {
		midway()
	}
	_, _ = out.Write(data[size/2:])
	out.Close()
	if got := <-received; !bytes.Equal(got, data) {
		t.Fatalf("%d bytes arrived of %d, or they differ", len(got), size)
	}
}

func (f *facet) event() Event {
	f.t.Helper()
	select {
	case e := <-f.Events():
		return e
	case <-time.After(patience):
		f.t.Fatal("no event came")
		return Event{}
	}
}

func (f *facet) expectLost(index, incarnation int, cause string) {
	f.t.Helper()
	e := f.event()
	if e.Lost == nil || e.Lost.Index != index || e.Lost.Incarnation != incarnation || !strings.Contains(e.Lost.Cause, cause) {
		f.t.Fatalf("got %+v (lost: %+v), want the loss of facet %d.%d with %q", e, e.Lost, index, incarnation, cause)
	}
}

func (f *facet) expectRefusal(cause string) {
	f.t.Helper()
	if _, err := f.Meet(deadline(f.t)); err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "gave up") {
		f.t.Fatalf("Meet returned %v, want a refusal with %q", err, cause)
	}
}

func (f *facet) expectLog(text string) {
	f.t.Helper()
	eventually(f.t, "the log line "+text, func() bool {
		f.logMu.Lock()
		defer f.logMu.Unlock()
		return strings.Contains(f.log.String(), text)
	})
}

func (f *facet) close() {
	f.t.Helper()
	if err := f.Close(deadline(f.t)); err != nil {
		f.t.Fatal(err)
	}
}

// vanish ends the gateway as a power cut would: with no goodbye.
func (f *facet) vanish() { f.closing.Do(f.shutDown) }

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for began := time.Now(); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Since(began) > patience {
			t.Fatalf("still waiting for %s", what)
		}
	}
}

// freeAddress returns a loopback address that is free for TCP and UDP.
func freeAddress(t testing.TB) string {
	server, stop := startRelay(t, "127.0.0.1:0", "")
	defer stop()
	return server.Addr().String()
}
