package node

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

	"github.com/gompirun/gompi/bridge/internal/jobkey"
	"github.com/gompirun/gompi/bridge/internal/link"
	"github.com/gompirun/gompi/bridge/internal/relay"
	"github.com/gompirun/gompi/internal/mesh"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const patience = 90 * time.Second

// job returns the configuration of the first site of a job on loopback. A name that ends in "?" is optional.
func job(names ...string) Config {
	c := Config{Words: GompirunWords, Config: mesh.Config{Key: jobkey.New().Reveal(), Job: "test", Greeting: []byte("hello"), Loopback: true}}
	for _, name := range names {
		name, optional := strings.CutSuffix(name, "?")
		c.Sites = append(c.Sites, mesh.Site{Name: name, Optional: optional})
	}
	return c
}

func throughRelay(c Config, address string) Config {
	c.Relay, c.forbid = address, func(r link.Route) bool { return !r.Relayed() }
	return c
}

// A site is a node, with what its user would do to it.
type site struct {
	*Node
	t        testing.TB
	own      mesh.Member
	listener net.Listener

	logMu sync.Mutex
	log   strings.Builder
}

func start(t testing.TB, c Config, self int) *site {
	t.Helper()
	f := &site{t: t}
	c.Self = self
	c.Logf = func(format string, args ...any) {
		f.logMu.Lock()
		defer f.logMu.Unlock()
		fmt.Fprintf(&f.log, format+"\n", args...)
	}
	var err error
	if f.Node, err = Start(c); err != nil {
		t.Fatal(err)
	}
	f.listener = f.Listen("test")
	t.Cleanup(func() {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_ = f.Close(ctx)
	})
	return f
}

func introduce(sites ...*site) {
	for _, a := range sites {
		for _, b := range sites {
			a.Introduce(b.config.Self, b.Addresses())
		}
	}
}

func deadline(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	return ctx
}

func meet(sites ...*site) {
	for _, f := range sites {
		f.t.Helper()
		all, err := f.Meet(deadline(f.t))
		if err != nil {
			f.t.Fatal(err)
		}
		f.own = all[f.config.Self]
	}
}

func pair(t testing.TB, c Config) (a, b *site) {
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

// stream connects f to another site.
func (f *site) stream(to *site) (out, in net.Conn) {
	f.t.Helper()
	out, err := f.Dial(deadline(f.t), to.config.Self, "test")
	if err == nil {
		in, err = to.listener.Accept()
	}
	if err != nil {
		f.t.Fatal(err)
	}
	_ = out.SetDeadline(time.Now().Add(patience))
	_ = in.SetDeadline(time.Now().Add(patience))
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

func (f *site) event() mesh.Event {
	f.t.Helper()
	select {
	case e := <-f.Events():
		return e
	case <-time.After(patience):
		f.t.Fatal("no event came")
		return mesh.Event{}
	}
}

func (f *site) expectLost(index, incarnation int, cause string) {
	f.t.Helper()
	e := f.event()
	if e.Lost == nil || e.Site != index || e.Incarnation != incarnation || !strings.Contains(e.Lost.Error(), cause) {
		f.t.Fatalf("got %+v (lost: %+v), want the loss of facet %d.%d with %q", e, e.Lost, index, incarnation, cause)
	}
}

func (f *site) expectRefusal(cause string) {
	f.t.Helper()
	if _, err := f.Meet(deadline(f.t)); err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "gave up") {
		f.t.Fatalf("Meet returned %v, want a refusal with %q", err, cause)
	}
}

func (f *site) expectLog(text string) {
	f.t.Helper()
	eventually(f.t, "the log line "+text, func() bool {
		f.logMu.Lock()
		defer f.logMu.Unlock()
		return strings.Contains(f.log.String(), text)
	})
}

func (f *site) close() {
	f.t.Helper()
	if err := f.Close(deadline(f.t)); err != nil {
		f.t.Fatal(err)
	}
}

// vanish ends the node as a power cut would: with no goodbye.
func (f *site) vanish() { f.closing.Do(f.shutDown) }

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
