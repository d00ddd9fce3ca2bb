package supervisor

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/gompirun/gompi/internal/placement"
	"github.com/gompirun/gompi/launcher/internal/plan"
	"github.com/gompirun/gompi/launcher/internal/report"
)

// traffic is what the ranks of an earlier run sent each other.
type traffic struct {
	ranks int
	edges []placement.Edge // weighed in bytes
}

func (s *site) planTraffic() error {
	if s.TrafficPath == "" {
		return nil
	}
	if err := s.readTraffic(); err != nil {
		return fmt.Errorf("--map-by traffic:%s: %w", s.TrafficPath, err)
	}
	return nil
}

func (s *site) readTraffic() error {
	switch {
	case s.guest():
		return errors.New("give it at the site of the first facet, which places the ranks of all")
	case len(s.Job.Facets) > 1 && !s.Job.OneWorld:
		return errors.New("ranks can move between facets only in one world: add -one-world")
	case slices.ContainsFunc(s.Job.Facets, func(f plan.Facet) bool { return len(f.Programs) > 1 || f.OwnCommand && len(s.Job.Facets) > 1 }):
		return errors.New("ranks can change places only if all run one command")
	}
	file, err := os.Open(s.path(s.TrafficPath))
	if err != nil {
		return err
	}
	defer file.Close()
	r, err := report.Read(file)
	if err != nil {
		return err
	} else if !r.OneWorld {
		return errors.New("that run had several worlds: make the report with -one-world")
	}
	s.traffic = &traffic{ranks: len(r.Ranks)}
	for from, rank := range r.Ranks {
		for _, sent := range rank.Sent {
			s.traffic.edges = append(s.traffic.edges, placement.Edge{From: from, To: sent.To, Weight: sent.Bytes})
		}
	}
	if s.traffic.edges == nil && len(r.Ranks) > 1 {
		s.console.say("warning: %s records no messages, so ranks keep their order", s.TrafficPath)
	}
	return nil
}

// assign takes the host of each place, facet by facet, and returns each rank's place.
func (t *traffic) assign(hosts ...[]string) ([]int, error) {
	var slots []placement.Slot
	numbers := map[string]int{}
	for facet, names := range hosts {
		for _, name := range names {
			if _, seen := numbers[name]; !seen {
				numbers[name] = len(numbers)
			}
			slots = append(slots, placement.Slot{Facet: facet, Host: numbers[name]})
		}
	}
	if len(slots) != t.ranks {
		return nil, fmt.Errorf("--map-by traffic: the report is of %d ranks, and this job has %d: make one with as many", t.ranks, len(slots))
	}
	return placement.Assign(t.edges, slots), nil
}

// placeByTraffic renumbers the ranks of a job of one facet.
func (t *traffic) placeByTraffic(placements []plan.Placement) ([]plan.Placement, error) {
	var hosts []string
	for _, p := range placements {
		hosts = append(hosts, p.Host)
	}
	places, err := t.assign(hosts)
	moved := make([]plan.Placement, len(places))
	for rank, place := range places {
		moved[rank] = placements[place]
	}
	return moved, err
}

// orderWorld has the first facet renumber the world of several, once it knows their hosts.
func (f *facet) orderWorld() {
	if !f.ordersWorld() {
		return
	}
	var hosts [][]string
	for _, facet := range f.met {
		if !facet.Optional {
			hosts = append(hosts, facet.Hosts)
		}
	}
	var err error
	if f.world, err = f.site.traffic.assign(hosts...); err != nil {
		f.fail(1, "%v", err)
		return
	}
	f.tellAll(notice{World: f.world})
}

func (f *facet) ordersWorld() bool {
	return f.index == 0 && f.site.traffic != nil && len(f.site.Job.Facets) > 1
}

// awaitsWorld reports whether the order of the world is yet to come.
func (f *facet) awaitsWorld() bool {
	first := f.others[0].hello
	return f.world == nil && (f.ordersWorld() || first != nil && first.OrdersWorld)
}

func (f *facet) hearWorld(world []int) {
	size := 0
	for _, facet := range f.met {
		if !facet.Optional {
			size += len(facet.Hosts)
		}
	}
	sorted := slices.Compact(slices.Sorted(slices.Values(world)))
	if f.met != nil && len(world) != size || len(sorted) != len(world) || len(world) == 0 || sorted[0] != 0 || sorted[len(world)-1] != len(world)-1 {
		f.fail(1, "the first facet has sent an order of ranks that does not fit the job: run one release of gompirun at all sites")
		return
	}
	f.world = world
}
