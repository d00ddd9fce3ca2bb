package node

import (
	"context"
	"crypto/tls"
	"encoding/binary"
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/quic-go/quic-go"

	"github.com/gompirun/gompi/bridge/internal/jobkey"
	"github.com/gompirun/gompi/bridge/internal/link"
	"github.com/gompirun/gompi/bridge/internal/record"
)

func TestMismatchesAreNamed(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		name, cause string
		spoil       func(*Config)
		both        bool // the site that was waiting gives up too
	}{
		{"key", "different job key", func(c *Config) { c.Key = jobkey.New().Reveal() }, false},
		{"file", "different job file", func(c *Config) { c.Digest[0]++ }, true},
		{"lanes", "allows only", func(c *Config) { c.Lanes = "tcp" }, true},
	} {
		for _, way := range []string{"listen", "relay"} {
			t.Run(test.name+"/"+way, func(t *testing.T) {
				t.Parallel()
				c := job("a", "b")
				c.Lanes = "quic"
				if way == "listen" {
					c.Sites[0].Listen = freeAddress(t)
				} else {
					server, _ := startRelay(t, "127.0.0.1:0", "")
					c.Relay = server.Addr().String()
				}
				a := start(t, c, 0)
				eventually(t, "the first site to be ready", func() bool {
					return c.Relay == "" || a.rendezvous.view().session != nil
				})
				wrong := c
				test.spoil(&wrong)
				b := start(t, wrong, 1)
				b.expectRefusal(test.cause)
				b.close()
				if test.both {
					a.expectRefusal(test.cause)
					return
				}
				a.expectLog(test.cause)
				meet(start(t, c, 1), a)
			})
		}
	}
}

func TestAnotherVersionIsNamed(t *testing.T) {
	c := job("a", "b")
	a := start(t, c, 0)
	conn := dialLane(t, a, a.key)
	newer := a.self
	newer.Version, newer.Site = 99, 1
	_ = record.Write(conn, hello{identity: newer})
	_ = record.Write(conn, verdict{})
	a.expectRefusal("protocol version 99")
}

func TestRelayTokens(t *testing.T) {
	server, _ := startRelay(t, "127.0.0.1:0", "sesame")
	c := job("a", "b")
	c.Relay = server.Addr().String()
	start(t, c, 0).expectRefusal("a token is required")
	c.RelayToken = "barley"
	start(t, c, 0).expectRefusal("the token is wrong")
	c.RelayToken = "sesame\r" // as from a file with CRLF
	pair(t, c)
}

func TestJobsShareAKeyAndARelay(t *testing.T) {
	server, _ := startRelay(t, "127.0.0.1:0", "")
	c := job("a", "b")
	c.Relay = server.Addr().String()
	other := c
	other.Job = "other"
	a, y := start(t, c, 0), start(t, other, 1)
	a.expectLog(`for the job "other"`)
	meet(start(t, c, 1), start(t, other, 0), a, y)
}

func TestBadConfigurations(t *testing.T) {
	busy := start(t, job("a", "b"), 0).Addresses()[0].String()
	for cause, spoil := range map[string]func(*Config){
		"a job key is":       func(c *Config) { c.Key = "" },
		"auto, quic or tcp":  func(c *Config) { c.Lanes = "udp" },
		"a host and port":    func(c *Config) { c.Sites[1].Listen = "example" },
		"cannot listen":      func(c *Config) { c.Sites[0].Listen = busy },
		"cannot be optional": func(c *Config) { c.Sites[0].Optional = true },
	} {
		c := job("a", "b")
		spoil(&c)
		if _, err := Start(c); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func dialLane(t *testing.T, f *site, key jobkey.Key) *tls.Conn {
	t.Helper()
	config := key.LaneTLS()
	config.VerifyConnection = nil
	conn, err := tls.Dial("tcp", f.Addresses()[0].String(), config)
	if err != nil {
		t.Fatal(err)
	}
	_ = conn.SetDeadline(time.Now().Add(patience))
	t.Cleanup(func() { conn.Close() })
	return conn
}

func TestBadInputLeavesAJobAlone(t *testing.T) {
	server, _ := startRelay(t, "127.0.0.1:0", "")
	c := job("a", "b")
	c.Relay = server.Addr().String()
	a, b := pair(t, c)
	out, in := a.stream(b)
	transfer(t, out, in, 2<<20, func() {
		junk := noise(1 << 16)
		for _, address := range []string{c.Relay, a.Addresses()[0].String()} {
			for _, network := range []string{"tcp", "udp"} {
				for i := range 40 {
					conn, err := net.Dial(network, address)
					if err != nil {
						t.Fatal(err)
					}
					_, _ = conn.Write(junk[i*1400:][:1+i*35])
					conn.Close()
				}
			}
		}
		if n, _ := io.Copy(io.Discard, dialLane(t, a, jobkey.New())); n > 0 {
			t.Errorf("a stranger was told %d bytes", n)
		}
		oversized := dialLane(t, a, a.key)
		_, _ = oversized.Write(binary.LittleEndian.AppendUint32(nil, 1<<31))
		_, _ = io.Copy(io.Discard, oversized)

		double := start(t, c, 1)
		eventually(t, "the refusal of a second facet b", func() bool { return strings.Contains(double.awaited(), "another run") })
	})
	if lanes := a.dialers[1].demand(link.DirectQUIC); !lanes.linked {
		t.Error("the link is down")
	}
}

func TestARefusedRunTakesNoRouteFromTheLink(t *testing.T) {
	c := job("a", "b")
	a, b := pair(t, c)
	double := hello{identity: b.self}
	double.Run, double.Lanes = "another", "tcp"
	if v := a.roster.vet(double, link.DirectTCP); v.Refusal == "" {
		t.Fatal("a second facet b was accepted")
	}
	if !c.allows(link.DirectQUIC, a.roster.standing(1).lanes) {
		t.Error("the link may no longer use QUIC")
	}
}

func TestAListenThatCannotBeDialledIsNamed(t *testing.T) {
	_, port, _ := net.SplitHostPort(freeAddress(t))
	for host, cause := range map[string]string{"0.0.0.0": "names no host", "": "names no host", "127.0.0.1": "a loopback address", "typo.invalid": "cannot look up typo.invalid"} {
		c := job("a", "b")
		c.Sites[1].Listen = net.JoinHostPort(host, port)
		a := start(t, c, 0)
		if host == "typo.invalid" {
			a.dialers[1].book.noteLookup(&net.DNSError{Name: host}) // a job on loopback asks no resolver
		}
		if got := a.awaited(); !strings.Contains(got, cause) {
			t.Errorf("it waits for %s, want %q", got, cause)
		}
	}
}

func TestQUICHandshakesAreBounded(t *testing.T) {
	c := job("a", "b")
	c.Lanes = "quic"
	a := start(t, c, 0)
	ctx, abandon := context.WithCancel(t.Context())
	defer abandon()
	for i := range maxQUICHandshakes + 1 {
		if _, err := a.sockets.udp.QUIC.ConnContext(ctx, &quic.ClientInfo{}); (err != nil) != (i == maxQUICHandshakes) {
			t.Fatalf("handshake %d got %v", i+1, err)
		}
	}
	abandon()
	b := start(t, c, 1)
	b.Introduce(0, a.Addresses())
	meet(a, b)
	eventually(t, "open lanes not to count", func() bool { return a.sockets.handshakes.Load() == 0 })
}
