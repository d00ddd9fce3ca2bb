package bridge

import (
	"context"
	"net/netip"
	"sync"
	"time"

	"github.com/gompirun/gompi/bridge/internal/link"
	"github.com/gompirun/gompi/bridge/internal/nat"
	"github.com/gompirun/gompi/bridge/internal/relay"
)

const (
	punchTimeout = 3500 * time.Millisecond
	// longestPunchPause outlasts a NAT's memory of a failed round, which may be what spoils the next.
	longestPunchPause = time.Minute
	// puncher indexes a site's bells.
	puncher = link.Routes
)

// A signal is one of the three steps of a round of punching. The leader sends
// "prepare"; the other primes its NAT and answers "ready"; the leader primes
// its own and says "go". Only then does either send a packet that can arrive.
type signal struct {
	Step  string           `json:"step"`
	Round int              `json:"round"`
	TTL   int              `json:"ttl,omitempty"`
	UDP   []netip.AddrPort `json:"udp,omitempty"`
	TCP   []netip.AddrPort `json:"tcp,omitempty"` // one for each lane

	from string
}

// primingTTL must take a packet past all NATs on this side, and not as far as the other side's. Few sites have more than one.
func primingTTL(failures int) int { return []int{2, 2, 2, 3, 5}[failures%5] }

func (s *site) punch() {
	if !s.leads() {
		s.followRounds()
		return
	}
	g := s.g
	for round, failures := 1, 0; g.ctx.Err() == nil; round++ {
		session, own, theirs := s.atRelay()
		offer := s.proposal(own, theirs)
		if len(offer.UDP)+len(offer.TCP) == 0 {
			failures = 0
			g.sleep(time.Hour, s.lanesChanged[puncher])
			continue
		}
		// An open site needs no hole unless it has a firewall, which plain dialling soon shows.
		if wait := time.Until(theirs.seen.Add(headStart(own, theirs))); wait > 0 && (own.NAT == nat.None || theirs.NAT == nat.None) {
			g.sleep(wait, nil)
			continue
		}
		select {
		case <-s.news[puncher]: // this round takes it into account
		default:
		}
		offer.Round, offer.TTL = round, primingTTL(failures)
		s.leadRound(session, theirs.Run, offer)
		select {
		case <-g.ctx.Done():
		case <-s.news[puncher]:
			failures = 0
		case <-time.After(min(time.Second<<min(2*failures, 8), longestPunchPause)):
			failures++
		}
	}
}

// proposal offers to punch what the link lacks and the two NATs may allow.
func (s *site) proposal(own, theirs *card) signal {
	offer := signal{Step: "prepare"}
	if theirs == nil {
		return offer
	}
	if d := s.demand(link.DirectQUIC); d.have == 0 && d.need > 0 && len(theirs.Mapped) > 0 {
		offer.UDP = own.Mapped
	}
	if d := s.demand(link.DirectTCP); d.need > 0 && theirs.PublicTCP.IsValid() && theirs.PublicTCP.Is4() == own.PublicTCP.Is4() {
		offer.TCP = freeAddresses(own.PublicTCP, 1+link.TCPLanes-d.have)
	}
	return offer
}

func freeAddresses(public netip.Addr, n int) []netip.AddrPort {
	if !public.IsValid() {
		return nil
	}
	var addrs []netip.AddrPort
	for _, port := range nat.FreePorts(n) {
		addrs = append(addrs, netip.AddrPortFrom(public, port))
	}
	return addrs
}

func (s *site) leadRound(session *relay.Session, run string, offer signal) {
	began, timeout := time.Now(), time.After(punchTimeout)
	session.Send(relay.Message{Peer: run, Signal: s.g.seal(offer)})
	var answer signal
	for answer.Step != "ready" || answer.Round != offer.Round || answer.from != run {
		select {
		case answer = <-s.signals:
		case <-timeout:
			return
		case <-s.g.ctx.Done():
			return
		}
	}
	oneWay := time.Since(began) / 2
	s.prime(answer.UDP, offer.TTL)
	session.Send(relay.Message{Peer: run, Signal: s.g.seal(signal{Step: "go", Round: offer.Round})})
	s.probe(offer, answer, oneWay)
}

func (s *site) followRounds() {
	var offer, answer signal
	for {
		var next signal
		select {
		case next = <-s.signals:
		case <-s.g.ctx.Done():
			return
		}
		if next.Step == "go" && next.Round == offer.Round && next.from == offer.from {
			own, theirs := answer, offer
			s.g.running.Go(func() { s.probe(own, theirs, 0) })
			offer = signal{}
		}
		if session, own, _ := s.atRelay(); next.Step == "prepare" && session != nil {
			offer = next
			answer = signal{Step: "ready", Round: offer.Round, TCP: freeAddresses(own.PublicTCP, min(len(offer.TCP), 1+link.TCPLanes))}
			if len(offer.UDP) > 0 {
				answer.UDP = own.Mapped
			}
			s.prime(offer.UDP, offer.TTL)
			session.Send(relay.Message{Peer: offer.from, Signal: s.g.seal(answer)})
		}
	}
}

func (s *site) prime(addrs []netip.AddrPort, ttl int) {
	for _, addr := range addrs {
		s.g.udp.Prime(addr, ttl)
	}
}

// probe dials through the holes; a QUIC handshake is its own probe. TCP waits
// for lead, so that both ends' SYNs leave together.
func (s *site) probe(own, theirs signal, lead time.Duration) {
	ctx, cancel := context.WithTimeout(s.g.ctx, punchTimeout)
	defer cancel()
	var probing sync.WaitGroup
	defer probing.Wait()
	probing.Go(func() {
		race(ctx, theirs.UDP, func(ctx context.Context, addr netip.AddrPort) error { return s.dial(ctx, link.DirectQUIC, addr) })
	})
	s.g.sleep(lead, nil)
	for i := range min(len(own.TCP), len(theirs.TCP)) {
		probing.Go(func() {
			conn, err := nat.PunchTCP(ctx, own.TCP[i].Port(), theirs.TCP[i])
			if err == nil {
				ctx, cancel := context.WithTimeout(s.g.ctx, laneTimeout)
				defer cancel()
				err = s.openTCP(ctx, conn, link.DirectTCP, s.leads())
			}
			s.note("punched TCP", theirs.TCP[i].Addr().String(), err)
		})
	}
}
