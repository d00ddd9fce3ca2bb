package node

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/gompirun/gompi/bridge/internal/link"
	"github.com/gompirun/gompi/internal/mesh"
)

func TestStreamsCrossEveryRoute(t *testing.T) {
	for _, test := range []struct{ lanes, path string }{
		{"auto", "direct TCP, small messages by direct QUIC"},
		{"quic", "direct QUIC"},
		{"tcp", "direct TCP"},
		{"auto", "relayed TCP, small messages by relayed QUIC"},
		{"quic", "relayed QUIC"},
		{"tcp", "relayed TCP"},
	} {
		t.Run(test.path, func(t *testing.T) {
			c := job("a", "b")
			c.Lanes = test.lanes
			if strings.HasPrefix(test.path, "relayed") {
				server, _ := startRelay(t, "127.0.0.1:0", "")
				c = throughRelay(c, server.Addr().String())
			}
			a, b := pair(t, c)
			eventually(t, "the path "+test.path, func() bool { return a.Stats()[0].Path == test.path })
			const size = 3 << 20
			out, in := a.stream(b)
			transfer(t, out, in, size, nil)
			out, in = b.stream(a)
			transfer(t, out, in, size/2, nil)
			a.close()
			if s := a.Stats()[0]; s.Site != 1 || s.Sent != size || s.Received != size/2 {
				t.Errorf("stats are %+v", s)
			}
			b.expectLost(0, 0, "has ended")
		})
	}
}

func TestMeetDescribesTheJob(t *testing.T) {
	c := job("a", "b", "c", "spot?")
	var sites []*site
	for i := range 3 {
		c.Greeting = []byte{byte(i)}
		sites = append(sites, start(t, c, i))
	}
	introduce(sites...)
	for _, f := range sites {
		all, err := f.Meet(deadline(t))
		if got, want := fmt.Sprint(all), "[{0 0 [0]} {1 0 [1]} {2 0 [2]} {3 0 []}]"; err != nil || got != want {
			t.Errorf("Meet returned %s, %v", got, err)
		}
	}
}

func TestListenNeedsNoRelayInEitherOrder(t *testing.T) {
	for first := range 2 {
		c := job("a", "b")
		c.Sites[1].Listen = freeAddress(t)
		early := start(t, c, first)
		time.Sleep(50 * time.Millisecond)
		meet(start(t, c, 1-first), early)
	}
}

func TestCloseDeliversNoticesAndStreamsFirst(t *testing.T) {
	c := job("a", "b")
	a, b := start(t, c, 0), start(t, c, 1)
	notices := [][]byte{[]byte("before the meeting"), noise(mesh.MaxNotice), {}, []byte("last")}
	a.Notify(1, notices[0])
	introduce(a, b)
	meet(a, b)
	out, in := a.stream(b)
	data := noise(1 << 20)
	if _, err := out.Write(data); err != nil {
		t.Fatal(err)
	}
	out.Close()
	for _, notice := range notices[1:] {
		a.Notify(1, notice)
	}
	a.close()
	for i, want := range notices {
		if e := b.event(); e.Notice == nil || !bytes.Equal(e.Notice, want) {
			t.Fatalf("notice %d has %d bytes, not %d", i, len(e.Notice), len(want))
		}
	}
	if got, err := io.ReadAll(in); !bytes.Equal(got, data) {
		t.Errorf("%d bytes arrived (%v)", len(got), err)
	}
	b.expectLost(0, 0, "has ended")
}

