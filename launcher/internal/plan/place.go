package plan

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Mapping says how ranks are spread over hosts.
type Mapping struct {
	PerHost       int  // ranks on each host, whatever its slots
	ByNode        bool // deal ranks to hosts in turn rather than filling each
	Even          bool // use every host, but keep each host's ranks consecutive
	Oversubscribe bool
	CoresPerRank  int // how many cores a bound rank gets
}

// Parse applies the value of --map-by, such as "node", "ppr:2:node" or "slot:PE=4".
func (m *Mapping) Parse(text string) error {
	parts := strings.Split(strings.ToLower(text), ":")
	modifiers := parts[1:]
	var err error
	switch parts[0] {
	case "node":
		m.ByNode = true
	case "", "slot", "core", "hwthread", "socket", "package", "numa": // these differ only within a host
	case "ppr":
		if len(parts) < 3 || parts[2] != "node" {
			return errors.New("ranks are counted by host: write ppr:N:node")
		}
		m.PerHost, err = ParseCount(parts[1])
		modifiers = parts[3:]
	default:
		return fmt.Errorf("%q is not slot, node or ppr:N:node", text)
	}
	for _, modifier := range modifiers {
		switch count, isPE := strings.CutPrefix(modifier, "pe="); {
		case err != nil:
		case isPE:
			m.CoresPerRank, err = ParseCount(count)
		case modifier == "oversubscribe":
			m.Oversubscribe = true
		default:
			err = fmt.Errorf("%q is not PE=N or OVERSUBSCRIBE", modifier)
		}
	}
	return err
}

// Placement is where one rank runs, and what.
type Placement struct {
	Host    string
	Program int
}

// NeedsCores reports whether Place will ask how many cores the hosts have.
func (f *Facet) NeedsCores(hosts []Host) bool {
	return f.Mapping.PerHost == 0 &&
		slices.ContainsFunc(f.Programs, func(p Program) bool { return p.Ranks == 0 && p.Hosts == nil }) &&
		slices.ContainsFunc(hosts, func(h Host) bool { return h.Slots == 0 && h.PerCore })
}

// Place puts the facet's ranks, in order, on hosts.
func (f *Facet) Place(hosts []Host, cores func(host string) int) ([]Placement, error) {
	sharing, asked := false, 0
	for _, p := range f.Programs {
		if p.Hosts == nil {
			sharing, asked = true, asked+p.Ranks
			if p.Ranks == 0 && len(f.Programs) > 1 {
				return nil, fmt.Errorf("with several programs, each needs its own -n, and %s has none", p.Args[0])
			}
		}
	}
	var shared []string
	var err error
	if sharing {
		if shared, err = f.Mapping.Spread(hosts, asked, cores); err != nil {
			return nil, err
		}
	}
	var placements []Placement
	for i, p := range f.Programs {
		names := shared
		if p.Hosts != nil {
			if names, err = f.Mapping.Spread(p.Hosts, p.Ranks, func(string) int { return 1 }); err != nil {
				return nil, err
			}
		} else if p.Ranks > 0 {
			names, shared = shared[:p.Ranks], shared[p.Ranks:]
		}
		for _, name := range names {
			placements = append(placements, Placement{Host: name, Program: i})
		}
	}
	return placements, nil
}

// Spread returns the host of each of n ranks. If n is 0, it fills every slot.
func (m Mapping) Spread(hosts []Host, n int, cores func(host string) int) ([]string, error) {
	room, total := make([]int, len(hosts)), 0
	var open []int // hosts that state no slots
	for i, h := range hosts {
		switch {
		case m.PerHost > 0:
			room[i] = m.PerHost
			if h.MaxSlots > 0 && m.PerHost > h.MaxSlots {
				return nil, fmt.Errorf("%d ranks on each host exceed max_slots=%d of %s", m.PerHost, h.MaxSlots, h.Name)
			}
		case h.Slots > 0:
			room[i] = h.Slots
		case n == 0 && h.PerCore:
			room[i] = max(1, cores(h.Name)/max(1, m.CoresPerRank))
		default:
			room[i] = 1
			open = append(open, i)
		}
		total += room[i]
	}
	if n == 0 {
		n = total
	}
	if n > MaxRanks {
		return nil, fmt.Errorf("%d ranks are more than the limit of %d", n, MaxRanks)
	}
	if n > total && open == nil {
		firm := m.PerHost > 0 || slices.ContainsFunc(hosts, func(h Host) bool { return h.Firm })
		if firm && !m.Oversubscribe {
			return nil, fmt.Errorf("%d ranks do not fit in the hosts' %d slots: ask for fewer, add hosts, or pass --oversubscribe", n, total)
		}
		for i := range hosts {
			open = append(open, i)
		}
	}
	for total < n {
		open = slices.DeleteFunc(open, func(i int) bool { return room[i] == hosts[i].MaxSlots })
		if len(open) == 0 {
			return nil, fmt.Errorf("%d ranks do not fit: the hosts' max_slots allow %d", n, total)
		}
		for _, i := range open[:min(len(open), n-total)] {
			room[i]++
			total++
		}
	}
	names, counts := m.deal(hosts, room, n), map[string]int{}
	for _, name := range names {
		if counts[name]++; counts[name] > maxRanksPerHost {
			return nil, fmt.Errorf("host %s would have more than the limit of %d ranks", name, maxRanksPerHost)
		}
	}
	return names, nil
}

func (m Mapping) deal(hosts []Host, room []int, n int) []string {
	order := make([]int, 0, n)
	for i := 0; len(order) < n; i = (i + 1) % len(hosts) {
		take := min(room[i], n-len(order))
		if m.ByNode || m.Even {
			take = min(take, 1)
		}
		room[i] -= take
		order = append(order, slices.Repeat([]int{i}, take)...)
	}
	if !m.ByNode {
		slices.Sort(order)
	}
	names := make([]string, n)
	for rank, i := range order {
		names[rank] = hosts[i].Name
	}
	return names
}
