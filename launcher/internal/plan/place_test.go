package plan

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestSpread(t *testing.T) {
	for _, c := range []struct {
		hostfile, mapBy string
		n               int
		want            string
	}{
		{"a:2 b:2", "", 0, "aabb"},
		{"a:2 b:2", "", 3, "aab"},
		{"a:3 b:1", "node", 4, "abaa"},
		{"a b", "", 0, "aaaabbbb"},
		{"a b", "slot:PE=2", 0, "aabb"},
		{"a b", "", 5, "aaabb"},
		{"a b", "", 10_000, "limit of 4096"},
		{"a:1 b", "", 4, "abbb"},
		{"a a b b", "", 6, "aaabbb"},
		{"a:4 b:4", "ppr:1:node", 0, "ab"},
		{"a:1 b:1", "", 3, "--oversubscribe"},
		{"a b", "ppr:1:node", 3, "--oversubscribe"},
		{"a:1 b:2", ":OVERSUBSCRIBE", 5, "aabbb"},
		{"a,max_slots=1 b:1", "slot:oversubscribe", 4, "abbb"},
		{"a,max_slots=1", "slot:oversubscribe", 2, "max_slots allow 1"},
	} {
		hosts, err := ParseHostfile("hosts", strings.NewReplacer(" ", "\n", ",", " ").Replace(c.hostfile))
		var m Mapping
		if err != nil || m.Parse(c.mapBy) != nil {
			t.Fatalf("%+v does not parse", c)
		}
		names, err := m.Spread(hosts, c.n, func(string) Platform { return Platform{Cores: 4} })
		if got := strings.Join(names, ""); got != c.want && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
}

func TestSpreadKeepsWithinSlots(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		hosts, total := make([]Host, 1+random.IntN(5)), 0
		for i := range hosts {
			hosts[i] = Host{Name: string(rune('a' + i)), Slots: 1 + random.IntN(6), Firm: true}
			total += hosts[i].Slots
		}
		m, n := Mapping{ByNode: random.IntN(2) == 0, Even: random.IntN(2) == 0}, 1+random.IntN(total)
		names, err := m.Spread(hosts, n, nil)
		for i, h := range hosts {
			count := strings.Count(strings.Join(names, ""), h.Name)
			if err != nil || len(names) != n || count > h.Slots || count == 0 && i < n && (m.Even || m.ByNode) {
				t.Fatalf("%+v, %d ranks on %+v: got %q, %v", m, n, hosts, names, err)
			}
		}
	}
}