func TestAStuckReaderHoldsUpOnlyItsOwnWriter(t *testing.T) {
	a, b := pair(t, job("a", "b"))
	stuck, unread := a.stream(b)
	released := make(chan error)
	go func() {
		_, err := io.Copy(stuck, rand.NewChaCha8([32]byte{}))
		released <- err
	}()
	eventually(t, "the window to fill", func() bool { return a.Stats()[0].Sent > 24<<20 })
	out, in := a.stream(b)
	transfer(t, out, in, 1<<20, nil)
	a.Notify(1, []byte("through"))
	if e := b.event(); string(e.Notice) != "through" {
		t.Errorf("got %+v", e)
	}
	if sent := a.Stats()[0].Sent; sent > int64(a.config.window()) {
		t.Errorf("%d bytes went to a connection that nobody reads", sent)
	}
	unread.Close()
	if err := <-released; !errors.Is(err, syscall.EPIPE) {
		t.Errorf("the writer got %v", err)
	}
}

func TestADialWaitsForItsService(t *testing.T) {
	a, b := pair(t, job("a", "b"))
	hasty, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := a.Dial(hasty, 1, "never"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	time.AfterFunc(20*time.Millisecond, func() { b.Listen("late") })
	if _, err := a.Dial(deadline(t), 1, "late"); err != nil {
		t.Error(err)
	}
	b.listener.Close()
	if _, err := a.Dial(deadline(t), 1, "test"); err == nil || !strings.Contains(err.Error(), "refused") {
		t.Errorf("got %v", err)
	}
}

func TestATunnelIsEnoughAndGivesWayToADirectPath(t *testing.T) {
	c := job("a", "b")
	a, b := start(t, c, 0), start(t, c, 1)
	near, far := net.Pipe()
	var tunnels sync.WaitGroup
	tunnels.Go(func() { _ = a.Tunnel(t.Context(), 1, near) })
	tunnels.Go(func() { _ = b.Tunnel(t.Context(), 0, far) })
	meet(a, b)
	out, in := a.stream(b)
	transfer(t, out, in, 4<<20, func() {
		if path := a.Stats()[0].Path; path != "ssh" {
			t.Errorf("the path is %s", path)
		}
		introduce(a, b)
		eventually(t, "a direct path", func() bool { return strings.HasPrefix(a.Stats()[0].Path, "direct TCP") })
		near.Close()
		tunnels.Wait()
	})
}

func TestWaitingForManySitesIsSummedUp(t *testing.T) {
	c := job(strings.Split("abcdefghijklmnopqrstuvwxyz", "")...)
	if got, want := start(t, c, 0).awaited(), "facets b, c, d and 22 more (its address is not known yet)"; got != want {
		t.Errorf("it waits for %s", got)
	}
}

func TestOptionalSitesComeAndGo(t *testing.T) {
	server, _ := startRelay(t, "127.0.0.1:0", "")
	c := job("a", "b", "x?", "y?")
	c.Relay = server.Addr().String()
	y := start(t, c, 3)
	a, b := pair(t, c)
	meet(y)
	for _, f := range []*site{a, b} {
		if e := f.event(); !e.Joined || e.Site != 3 || e.Incarnation != 1 {
			t.Fatalf("got %+v", e)
		}
	}
	for incarnation := 1; incarnation <= 2; incarnation++ {
		x := start(t, c, 2)
		meet(x)
		x.Notify(1, []byte("hello"))
		for _, f := range []*site{a, b, y} {
			e := f.event()
			if !e.Joined || e.Site != 2 || e.Incarnation != incarnation || !bytes.Equal(e.Greeting, c.Greeting) {
				t.Fatalf("got %+v", e)
			}
		}
		if e := b.event(); string(e.Notice) != "hello" || x.own.Incarnation != incarnation {
			t.Fatalf("got %+v from incarnation %d", e, x.own.Incarnation)
		}
		out, in := y.stream(x)
		transfer(t, out, in, 1000, nil)
		x.close()
		for _, f := range []*site{a, b, y} {
			f.expectLost(2, incarnation, "has ended")
		}
		for later, notYet := range []bool{false, true} {
			if _, err := a.Open(2, incarnation+later, mesh.StreamOptions{}); err == nil || errors.Is(err, mesh.ErrNotYet) != notYet {
				t.Errorf("a stream to incarnation %d got %v", incarnation+later, err)
			}
		}
	}

	b.close()
	a.expectLost(1, 0, "has ended")
	x := start(t, c, 2)
	meet(x)
	if e := x.event(); e.Lost == nil && x.event().Lost == nil {
		t.Error("a late facet was not told of the one that is lost")
	}
}

func TestASiteMayStartAgainBeforeTheMeeting(t *testing.T) {
	c := job("a", "b", "c")
	a, b := start(t, c, 0), start(t, c, 1)
	introduce(a, b)
	eventually(t, "a link", func() bool { return len(a.Stats()) == 1 && len(b.Stats()) == 1 })
	b.close()
	b, third := start(t, c, 1), start(t, c, 2)
	introduce(a, b, third)
	meet(a, b, third)
}

func TestASiteIsLostPastTheOutageLimit(t *testing.T) {
	t.Parallel()
	c := job("a", "b")
	c.OutageLimit = 4 * time.Second
	a, b := pair(t, c)
	out, _ := a.stream(b)
	b.vanish()
	a.expectLost(1, 0, "unreachable for 4s")
	if _, err := out.Read(make([]byte, 1)); err == nil || !strings.Contains(err.Error(), "unreachable") {
		t.Errorf("a stream to the lost facet got %v", err)
	}
}

func TestARestartIsALoss(t *testing.T) {
	t.Parallel()
	c := job("a", "b")
	c.Sites[0].Listen = freeAddress(t)
	a, b := pair(t, c)
	b.vanish()
	start(t, c, 1)
	a.expectLost(1, 0, "started again")
}

func TestAStreamOutlivesTheRelay(t *testing.T) {
	t.Parallel()
	for _, lanes := range []string{"tcp", "quic"} {
		t.Run(lanes, func(t *testing.T) {
			t.Parallel()
			server, stop := startRelay(t, "127.0.0.1:0", "")
			c := throughRelay(job("a", "b"), server.Addr().String())
			c.Lanes = lanes
			a, b := pair(t, c)
			out, in := a.stream(b)
			transfer(t, out, in, 8<<20, func() {
				stop()
				startRelay(t, c.Relay, "")
			})
		})
	}
}

func TestALinkLeavesTheRelayForADirectPath(t *testing.T) {
	server, _ := startRelay(t, "127.0.0.1:0", "")
	var open atomic.Bool
	c := job("a", "b")
	c.Relay, c.forbid = server.Addr().String(), func(r link.Route) bool { return !r.Relayed() && !open.Load() }
	a, b := pair(t, c)
	out, in := a.stream(b)
	var relayed int64
	transfer(t, out, in, 8<<20, func() {
		eventually(t, "the first half", func() bool { return b.Stats()[0].Received >= 4<<20 })
		open.Store(true)
		a.dialers[1].retry()
		eventually(t, "a direct path", func() bool { return a.Stats()[0].Path == "direct TCP, small messages by direct QUIC" })
		relayed = a.Stats()[0].Relayed
	})
	if more := a.Stats()[0].Relayed - relayed; relayed < 4<<20 || more > 2<<20 {
		t.Errorf("the relay carried %d bytes before there was a direct path, and %d after", relayed, more)
	}
}

func TestADirectLinkNeedsNoRelayForNewLanes(t *testing.T) {
	t.Parallel()
	server, stop := startRelay(t, "127.0.0.1:0", "")
	var open atomic.Bool
	c := job("a", "b")
	c.Relay, c.forbid = server.Addr().String(), func(r link.Route) bool { return r != link.DirectTCP && !open.Load() }
	a, b := pair(t, c)
	stop()
	eventually(t, "both to miss the relay", func() bool {
		_, _, ofB := a.dialers[1].atRelay()
		_, _, ofA := b.dialers[0].atRelay()
		return ofA == nil && ofB == nil
	})
	open.Store(true)
	a.dialers[1].retry()
	b.dialers[0].retry()
	eventually(t, "a new lane", func() bool { return a.dialers[1].demand(link.DirectQUIC).have > 0 })
}
