package bridge

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gompirun/gompi/bridge/internal/link"
	"github.com/gompirun/gompi/internal/lan"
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
			out, in := a.stream(1, b, 0)
			transfer(t, out, in, size, nil)
			out, in = b.stream(0, a, 1)
			transfer(t, out, in, size/2, nil)
			a.close()
			if s := a.Stats()[0]; s.Facet != 1 || s.Sent != size+labelSize || s.Received != size/2+labelSize {
				t.Errorf("stats are %+v", s)
			}
			b.expectLost(0, 0, "has ended")
		})
	}
}

func TestMeetDescribesTheJob(t *testing.T) {
	c := job("a", "b", "c", "spot?")
	var facets []*facet
	for i := range 3 {
		c.Hosts = []string{fmt.Sprint("host", i)}
		facets = append(facets, start(t, c, i))
	}
	introduce(facets...)
	for _, f := range facets {
		all, err := f.Meet(deadline(t))
		if got, want := fmt.Sprint(all), "[{0 0 a false [host0]} {1 0 b false [host1]} {2 0 c false [host2]} {3 0 spot true []}]"; err != nil || got != want {
			t.Errorf("Meet returned %s, %v", got, err)
		}
	}
}

func TestListenNeedsNoRelayInEitherOrder(t *testing.T) {
	for first := range 2 {
		c := job("a", "b")
		c.Facets[1].Listen = freeAddress(t)
		early := start(t, c, first)
		time.Sleep(50 * time.Millisecond)
		meet(start(t, c, 1-first), early)
	}
}

func TestCloseDeliversNoticesAndStreamsFirst(t *testing.T) {
	c := job("a", "b")
	a, b := start(t, c, 0), start(t, c, 1)
	notices := [][]byte{[]byte("before the meeting"), noise(MaxNotice), {}, []byte("last")}
	a.Notify(1, notices[0])
	introduce(a, b)
	meet(a, b)
	out, in := a.stream(0, b, 0)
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

func TestAStuckRankHoldsUpOnlyItsOwnSenders(t *testing.T) {
	a, b := pair(t, job("a", "b"))
	stuck, _ := a.stream(0, b, 0)
	var written atomic.Int64
	released := make(chan struct{})
	go func() {
		defer close(released)
		for block := make([]byte, 1<<20); ; written.Add(1 << 20) {
			if _, err := stuck.Write(block); err != nil {
				return
			}
		}
	}()
	eventually(t, "the window to fill", func() bool { return written.Load() > 24<<20 })
	out, in := a.stream(0, b, 1)
	transfer(t, out, in, 1<<20, nil)
	a.Notify(1, []byte("through"))
	if e := b.event(); string(e.Notice) != "through" {
		t.Errorf("got %+v", e)
	}
	if sent := a.Stats()[0].Sent; sent > int64(a.config.window()) {
		t.Errorf("%d bytes went to a rank that reads nothing", sent)
	}
	b.RankGone(0)
	select {
	case <-released:
	case <-time.After(patience / 2):
		t.Fatal("the sender is still held up")
	}
}

func TestOptionalFacetsComeAndGo(t *testing.T) {
	server, _ := startRelay(t, "127.0.0.1:0", "")
	c := job("a", "b", "x?", "y?")
	c.Relay = server.Addr().String()
	y := start(t, c, 3)
	a, b := pair(t, c)
	meet(y)
	for _, f := range []*facet{a, b} {
		if e := f.event(); e.Joined == nil || e.Joined.Index != 3 || e.Joined.Incarnation != 1 {
			t.Fatalf("got %+v", e)
		}
	}
	for incarnation := 1; incarnation <= 2; incarnation++ {
		x := start(t, c, 2)
		meet(x)
		x.Notify(1, []byte("hello"))
		for _, f := range []*facet{a, b, y} {
			e := f.event()
			if e.Joined == nil || e.Joined.Index != 2 || e.Joined.Incarnation != incarnation || !slices.Equal(e.Joined.Hosts, c.Hosts) {
				t.Fatalf("got %+v", e)
			}
		}
		if e := b.event(); string(e.Notice) != "hello" || x.own.Incarnation != incarnation {
			t.Fatalf("got %+v from incarnation %d", e, x.own.Incarnation)
		}
		out, in := y.stream(0, x, 1)
		transfer(t, out, in, 1000, nil)
		x.close()
		for _, f := range []*facet{a, b, y} {
			f.expectLost(2, incarnation, "has ended")
		}
		if _, err := a.connect(lan.Outbound, 0, x.own.Addr(0)).Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
			t.Errorf("a stream to a facet that has left got %v", err)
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

func TestAFacetMayStartAgainBeforeTheMeeting(t *testing.T) {
	c := job("a", "b", "c")
	a, b := start(t, c, 0), start(t, c, 1)
	introduce(a, b)
	eventually(t, "a link", func() bool { return len(a.Stats()) == 1 && len(b.Stats()) == 1 })
	b.close()
	b, third := start(t, c, 1), start(t, c, 2)
	introduce(a, b, third)
	meet(a, b, third)
}

func TestAFacetIsLostPastTheOutageLimit(t *testing.T) {
	t.Parallel()
	c := job("a", "b")
	c.OutageLimit = 4 * time.Second
	a, b := pair(t, c)
	out, _ := a.stream(0, b, 0)
	b.vanish()
	a.expectLost(1, 0, "unreachable for 4s")
	if _, err := out.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		t.Errorf("a stream to the lost facet got %v", err)
	}
}

func TestARestartIsALoss(t *testing.T) {
	t.Parallel()
	c := job("a", "b")
	c.Facets[0].Listen = freeAddress(t)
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
			out, in := a.stream(0, b, 0)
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
	out, in := a.stream(0, b, 0)
	var relayed int64
	transfer(t, out, in, 8<<20, func() {
		eventually(t, "the first half", func() bool { return b.Stats()[0].Received > 4<<20 })
		open.Store(true)
		a.sites[1].announce()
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
		_, _, ofB := a.sites[1].atRelay()
		_, _, ofA := b.sites[0].atRelay()
		return ofA == nil && ofB == nil
	})
	open.Store(true)
	a.sites[1].announce()
	b.sites[0].announce()
	eventually(t, "a new lane", func() bool { return a.sites[1].demand(link.DirectQUIC).have > 0 })
}

func BenchmarkMeetAndClose(b *testing.B) {
	for b.Loop() {
		x, y := pair(b, job("a", "b"))
		x.close()
		y.close()
	}
}

func BenchmarkLoopback(b *testing.B) {
	for _, lanes := range []string{"auto", "quic", "tcp"} {
		c := job("a", "b")
		c.Lanes = lanes
		x, y := pair(b, c)
		out, in := x.stream(0, y, 0)
		back, home := y.stream(0, x, 0)
		b.Run(lanes+"/round-trip", func(b *testing.B) {
			word := make([]byte, 40)
			for b.Loop() {
				_, _ = out.Write(word)
				_, _ = io.ReadFull(in, word)
				_, _ = back.Write(word)
				_, _ = io.ReadFull(home, word)
			}
		})
		b.Run(lanes+"/stream", func(b *testing.B) {
			const size = 1 << 20
			b.SetBytes(size)
			go func(blocks int) {
				for block := make([]byte, size); blocks > 0; blocks-- {
					_, _ = out.Write(block)
				}
			}(b.N)
			block := make([]byte, size)
			for range b.N {
				if _, err := io.ReadFull(in, block); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
