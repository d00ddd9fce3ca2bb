package plan

import (
	"cmp"
	"fmt"
	"slices"
)

// Placement is where one rank runs, and what.
type Placement struct {
	Host    string
	Program int
	Slots   string // the cores that a rankfile gives it
}

// NeedsCores reports whether Place will ask what the hosts have.
func (f *Facet) NeedsCores(hosts []Host) bool {
	m := &f.Mapping
	fills := slices.ContainsFunc(f.Programs, func(p Program) bool { return p.Ranks == 0 && p.Hosts == nil })
	unstated := slices.ContainsFunc(hosts, func(h Host) bool { return h.Slots == 0 && h.PerCore })
	return m.Fixed == nil && (m.PerPart > 0 || m.PerHost == 0 && unstated && (fills || m.NoOversubscribe))
}

// Place puts the facet's ranks, in order, on hosts.
func (f *Facet) Place(hosts []Host, platform func(host string) Platform) ([]Placement, error) {
	if f.Mapping.Fixed != nil {
		return f.placeFixed(hosts)
	}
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
		if shared, err = f.Mapping.Spread(hosts, asked, platform); err != nil {
			return nil, err
		}
	}
	var placements []Placement
	for i, p := range f.Programs {
		names := shared
		if p.Hosts != nil {
			if names, err = f.Mapping.Spread(p.Hosts, p.Ranks, nil); err != nil {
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
// platform is nil where the hosts have not been asked.
func (m Mapping) Spread(hosts []Host, n int, platform func(host string) Platform) ([]string, error) {
	if m.HostOrder != 0 {
		hosts = slices.Clone(hosts)
		slices.SortStableFunc(hosts, func(a, b Host) int { return m.HostOrder * cmp.Compare(a.Slots, b.Slots) })
	}
	room, total := make([]int, len(hosts)), 0
	var open []int // hosts that state no slots
	for i, h := range hosts {
		switch {
		case m.PerPart > 0 && platform != nil:
			room[i] = m.PerPart * max(1, len(platform(h.Name).Topology.parts(m.Level)))
		case m.PerHost > 0:
			room[i] = m.PerHost
			if h.MaxSlots > 0 && m.PerHost > h.MaxSlots {
				return nil, fmt.Errorf("%d ranks on each host exceed max_slots=%d of %s", m.PerHost, h.MaxSlots, h.Name)
			}
		case h.Slots > 0:
			room[i] = h.Slots
		case (n == 0 || m.NoOversubscribe) && h.PerCore && platform != nil:
			room[i] = max(1, platform(h.Name).Cores/max(1, m.CoresPerRank))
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
		firm := m.PerHost > 0 || m.PerPart > 0 || m.NoOversubscribe || slices.ContainsFunc(hosts, func(h Host) bool { return h.Firm })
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
			return nil, tooManyOn(name)
		}
	}
	return names, nil
}

func tooManyOn(host string) error {
	return fmt.Errorf("host %s would have more than the limit of %d ranks", host, maxRanksPerHost)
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
	switch {
	case m.RankBy == RankByNode:
		taken := make([]int, len(hosts))
		for _, i := range order {
			taken[i]++
		}
		return Mapping{ByNode: true}.deal(hosts, taken, n)
	case !m.ByNode || m.RankBy != RankAsMapped:
		slices.Sort(order)
	}
	names := make([]string, n)
	for rank, i := range order {
		names[rank] = hosts[i].Name
	}
	return names
}
