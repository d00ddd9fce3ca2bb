package agent

import (
	"context"
	"fmt"
	"time"

	"github.com/gompirun/gompi/bridge"
)

// gateway is the facet's gateway, if this agent runs it. Its methods do nothing to nil.
type gateway struct {
	*bridge.Gateway
	stop context.CancelFunc
}

// Config turns the order into the bridge's terms.
func (s StartGateway) Config() (bridge.Config, error) {
	key, err := bridge.ParseKey(s.Key)
	return bridge.Config{
		Key: key, JobName: s.JobName, JobDigest: s.JobDigest, Facets: s.Facets, Self: s.Self, Hosts: s.Hosts,
		Relay: s.Relay, RelayToken: s.RelayToken, STUN: s.STUN, Lanes: s.Lanes, MaxRate: s.MaxRate,
		OutageLimit: s.OutageLimit, Loopback: s.Loopback, LAN: s.LAN,
	}, err
}

func startGateway(s StartGateway, conn *Conn) *gateway {
	g := &gateway{}
	config, err := s.Config()
	if err == nil {
		config.Logf = func(format string, args ...any) { conn.Send(Remark{Text: fmt.Sprintf(format, args...)}) }
		g.Gateway, err = bridge.Start(config)
	}
	if err != nil {
		conn.Send(Met{Problem: err.Error()})
		return nil
	}
	forRanks, secret := g.RankAccess()
	conn.Send(GatewayUp{Addresses: g.Addresses(), ForRanks: forRanks, Secret: secret})
	var ctx context.Context
	ctx, g.stop = context.WithCancel(context.Background())
	go g.relayEvents(ctx, conn)
	return g
}

func (g *gateway) relayEvents(ctx context.Context, conn *Conn) {
	facets, err := g.Meet(ctx)
	if err != nil {
		if ctx.Err() == nil {
			conn.Send(Met{Problem: err.Error()})
		}
		return
	}
	conn.Send(Met{Facets: facets})
	for {
		select {
		case event, open := <-g.Events():
			if !open {
				return
			}
			conn.Send(event)
		case <-ctx.Done():
			return
		}
	}
}

func (g *gateway) obey(order Message) {
	if g == nil {
		return
	}
	switch m := order.(type) {
	case Introduce:
		g.Introduce(m.Facet, m.Addresses)
	case Notify:
		g.Notify(m.Facet, m.Payload)
	case RankGone:
		g.RankGone(m.Rank)
	}
}

func (g *gateway) close(linger time.Duration) []bridge.LinkStats {
	if g == nil {
		return nil
	}
	g.stop()
	ctx, cancel := context.WithTimeout(context.Background(), linger)
	defer cancel()
	_ = g.Close(ctx) // a facet that missed the goodbye reports the loss itself
	return g.Stats()
}
