package plan

import (
	"fmt"
	"slices"
)

// Slots tracks the room on a facet's hosts, for the ranks that a running job spawns.
type Slots struct {
	Mapping Mapping
	Hosts   []Host
	Cores   map[string]int // by host, of those that have been asked
	Used    map[string]int // by host
}

func (s Slots) room(h Host) int {
	if h.Slots > 0 {
		return h.Slots
	}
	return max(1, s.Cores[h.Name]/max(1, s.Mapping.CoresPerRank))
}

// Free counts the slots that have no rank.
func (s Slots) Free() (free int) {
	for _, h := range s.Hosts {
		free += max(0, s.room(h)-s.Used[h.Name])
	}
	return free
}

// Take finds a slot on the first host that has one, among those that are wanted. Where slots are only a guess
// or the user allows it, as for the ranks that a job begins with, the least busy host takes what does not fit.
func (s Slots) Take(wanted func(Host) bool) (host string, err error) {
	m, hosts := s.Mapping, slices.DeleteFunc(slices.Clone(s.Hosts), func(h Host) bool { return !wanted(h) })
	best := slices.IndexFunc(hosts, func(h Host) bool { return s.Used[h.Name] < s.room(h) })
	if best < 0 {
		firm := m.NoOversubscribe || slices.ContainsFunc(hosts, func(h Host) bool { return h.Firm })
		for i, h := range hosts {
			used := s.Used[h.Name]
			open := (m.Oversubscribe || !firm || h.Slots == 0 && !m.NoOversubscribe) && used < maxRanksPerHost && (h.MaxSlots == 0 || used < h.MaxSlots)
			if open && (best < 0 || used*s.room(hosts[best]) < s.Used[hosts[best].Name]*s.room(h)) {
				best = i
			}
		}
	}
	if best < 0 {
		return "", fmt.Errorf("the facet's %d hosts have too few free slots: start the job with fewer ranks or more slots, or pass --oversubscribe", len(hosts))
	}
	s.Used[hosts[best].Name]++
	return hosts[best].Name, nil
}
