package boot

import (
	"bufio"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"syscall"
	"testing"

	"github.com/gompirun/gompi/internal/pmi"
	"github.com/gompirun/gompi/internal/wire"
)

func cardOn(host string) card {
	return card{Version: wire.Version, Host: host, Machine: []byte(host), Cores: firstCores(), Shares: true}
}

func TestLayoutSurvivesEncoding(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		cards := make([]card, 1+rng.IntN(40))
		for i := range cards {
			cards[i] = cardOn(fmt.Sprintf([]string{"node%03d", "n%d.lab", "gpu-9%d"}[rng.IntN(3)], rng.IntN(12)))
			cards[i].Shares = rng.IntN(8) != 0
		}
		want := newLayout(cards, "secret")
		encoded, _ := want.encode()
		if got, err := decodeLayout(encoded, len(cards)); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v, %v; want %+v", got, err, want)
		}
	}
}

func TestRankOfAnotherReleaseIsRefused(t *testing.T) {
	old := cardOn("a")
	old.Version = 1
	encoded, _ := newLayout([]card{cardOn("a"), old}, "").encode()
	if _, err := decodeLayout(encoded, 2); err == nil || !strings.Contains(err.Error(), "rebuild") {
		t.Error(err)
	}
}

func TestQuotaCrowdsAHost(t *testing.T) {
	c := cardOn("a")
	if c.Cores.SetInt64(0xff); crowded([]card{c, c, c}) {
		t.Error("3 ranks crowd 8 cores")
	}
	if c.Quota = 2; !crowded([]card{c, c, c}) {
		t.Error("3 ranks do not crowd a quota of 2")
	}
}

func FuzzLayout(f *testing.F) {
	encoded, _ := newLayout([]card{cardOn("n1"), cardOn("n2")}, "secret").encode()
	f.Add(encoded)
	f.Fuzz(func(t *testing.T, encoded []byte) {
		if l, err := decodeLayout(encoded, 2); err == nil && (len(l.hosts()) != 2 || l.neighbours(0) > 1) {
			t.Errorf("accepted %+v", l)
		}
	})
}

// mockPMI plays a launcher whose other ranks, eight to a host, have all put their cards.
type mockPMI map[string]string

func (store mockPMI) serve(conn *os.File) (requests int) {
	defer conn.Close()
	for lines := bufio.NewScanner(conn); lines.Scan(); requests++ {
		fields := map[string]string{}
		for field := range strings.FieldsSeq(lines.Text()) {
			name, value, _ := strings.Cut(field, "=")
			fields[name] = value
		}
		command, key := fields["cmd"], fields["key"]
		var rank int
		if _, err := fmt.Sscanf(key, "gompi-card%d.0", &rank); err == nil {
			encoded, _ := json.Marshal(cardOn(fmt.Sprintf("node%04d", rank/8)))
			fields["value"] = "e" + base64.RawURLEncoding.EncodeToString(encoded)
		}
		if value, given := fields["value"]; given {
			store[key] = value
		}
		reply := map[string]string{
			"init": "response_to_init", "get_my_kvsname": "my_kvsname kvsname=k", "put": "put_result",
			"get": "get_result value=" + store[key], "barrier_in": "barrier_out", "finalize": "finalize_ack",
		}[command]
		fmt.Fprintf(conn, "cmd=%s\n", reply)
	}
	return requests
}

func TestInitAmongTenThousandRanksTakesFewRequests(t *testing.T) {
	const ranks = 10_000
	store := mockPMI{}
	join := func(rank int) int {
		ends, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
		if err != nil {
			t.Fatal(err)
		}
		requests := make(chan int)
		go func() { requests <- store.serve(os.NewFile(uintptr(ends[0]), "pmi")) }()
		for name, value := range map[string]any{pmi.EnvFD: ends[1], pmi.EnvRank: rank, pmi.EnvSize: ranks, pmi.EnvJoined: "", "GOMPI_NET": "127.0.0.0/8"} {
			t.Setenv(name, fmt.Sprint(value))
		}
		launched.Store(false)
		r, err := Join(t.Context(), Options{})
		if err != nil {
			t.Fatal(err)
		}
		if host := r.Job.Facets[0].Hosts[ranks-1]; host != "node1249" {
			t.Errorf("the last rank is on %s", host)
		}
		if err := r.Finalize(); err != nil {
			t.Error(err)
		}
		return <-requests
	}
	first, other := join(0), join(7777)
	if t.Logf("rank 0 made %d requests, and another %d", first, other); other >= 20 || first+(ranks-1)*other >= 20*ranks {
		t.Error("too many")
	}
}
