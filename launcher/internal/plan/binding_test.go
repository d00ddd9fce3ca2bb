package plan

import (
	"fmt"
	"strings"
	"testing"
)

// twoSockets has 2 sockets of 4 cores of 2 threads, numbered as Linux does: core c has CPUs c and c+8.
func twoSockets() Topology {
	var cpus []CPU
	for n := range 16 {
		core, socket := n%8, n%8/4
		cpus = append(cpus, CPU{Thread: n, Core: core, L1: core, L2: core, L3: core / 2, NUMA: socket, Socket: socket})
	}
	return NewTopology(cpus)
}

func TestBinding(t *testing.T) {
	const socket0, socket1 = "[0 1 2 3 8 9 10 11]", "[4 5 6 7 12 13 14 15]"
	for _, c := range []struct {
		mapBy, bindTo, slots string
		ranks                int
		want                 string
	}{
		{"", "", "", 2, "[][]"},
		{"socket", "none", "", 2, "[][]"},
		{"", "core", "", 3, "[0 8][1 9][2 10]"},
		{"", "hwthread", "", 3, "[0][8][1]"},
		{"", "rr", "", 3, "[0][1][2]"},
		{"", "socket", "", 3, socket0 + socket1 + socket0},
		{"", "core:2", "", 2, "[0 1 8 9][2 3 10 11]"},
		{"", "l3cache:overload-allowed", "", 2, "[0 1 8 9][2 3 10 11]"},
		{"", "user:0+2,5", "", 3, "[0 2][5][0 2]"},
		{"", "user:99", "", 1, "CPU 99 is not among"},
		{"socket", "", "", 2, socket0 + socket1},
		{"core", "", "", 17, strings.Repeat("[]", 17)},
		{"socket", "core", "", 4, "[0 8][4 12][1 9][5 13]"},
		{"core", "socket", "", 5, strings.Repeat(socket0, 4) + socket1},
		{"core:2", "core", "", 2, "[0 8][2 10]"},
		{"ppr:2:socket", "core", "", 4, "[0 8][1 9][4 12][5 13]"},
		{"ppr:2:numa:PE=2", "", "", 4, "[0 1 8 9][2 3 10 11][4 5 12 13][6 7 14 15]"},
		{"core:PE=2", "", "", 2, "[0 1 8 9][2 3 10 11]"},
		{"slot:PE=3", "", "", 2, "[0 1 2 8 9 10][4 5 6 12 13 14]"},
		{"slot:PE=6", "", "", 1, "[0 1 2 3 4 5 8 9 10 11 12 13]"},
		{"slot:PE=2:HWTCPUS", "", "", 2, "[0 8][1 9]"},
		{"pe-list=1,6", "", "", 2, "[1 6 9 14][1 6 9 14]"},
		{"pe-list=1,6:ordered", "", "", 2, "[1 9][6 14]"},
		{"", "", "1-2", 1, "[1 2 9 10]"},
		{"", "", "1:0;0:3", 1, "[3 4 11 12]"},
		{"", "", "1:*", 1, socket1},
		{"", "", "2:0", 1, "sockets 2: there is no number 2"},
	} {
		var m Mapping
		err := m.Parse(c.mapBy)
		if c.bindTo != "" && err == nil {
			m.Bind, err = ParseBinding(c.bindTo)
		}
		got := ""
		for i := 0; i < c.ranks && err == nil; i++ {
			var cpus []int
			cpus, err = m.CPUs(twoSockets(), Host{}, c.slots, LocalRank{i, c.ranks})
			got += fmt.Sprint(cpus)
		}
		if got != c.want && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%+v: got %s, %v", c, got, err)
		}
	}
}

func TestOnlyABindingThatWasAskedForNeedsASystemThatBinds(t *testing.T) {
	for _, m := range []Mapping{{CoresPerRank: 2}, {Level: Socket}, {Bind: Binding{Level: Core, Optional: true}}} {
		if cpus, err := m.CPUs(nil, Host{}, "", LocalRank{0, 1}); cpus != nil || err != nil {
			t.Errorf("%+v: got %v, %v", m, cpus, err)
		}
	}
	if _, err := (Mapping{Bind: Binding{Level: Core}}).CPUs(nil, Host{}, "", LocalRank{0, 1}); err == nil {
		t.Error("--bind-to core was passed over")
	}
}

func TestRanksAreCountedBySocketAndNumberedAsAsked(t *testing.T) {
	hosts := []Host{{Name: "a", Slots: 3}, {Name: "b", Slots: 1}}
	for want, m := range map[string]Mapping{
		"aaaabbbb": {Level: Socket, PerPart: 2}, "abaa": {RankBy: RankByNode}, "aaab": {ByNode: true, RankBy: RankBySlot}, "baaa": {HostOrder: 1},
	} {
		names, err := m.Spread(hosts, 0, func(string) Platform { return Platform{Topology: twoSockets()} })
		if got := strings.Join(names, ""); got != want {
			t.Errorf("%+v: got %q, %v, want %q", m, got, err, want)
		}
	}
}

func TestRankfiles(t *testing.T) {
	const two = "[{b 0 1:0-2} {a 0 }]"
	for text, want := range map[string]string{
		"rank 0=b slot=1:0-2\nrank 1=a":                            two,
		"# mine\r\n\r\nRank 1 = +n0\r\nRANK 0=+N1  Slot = 1: 0-2 ": two,
		"rank 0=a\nrank 0=b":                                       "f:2: rank 0 is given twice",
		"rank 1=a":                                                 "no line for rank 0",
		"rank 0=-oProxyCommand":                                    "not a host name",
		"rank 0=+n2":                                               "the job has 2",
		"a slots=2":                                                "f:1: expected a line such as",
	} {
		fixed, err := parseRankfile("f", text)
		if err == nil {
			f := Facet{Programs: []Program{{}}, Mapping: Mapping{Fixed: fixed}}
			fixed, err = f.Place([]Host{{Name: "a"}, {Name: "b"}}, nil)
		}
		if got := fmt.Sprint(fixed, err); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
	for _, text := range []string{"0,0,1,1", "(vector,(0,2,2))"} {
		if got, err := ParseRankmap(text); fmt.Sprint(got) != "[{+n0 0 } {+n0 0 } {+n1 0 } {+n1 0 }]" {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
}

func FuzzPlacement(f *testing.F) {
	f.Add("ppr:2:socket:PE=2", "core:2", "rank 0=a slot=0:1-2", uint8(3))
	f.Add("pe-list=0-3:ordered", "user:0+1,2", "(vector,(0,2,2))", uint8(9))
	f.Fuzz(func(t *testing.T, mapBy, bindTo, rankfile string, ranks uint8) {
		var m Mapping
		if strings.Contains(strings.ToLower(mapBy), "file") || m.Parse(mapBy) != nil {
			return
		}
		var err error
		if m.Bind, err = ParseBinding(bindTo); err != nil {
			m.Bind = Binding{}
		}
		_, _ = ParseRankmap(rankfile)
		fixed, _ := parseRankfile("f", rankfile)
		for _, p := range append(fixed, Placement{}) {
			cpus, err := m.CPUs(twoSockets(), Host{}, p.Slots, LocalRank{int(ranks), int(ranks) + 1})
			if err == nil && cpus != nil && len(cpus) == 0 {
				t.Error("a rank is bound to no CPU")
			}
		}
	})
}
