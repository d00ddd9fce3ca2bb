package node

import (
	"context"
	"slices"
	"time"

	"github.com/gompirun/gompi/bridge/internal/link"
	"github.com/gompirun/gompi/bridge/internal/nat"
	"github.com/gompirun/gompi/bridge/internal/relay"
)

// openRelayed asks the relay for pairs, and reports whether to look at the demand again at once.
func (d *dialer) openRelayed(route link.Route, want demand) bool {
	if route.QUIC() && want.have > 0 {
		return want.known.IsValid() && d.topUp(route, want)
	}
	if want.have == 0 && !d.leads() {
		return false
	}
	session, own, theirs := d.atRelay()
	if theirs == nil || route.QUIC() && (own.NAT == nat.NoUDP || theirs.NAT == nat.NoUDP) {
		return false
	}
	if want.have == 0 {
		// Let a direct lane come first, if one can: even a short job should not go through the relay needlessly.
		d.awaitLanes(route, theirs.seen.Add(headStart(own, theirs)), func(want demand) bool { return want.linked })
		if want = d.demand(route); want.need == 0 {
			return true
		}
	}
	request := relay.Message{Peer: theirs.Run, Pair: "tcp"}
	if route.QUIC() {
		request.Pair, want.need = "udp", 1
	}
	for range want.need {
		session.Send(request)
	}
	return d.awaitLanes(route, time.Now().Add(laneTimeout), func(now demand) bool {
		current, _, _ := d.atRelay()
		return now.need == 0 || now.have >= want.have+want.need || current != session
	})
}

// headStart is about what punching takes, in round trips of the way through the relay.
func headStart(own, theirs *card) time.Duration {
	return 200*time.Millisecond + 10*(own.RelayRTT+theirs.RelayRTT)
}

// awaitLanes reports whether done came true before deadline.
func (d *dialer) awaitLanes(route link.Route, deadline time.Time, done func(demand) bool) bool {
	for !done(d.demand(route)) {
		if time.Now().After(deadline) || !d.node.sleep(time.Until(deadline), d.lanesChanged[route]) {
			return false
		}
	}
	return true
}

// atRelay returns nothing unless both nodes are at the relay.
func (d *dialer) atRelay() (session *relay.Session, own, theirs *card) {
	session, own = d.node.rendezvous.ownCard()
	if theirs = d.card(); theirs == nil || session == nil {
		return nil, nil, nil
	}
	return session, own, theirs
}

// handleRelayed takes a message from the relay, if it is about a run of the dialer's site.
func (d *dialer) handleRelayed(session *relay.Session, m relay.Message) {
	fromSender := func(c card) bool { return c.Run == m.Peer }
	sig := signal{from: m.Peer}
	switch {
	case !slices.ContainsFunc(d.book.allCards(), fromSender):
	case m.Left:
		d.book.removeCards(fromSender)
		if p := d.node.roster.standing(d.site).peer; m.HungUp && p != nil && p.run == m.Peer {
			p.link.NoteHangUp()
		}
		d.retry()
	case m.Ticket != nil:
		d.node.running.Go(func() { d.useTicket(session, m.Pair, *m.Ticket) })
	case d.node.unseal(m.Signal, m.Peer, &sig):
		offer(d.signals, sig)
	}
}

// useTicket makes this node's end of a pair that either end has asked for.
func (d *dialer) useTicket(session *relay.Session, network string, ticket relay.Ticket) {
	ctx, cancel := context.WithTimeout(d.node.ctx, laneTimeout)
	defer cancel()
	if network == "tcp" {
		conn, err := session.OpenLane(ctx, ticket)
		if err == nil {
			err = d.openTCP(ctx, conn, link.RelayedTCP, d.leads())
		}
		d.record(link.RelayedTCP, session.Relay, err)
		return
	}
	socket, err := d.node.sockets.forRelay(d.site)
	if err == nil {
		err = session.Bind(ctx, socket, ticket)
	}
	if err != nil {
		d.record(link.RelayedQUIC, session.Relay, err)
	} else if d.leads() {
		_ = d.dial(ctx, link.RelayedQUIC, session.Relay) // it records its own outcome
	}
}
