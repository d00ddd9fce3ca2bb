package bridge_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"
	"golang.org/x/net/nettest"

	"github.com/gompirun/gompi/bridge"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// job returns a configuration without Self, and runs its relay. A name that ends in "?" is optional.
func job(t *testing.T, names ...string) bridge.Config {
	relay, err := bridge.ListenRelay(bridge.RelayConfig{Address: "127.0.0.1:0"})
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(context.Background())
	var serving sync.WaitGroup
	serving.Go(func() { relay.Serve(ctx) })
	t.Cleanup(func() { stop(); serving.Wait() })
	c := bridge.Config{Key: bridge.NewKey(), Relay: relay.Addr().String()}
	for _, name := range names {
		name, optional := strings.CutSuffix(name, "?")
		c.Sites = append(c.Sites, bridge.Site{Name: name, Optional: optional, Listen: loopbackPort(t)})
	}
	return c
}

// loopbackPort returns an address that is free for TCP and UDP. A site that listens there stays on this host.
func loopbackPort(t *testing.T) string {
	relay, err := bridge.ListenRelay(bridge.RelayConfig{Address: "127.0.0.1:0"})
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	stop()
	relay.Serve(ctx)
	return relay.Addr().String()
}

func join(t *testing.T, c bridge.Config, names ...string) []*bridge.Node {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	nodes, failures := make([]*bridge.Node, len(names)), make([]error, len(names))
	var joining sync.WaitGroup
	for i, name := range names {
		c := c
		c.Self = name
		joining.Go(func() { nodes[i], failures[i] = bridge.Join(ctx, c) })
	}
	joining.Wait()
	if err := errors.Join(failures...); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		for _, n := range nodes {
			_ = n.Close(ctx)
		}
	})
	return nodes
}

func connect(ctx context.Context, from, to *bridge.Node, site string) (out, in net.Conn, err error) {
	if out, err = from.Dial(ctx, site); err == nil {
		in, err = to.Listener().Accept()
	}
	return out, in, err
}

func TestConn(t *testing.T) {
	nodes := join(t, job(t, "a", "b"), "a", "b")
	nettest.TestConn(t, func() (c1, c2 net.Conn, stop func(), err error) {
		c1, c2, err = connect(t.Context(), nodes[0], nodes[1], "b")
		return c1, c2, func() { c1.Close(); c2.Close() }, err
	})
}

func TestHalfClose(t *testing.T) {
	nodes := join(t, job(t, "a", "b"), "a", "b")
	out, in, err := connect(t.Context(), nodes[0], nodes[1], "b")
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(out.LocalAddr(), out.RemoteAddr(), in.RemoteAddr(), nodes[1].Listener().Addr()); got != "a b a b" {
		t.Errorf("the addresses are %s", got)
	}
	fmt.Fprint(out, "question")
	if err := out.(interface{ CloseWrite() error }).CloseWrite(); err != nil {
		t.Fatal(err)
	}
	if _, err := out.Write([]byte("more")); err == nil {
		t.Error("a write after CloseWrite succeeded")
	}
	question, _ := io.ReadAll(in)
	fmt.Fprintf(in, "answer to %s", question)
	in.Close()
	if got, err := io.ReadAll(out); string(got) != "answer to question" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAnOptionalSiteLeavesAndComesAgain(t *testing.T) {
	c := job(t, "a", "spot?")
	a := join(t, c, "a")[0]
	for range 2 {
		dialled := make(chan net.Conn)
		go func() {
			conn, _ := a.Dial(t.Context(), "spot")
			dialled <- conn
		}()
		spot := join(t, c, "spot")[0]
		in, err := spot.Listener().Accept()
		if err != nil {
			t.Fatal(err)
		}
		out := <-dialled
		fmt.Fprint(in, "last words")
		if err := spot.Close(t.Context()); err != nil {
			t.Fatal(err)
		}
		// It did not close the connection, so what it wrote may not be all.
		if got, err := io.ReadAll(out); string(got) != "last words" || err == nil || !strings.Contains(err.Error(), "its program has ended") {
			t.Errorf("got %q, %v", got, err)
		}
		if _, err := in.Read(make([]byte, 1)); !errors.Is(err, net.ErrClosed) {
			t.Errorf("a read at the closed node got %v", err)
		}
		if _, err := spot.Listener().Accept(); !errors.Is(err, net.ErrClosed) {
			t.Errorf("Accept at the closed node got %v", err)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for cause, spoil := range map[string]func(*bridge.Config){
		"no Key":              func(c *bridge.Config) { c.Key = bridge.Key{} },
		"not among the Sites": func(c *bridge.Config) { c.Self = "z" },
		"two sites are named": func(c *bridge.Config) { c.Sites[1].Name = "a" },
		"no way to meet":      func(c *bridge.Config) { c.Relay, c.Sites = "", []bridge.Site{{Name: "a"}, {Name: "b"}} },
		"waiting for site b":  func(*bridge.Config) {},
	} {
		c := job(t, "a", "b")
		c.Self = "a"
		spoil(&c)
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		if _, err := bridge.Join(ctx, c); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
		cancel()
	}
}

func TestAKeyStaysOutOfLogs(t *testing.T) {
	c := bridge.Config{Key: bridge.NewKey()}
	if again, err := bridge.ParseKey(c.Key.Reveal() + "\r\n"); again != c.Key || err != nil {
		t.Errorf("the key came back as another (%v)", err)
	}
	for _, verb := range []string{"%v", "%+v", "%#v", "%x"} {
		if got := fmt.Sprintf(verb, c); !strings.Contains(got, "(job key)") {
			t.Errorf("%s gives %s", verb, got)
		}
	}
}
