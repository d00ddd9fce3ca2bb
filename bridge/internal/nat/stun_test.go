package nat

import (
	"net"
	"net/netip"
	"slices"
	"testing"

	"github.com/pion/stun/v2"
)

func TestClassify(t *testing.T) {
	own := []netip.Addr{netip.MustParseAddr("192.0.2.1"), netip.MustParseAddr("2001:db8::1")}
	for _, test := range []struct {
		want    Kind
		answers []string
	}{
		{NoUDP, nil},
		{None, []string{"192.0.2.1:7"}},
		{Cone, []string{"203.0.113.1:7"}},
		{Cone, []string{"203.0.113.1:9", "203.0.113.1:9"}},
		{Cone, []string{"203.0.113.1:7", "[2001:db8::1]:7"}},
		{Symmetric, []string{"203.0.113.1:9"}},
		{Symmetric, []string{"203.0.113.1:7", "203.0.113.1:9"}},
	} {
		var answers []netip.AddrPort
		for _, text := range test.answers {
			answers = append(answers, netip.MustParseAddrPort(text))
		}
		if got := classify(answers, own, 7); got != test.want {
			t.Errorf("%v: got %q, want %q", answers, got, test.want)
		}
	}
}

func TestDiscoverAsksAgainAndSkipsJunk(t *testing.T) {
	loopback := netip.MustParseAddr("127.0.0.1")
	server, err := net.ListenUDP("udp", &net.UDPAddr{IP: loopback.AsSlice()})
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	go func() {
		packet := make([]byte, 1500)
		for first := true; ; first = false {
			n, from, err := server.ReadFromUDPAddrPort(packet)
			if err != nil {
				return
			}
			answer := AnswerSTUN(packet[:n], from)
			if first {
				answer = answer[:len(answer)-3]
			}
			_, _ = server.WriteToUDPAddrPort(answer, from)
		}
	}()
	socket, err := Open(loopback, 0)
	if err != nil {
		t.Fatal(err)
	}
	socket.Start()
	defer socket.Close()
	kind, mapped := NoUDP, []netip.AddrPort(nil)
	for tries := 0; kind == NoUDP && tries < 50; tries++ { // a busy host can miss the time limit
		kind, mapped = socket.Discover(t.Context(), []netip.AddrPort{AddrPort(server.LocalAddr())})
	}
	if kind != None || !slices.Equal(mapped, []netip.AddrPort{netip.AddrPortFrom(loopback, socket.Port())}) {
		t.Errorf("got %q at %v", kind, mapped)
	}
}

func FuzzSTUN(f *testing.F) {
	from := netip.MustParseAddrPort("192.0.2.1:7")
	question := stun.MustBuild(stun.TransactionID, stun.BindingRequest).Raw
	f.Add(question)
	f.Add(AnswerSTUN(question, from))
	f.Fuzz(func(t *testing.T, packet []byte) {
		if message := (&stun.Message{Raw: packet}); message.Decode() == nil {
			readMapped(message, new(stun.XORMappedAddress))
		}
		if answer := AnswerSTUN(packet, from); len(answer) > 2*len(packet) {
			t.Errorf("%d bytes answer %d", len(answer), len(packet))
		}
	})
}
