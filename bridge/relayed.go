package bridge

import (
	"context"
	"net/netip"
	"time"

	"github.com/gompirun/gompi/bridge/internal/link"
	"github.com/gompirun/gompi/bridge/internal/nat"
	"github.com/gompirun/gompi/bridge/internal/relay"
)

// openRelayed asks the relay for pairs, and reports whether to look at the demand again at once.
func (s *site) openRelayed(route link.Route, d demand) bool {
	if route.QUIC() && d.have > 0 {
		return d.known.IsValid() && s.topUp(route, d)
	}
	if d.have == 0 && !s.leads() {
		return false
	}
	session, own, theirs := s.atRelay()
	if theirs == nil || route.QUIC() && (own.NAT == nat.NoUDP || theirs.NAT == nat.NoUDP) {
		return false
	}
	if d.have == 0 {
		// Let a direct lane come first, if one can: even a short job should not go through the relay needlessly.
		s.awaitLanes(route, theirs.seen.Add(headStart(own, theirs)), func(d demand) bool { return d.linked })
		if d = s.demand(route); d.need == 0 {
			return true
		}
	}
	request := relay.Message{Peer: theirs.Run, Pair: "tcp"}
	if route.QUIC() {
		request.Pair, d.need = "udp", 1
	}
	for range d.need {
		session.Send(request)
	}
	return s.awaitLanes(route, time.Now().Add(laneTimeout), func(now demand) bool {
		current, _, _ := s.atRelay()
		return now.need == 0 || now.have >= d.have+d.need || current != session
	})
}

// headStart is about what punching takes, in round trips of the way through the relay.
func headStart(own, theirs *card) time.Duration {
	return 200*time.Millisecond + 10*(own.RelayRTT+theirs.RelayRTT)
}

// awaitLanes reports whether done came true before deadline.
func (s *site) awaitLanes(route link.Route, deadline time.Time, done func(demand) bool) bool {
	for !done(s.demand(route)) {
		if time.Now().After(deadline) || !s.g.sleep(time.Until(deadline), s.lanesChanged[route]) {
			return false
		}
	}
	return true
}

// atRelay returns nothing unless both gateways are at the relay.
func (s *site) atRelay() (session *relay.Session, own, theirs *card) {
	s.g.mu.Lock()
	defer s.g.mu.Unlock()
	if theirs = s.card(); theirs == nil || s.g.session == nil {
		return nil, nil, nil
	}
	return s.g.session, s.g.ownCard(), theirs
}

// useTicket makes this gateway's end of a pair that either end has asked for.
func (s *site) useTicket(session *relay.Session, network string, ticket relay.Ticket) {
	ctx, cancel := context.WithTimeout(s.g.ctx, laneTimeout)
	defer cancel()
	if network == "tcp" {
		conn, err := session.OpenLane(ctx, ticket)
		if err == nil {
			err = s.openTCP(ctx, conn, link.RelayedTCP, s.leads())
		}
		s.record(link.RelayedTCP, session.Relay, err)
		return
	}
	socket, err := s.openRelaySocket()
	if err == nil {
		err = session.Bind(ctx, socket, ticket)
	}
	if err != nil {
		s.record(link.RelayedQUIC, session.Relay, err)
	} else if s.leads() {
		_ = s.dial(ctx, link.RelayedQUIC, session.Relay) // it records its own outcome
	}
}

// openRelaySocket returns the socket for relayed QUIC to this site. The relay
// tells pairs apart by their source address, so packets need no extra header.
func (s *site) openRelaySocket() (*nat.Socket, error) {
	s.g.mu.Lock()
	defer s.g.mu.Unlock()
	if s.relaySocket != nil {
		return s.relaySocket, nil
	}
	socket, err := s.g.openSocket(netip.Addr{}, 0)
	if err != nil {
		return nil, err
	}
	s.relaySocket = socket
	return socket, s.g.acceptQUIC(socket, link.RelayedQUIC)
}
