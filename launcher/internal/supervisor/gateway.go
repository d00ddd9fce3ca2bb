package supervisor

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/gompirun/gompi/bridge"
	"github.com/gompirun/gompi/launcher/internal/agent"
	"github.com/gompirun/gompi/launcher/internal/display"
	"github.com/gompirun/gompi/launcher/internal/gateway"
	"github.com/gompirun/gompi/launcher/internal/plan"
)

// GatewayConfigs returns the gateway of the named facet of a job file or, if facet
// is "", the gateways of all its facets, to be run on this host.
func GatewayConfigs(p Process, jobFile, facet string) ([]gateway.Config, error) {
	job, err := plan.ReadJobFile(jobFile)
	if err != nil {
		return nil, err
	}
	var names []string
	if facet != "" {
		names = []string{facet}
	}
	chosen, err := job.Select(names)
	if err != nil {
		return nil, err
	}
	orders, err := p.gatewayOrders(job, chosen)
	if err != nil {
		return nil, err
	}
	configs := make([]gateway.Config, len(chosen))
	for i, index := range chosen {
		order := orders[index]
		order.Hosts, order.LAN.Local = []string{ownName()}, true
		configs[i] = order.Config()
	}
	return configs, nil
}

// gatewayOrders fills in all that is known before hosts are, for the chosen facets.
func (p *Process) gatewayOrders(job *plan.Job, chosen []int) (map[int]agent.StartGateway, error) {
	facets := make([]gateway.Facet, len(job.Facets))
	whole, listening := len(chosen) == len(facets), false
	for i, f := range job.Facets {
		facets[i] = gateway.Facet{Name: f.Name, Optional: f.Optional, Listen: f.Listen}
		listening = listening || f.Listen != ""
	}
	var stated string // the key of the first facet that has one
	orders := map[int]agent.StartGateway{}
	for _, self := range chosen {
		f := &job.Facets[self]
		for other, g := range job.Facets {
			if !slices.Contains(chosen, other) && needsIntroduction(job, self, other) && (!f.Optional || !g.Optional) && f.Cloud == nil {
				return nil, fmt.Errorf("facets %s and %s have no way to meet: give the job a relay, or one of them a listen address", f.Name, g.Name)
			}
		}
		key, err := job.Key, error(nil)
		if key == "" {
			key, err = p.readKey(f)
		}
		switch {
		case err != nil:
			return nil, err
		case key == "" && !whole:
			return nil, fmt.Errorf("sites need the job's key: make one with gompirun keygen, and give it to every site as %s or key_file", plan.EnvKey)
		}
		stated = cmp.Or(stated, key)
		orders[self] = agent.StartGateway{
			Key: key, JobName: job.Name, JobDigest: job.Digest(), Facets: facets, Self: self,
			Relay: job.Relay, RelayToken: cmp.Or(p.getenv(plan.EnvRelayToken), job.RelayToken), STUN: job.STUN,
			Lanes: cmp.Or(job.Lanes, "auto"), MaxRate: f.MaxRate, OutageLimit: job.OutageLimit,
			Loopback: whole && !listening && job.Relay == "" && job.STUN == nil,
		}
	}
	common := cmp.Or(stated, bridge.NewKey().Reveal())
	for self, order := range orders {
		order.Key = cmp.Or(order.Key, common)
		orders[self] = order
	}
	return orders, nil
}

func needsIntroduction(job *plan.Job, a, b int) bool {
	return a != b && job.Relay == "" && job.Facets[a].Listen == "" && job.Facets[b].Listen == ""
}

func (p *Process) readKey(f *plan.Facet) (string, error) {
	source, text := plan.EnvKey, p.getenv(plan.EnvKey)
	if text == "" {
		if f.KeyFile == "" {
			return "", nil
		}
		var err error
		if text, err = plan.ReadText(p.path(f.KeyFile)); err != nil {
			return "", fmt.Errorf("reading key_file: %w", err)
		}
		source = f.KeyFile
	}
	key, err := bridge.ParseKey(text)
	if err != nil {
		return "", fmt.Errorf("%s: %w", source, err)
	}
	return key.Reveal(), nil
}

// distinctLinks yields each link that has closed, from one of its ends.
func (s *site) distinctLinks(yield func(*facet, gateway.LinkStats) bool) {
	for _, f := range s.facets {
		for _, link := range f.links {
			other := s.local(link.Facet)
			if (other == nil || other.index > f.index || other.links == nil) && !yield(f, link) {
				return
			}
		}
	}
}

// printLinks says what crossed between facets, which clouds charge for. Of many links, it lists the busiest.
func (s *site) printLinks() {
	const mostLinks = 10
	type end struct {
		*facet
		link gateway.LinkStats
	}
	var ends []end
	for f, link := range s.distinctLinks {
		if !s.Quiet && f.firstInInit != "" {
			ends = append(ends, end{f, link})
		}
	}
	if carried := func(e end) int64 { return e.link.Sent + e.link.Received }; len(ends) > mostLinks {
		slices.SortStableFunc(ends, func(a, b end) int { return cmp.Compare(carried(b), carried(a)) })
		var rest int64
		for _, e := range ends[mostLinks-1:] {
			rest += carried(e)
		}
		defer s.console.say("%d more links carried %s in all", len(ends)-mostLinks+1, display.Bytes(rest))
		ends = ends[:mostLinks-1]
	}
	for _, e := range ends {
		f, link := e.facet, e.link
		path := link.Path
		if link.RTT > 0 {
			path += fmt.Sprintf(", round trip %v", link.RTT.Round(10*time.Microsecond))
		}
		if link.Relayed > 0 {
			path += fmt.Sprintf(", %s sent through the relay", display.Bytes(link.Relayed))
		}
		s.console.say("link %s to %s: %s sent, %s received (%s)", f.spec.Name, s.Job.Facets[link.Facet].Name,
			display.Bytes(link.Sent), display.Bytes(link.Received), path)
	}
}
