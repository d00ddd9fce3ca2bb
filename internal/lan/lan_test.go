package lan

import (
	"context"
	"net"
	"net/netip"
	"strings"
	"testing"

	"github.com/gompirun/gompi/internal/wire"
)

func serve(t *testing.T, secret string, self wire.Addr) ([]netip.AddrPort, <-chan Hello) {
	listener, addrs, err := Listen(Config{Local: true})
	if err != nil {
		t.Fatal(err)
	}
	hellos, served := make(chan Hello, 1), make(chan error)
	go func() {
		served <- Serve(t.Context(), listener, []byte(secret), self, func(conn net.Conn, h Hello) {
			conn.Close()
			hellos <- h
		})
	}()
	t.Cleanup(func() {
		if err := <-served; err != nil {
			t.Error(err)
		}
	})
	return addrs, hellos
}

func TestDialPassesOverSilentAndWrongListeners(t *testing.T) {
	want := Hello{Purpose: RankToRank, From: wire.Addr{Rank: 1}, To: wire.Addr{Facet: 2, Rank: 3}}
	silent, addrs, err := Listen(Config{Local: true})
	if err != nil {
		t.Fatal(err)
	}
	defer silent.Close()
	otherRank, _ := serve(t, "secret", wire.Addr{Rank: 4})
	otherJob, _ := serve(t, "another", want.To)
	right, hellos := serve(t, "secret", want.To)
	conn, err := Dial(t.Context(), append(addrs, otherRank[0], otherJob[0], right[0]), []byte("secret"), want)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if got := <-hellos; got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestWrongSecretIsNamed(t *testing.T) {
	addrs, _ := serve(t, "secret", wire.Addr{})
	if _, err := Dial(t.Context(), addrs, []byte("guess"), Hello{}); err == nil || !strings.Contains(err.Error(), "another job secret") {
		t.Errorf("got %v", err)
	}
}

func TestListenerRefusesAWrongProof(t *testing.T) {
	dialler, listener := net.Pipe()
	go func() {
		mine, _ := greet(dialler, []byte("secret"), Hello{})
		mine[0]++
		_, _ = dialler.Write(mine)
	}()
	if _, err := Verify(listener, []byte("secret"), wire.Addr{}); err == nil {
		t.Error("accepted")
	}
}

func TestDialStopsWithItsContext(t *testing.T) {
	silent, addrs, err := Listen(Config{Local: true})
	if err != nil {
		t.Fatal(err)
	}
	defer silent.Close()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Dial(ctx, addrs, nil, Hello{}); err == nil {
		t.Error("connected")
	}
}

func TestFullPortRangeIsNamed(t *testing.T) {
	taken, addrs, err := Listen(Config{Local: true})
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	port := addrs[0].Port()
	if _, _, err := Listen(Config{Local: true, LowPort: port, HighPort: port}); err == nil || !strings.Contains(err.Error(), EnvPorts) {
		t.Errorf("got %v", err)
	}
}

func FuzzParseConfig(f *testing.F) {
	f.Add("10.1.2.3/16", " 7000 - 7100 ")
	f.Add("eth0", "9-1")
	f.Fuzz(func(t *testing.T, cidr, ports string) {
		if c, err := ParseConfig(cidr, ports); err == nil && (c.LowPort > c.HighPort || c.Net != c.Net.Masked()) {
			t.Errorf("accepted %+v", c)
		}
	})
}

func FuzzHello(f *testing.F) {
	f.Add(Hello{Purpose: RankToGateway, To: wire.Addr{Facet: 1}}.encode())
	f.Fuzz(func(t *testing.T, b []byte) {
		const fixed = helloSize - nonceSize
		if h, err := parseHello(b); err == nil && string(h.encode()[:fixed]) != string(b[:fixed]) {
			t.Errorf("%x came back as %+v", b, h)
		}
	})
}
