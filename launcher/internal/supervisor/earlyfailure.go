package supervisor

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"github.com/gompirun/gompi/launcher/internal/gateway"
)

// earlyFailureWait is how long a site that has failed tries to meet the others. It
// outlasts the pause between a waiting site's attempts. A site that is not yet there need not be told.
const earlyFailureWait = 6 * time.Second

// othersUntold reports whether the facet has failed by itself while other sites may be waiting to meet it.
func (f *facet) othersUntold() bool {
	e := f.ending
	return e != nil && f.met == nil && !f.refused && e.signal == "" && e.code != timeoutCode && !f.spec.Optional && f.site.hasOtherSites()
}

func (s *site) hasOtherSites() bool {
	for index, f := range s.Job.Facets {
		if !f.Optional && !slices.Contains(s.Facets, index) {
			return true
		}
	}
	return false
}

// tellOfEarlyFailure meets the other sites from this process, for a site that has failed before it had gateways.
func (s *site) tellOfEarlyFailure(cause failure) {
	if s.Invitations != nil || !s.hasOtherSites() { // nobody has been invited yet
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), earlyFailureWait)
	defer cancel()
	payload, _ := json.Marshal(notice{Abort: &abortNotice{Code: cause.code, Text: cause.text}})
	gateways := map[int]*gateway.Gateway{}
	for index, order := range s.orders {
		order.Hosts, order.LAN.Local = []string{ownName()}, true
		if !s.Job.Facets[index].Optional {
			if g, err := gateway.Start(order.Config()); err == nil {
				gateways[index] = g
			}
		}
	}
	var telling sync.WaitGroup
	for index, g := range gateways {
		for other, h := range gateways {
			if needsIntroduction(s.Job, index, other) {
				g.Node.Introduce(other, h.Node.Addresses())
			}
		}
		telling.Go(func() {
			facets, _ := g.Meet(ctx)
			for other := range facets {
				if other != index {
					g.Node.Notify(other, payload)
				}
			}
			_ = g.Close(ctx)
		})
	}
	telling.Wait()
}
