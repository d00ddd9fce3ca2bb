package rental

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
)

const (
	// launchLimit bounds the calls that make machines. An interrupt waits for them, lest a machine appear after the removal.
	launchLimit = 10 * time.Minute
	// bootLimit is from the launch until every machine takes a login.
	bootLimit = 15 * time.Minute
	// maxTypes keeps a shortage from leading through a whole catalogue.
	maxTypes       = 8
	defaultDiskGiB = 30
)

// maker makes one cluster.
type maker struct {
	*cluster
	facet    Facet
	tags     Tags
	login    *login
	attempts int
}

// make tries one offer after another, and returns the machines once they are ready for a job.
func (m *maker) make(ctx context.Context, offers []Offer) (lease, error) {
	var shortages []string
	dearer := ""
	hopeless := map[string]bool{} // by each type that has been tried, whether its other zones would fail too
	for _, offer := range offers {
		if skip, tried := hopeless[offer.name()]; skip || !tried && len(hopeless) == maxTypes {
			continue
		}
		if m.facet.tooDear(offer, offers[0]) {
			dearer = cmp.Or(dearer, fmt.Sprintf("; %s is far dearer, so it is rented only with max_price or type", offer.name()))
			continue
		}
		hosts, err := m.attempt(ctx, offer)
		if err == nil {
			return lease{Hosts: hosts, GPUs: offer.GPUs, SSHOptions: m.login.options(), Ends: m.tags.Ends}, nil
		}
		if ctx.Err() != nil {
			return lease{}, context.Cause(ctx)
		}
		if !errors.Is(err, ErrCapacity) && !errors.Is(err, ErrQuota) && !errors.Is(err, errEnded) {
			return lease{}, err
		}
		hopeless[offer.name()] = errors.Is(err, ErrQuota)
		shortages = append(shortages, offer.name()+" in "+offer.Zone)
		m.say("%s in %s: %v", offer.name(), offer.Zone, err)
		if len(m.knownOf(Machine)) > 0 {
			if err := m.remove(Machine); err != nil {
				return lease{}, err
			}
		}
	}
	return lease{}, fmt.Errorf("capacity or quota is short for %s: try later, in another region or with fewer nodes, or ask for more quota%s", strings.Join(shortages, ", "), dearer)
}

func (m *maker) attempt(ctx context.Context, offer Offer) (hosts []string, err error) {
	m.attempts++
	order := Order{Contract: m.facet.Contract, Tags: m.tags, Attempt: m.attempts, Offer: offer, Say: m.say}
	order.Tags.Price = offer.Price
	if order.Image, err = m.provider.Image(ctx, m.facet.Image, offer); err != nil {
		return nil, err
	}
	order.DiskGiB = max(order.Image.GiB, cmp.Or(int((m.facet.Disk+1<<30-1)>>30), defaultDiskGiB))
	order.Script = m.login.bootScript(m.tags.Ends, !m.provider.EnforcesTimeLimit())
	if order.SSHFrom == nil {
		order.SSHFrom = append(order.SSHFrom, Anywhere)
	}

	m.say("renting %s, as cluster %s", describe(m.facet.Contract, offer), m.name)
	if err := m.launch(ctx, order); err != nil {
		return nil, err
	}
	booting, cancel := context.WithTimeoutCause(ctx, bootLimit, fmt.Errorf("not ready after %v", bootLimit))
	defer cancel()
	if hosts, err = m.awaitAddresses(booting); err != nil {
		return nil, err
	}
	m.say("waiting for ssh on %s", plural(len(hosts), "machine"))
	if err := m.whileMachinesRun(booting, func(ctx context.Context) error { return m.login.learnHostKeys(ctx, hosts, m.say) }); err != nil {
		return nil, err
	}
	if m.facet.Setup != "" {
		m.say("running setup")
		defer remind(func() { m.say("setup is still running") })()
		err = m.whileMachinesRun(ctx, func(ctx context.Context) error { return m.login.setUp(ctx, hosts, m.facet.Setup) })
	}
	return hosts, err
}

func (m *maker) launch(ctx context.Context, order Order) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	defer remind(func() { m.say("%s is still making the machines", m.facet.Provider) })()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), launchLimit)
	defer cancel()
	return m.provider.Launch(ctx, order, m.note)
}

func (m *maker) awaitAddresses(ctx context.Context) ([]string, error) {
	defer remind(func() { m.say("the machines are still starting") })()
	for backoff := new(Backoff); ; {
		hosts, err := m.survey(ctx)
		if err != nil || len(hosts) == m.facet.Nodes {
			return hosts, err
		}
		if err := backoff.Wait(ctx); err != nil {
			return nil, fmt.Errorf("%d of %d machines run with a public address: %w", len(hosts), m.facet.Nodes, err)
		}
	}
}

// whileMachinesRun does work, which it gives up if a machine is taken back meanwhile.
func (m *maker) whileMachinesRun(ctx context.Context, work func(context.Context) error) error {
	working, cancel := context.WithCancel(ctx)
	defer cancel()
	done := make(chan error, 1)
	go func() { done <- work(working) }()
	for {
		select {
		case err := <-done:
			if err == nil {
				return nil
			}
			if _, lost := m.survey(ctx); errors.Is(lost, errEnded) {
				return lost
			}
			return err
		case <-time.After(20 * time.Second):
			if _, lost := m.survey(ctx); errors.Is(lost, errEnded) {
				cancel()
				<-done
				return lost
			}
		}
	}
}
