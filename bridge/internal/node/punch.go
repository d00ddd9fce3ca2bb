package node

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
	// puncher indexes a dialer's bells.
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

// primingTTL must take a packet past all NATs on this side, and not as far as the other side'd. Few sites have more than one.
func primingTTL(failures int) int { return []int{2, 2, 2, 3, 5}[failures%5] }

func (d *dialer) punch() {
	if !d.leads() {
		d.followRounds()
		return
	}
	n := d.node
	for round, failures := 1, 0; n.ctx.Err() == nil; round++ {
		session, own, theirs := d.atRelay()
		offer := d.proposal(own, theirs)
		if len(offer.UDP)+len(offer.TCP) == 0 {
			failures = 0
			n.sleep(time.Hour, d.lanesChanged[puncher])
			continue
		}
		// An open site needs no hole unless it has a firewall, which plain dialling soon shows.
		if wait := time.Until(theirs.seen.Add(headStart(own, theirs))); wait > 0 && (own.NAT == nat.None || theirs.NAT == nat.None) {
			n.sleep(wait, nil)
			continue
		}
		select {
		case <-d.news[puncher]: // this round takes it into account
		default:
		}
		offer.Round, offer.TTL = round, primingTTL(failures)
		d.leadRound(session, theirs.Run, offer)
		select {
		case <-n.ctx.Done():
		case <-d.news[puncher]:
			failures = 0
		case <-time.After(min(time.Second<<min(2*failures, 8), longestPunchPause)):
			failures++
		}
	}
}

// proposal offers to punch what the link lacks and the two NATs may allow.
func (d *dialer) proposal(own, theirs *card) signal {
	offer := signal{Step: "prepare"}
	if theirs == nil {
		return offer
	}
	if want := d.demand(link.DirectQUIC); want.have == 0 && want.need > 0 && len(theirs.Mapped) > 0 {
		offer.UDP = own.Mapped
	}
	if want := d.demand(link.DirectTCP); want.need > 0 && theirs.PublicTCP.IsValid() && theirs.PublicTCP.Is4() == own.PublicTCP.Is4() {
		offer.TCP = freeAddresses(own.PublicTCP, 1+link.TCPLanes-want.have)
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

func (d *dialer) leadRound(session *relay.Session, run string, offer signal) {
	began, timeout := time.Now(), time.After(punchTimeout)
	session.Send(relay.Message{Peer: run, Signal: d.node.seal(offer)})
	var answer signal
	for answer.Step != "ready" || answer.Round != offer.Round || answer.from != run {
		select {
		case answer = <-d.signals:
		case <-timeout:
			return
		case <-d.node.ctx.Done():
			return
		}
	}
	oneWay := time.Since(began) / 2
	d.prime(answer.UDP, offer.TTL)
	session.Send(relay.Message{Peer: run, Signal: d.node.seal(signal{Step: "go", Round: offer.Round})})
	d.probe(offer, answer, oneWay)
}

func (d *dialer) followRounds() {
	var offer, answer signal
	for {
		var next signal
		select {
		case next = <-d.signals:
		case <-d.node.ctx.Done():
			return
		}
		if next.Step == "go" && next.Round == offer.Round && next.from == offer.from {
			own, theirs := answer, offer
			d.node.running.Go(func() { d.probe(own, theirs, 0) })
			offer = signal{}
		}
		if session, own, _ := d.atRelay(); next.Step == "prepare" && session != nil {
			offer = next
			answer = signal{Step: "ready", Round: offer.Round, TCP: freeAddresses(own.PublicTCP, min(len(offer.TCP), 1+link.TCPLanes))}
			if len(offer.UDP) > 0 {
				answer.UDP = own.Mapped
			}
			d.prime(offer.UDP, offer.TTL)
			session.Send(relay.Message{Peer: offer.from, Signal: d.node.seal(answer)})
		}
	}
}

func (d *dialer) prime(addrs []netip.AddrPort, ttl int) {
	for _, addr := range addrs {
		d.node.sockets.udp.Prime(addr, ttl)
	}
}

// probe dials through the holes; a QUIC handshake is its own probe. TCP waits
// for lead, so that both ends' SYNs leave together.
func (d *dialer) probe(own, theirs signal, lead time.Duration) {
	ctx, cancel := context.WithTimeout(d.node.ctx, punchTimeout)
	defer cancel()
	var probing sync.WaitGroup
	defer probing.Wait()
	probing.Go(func() {
		race(ctx, theirs.UDP, func(ctx context.Context, addr netip.AddrPort) error { return d.dial(ctx, link.DirectQUIC, addr) })
	})
	d.node.sleep(lead, nil)
	for i := range min(len(own.TCP), len(theirs.TCP)) {
		probing.Go(func() {
			conn, err := nat.PunchTCP(ctx, own.TCP[i].Port(), theirs.TCP[i])
			if err == nil {
				ctx, cancel := context.WithTimeout(d.node.ctx, laneTimeout)
				defer cancel()
				err = d.openTCP(ctx, conn, link.DirectTCP, d.leads())
			}
			d.book.noteAttempt("punched TCP", theirs.TCP[i].Addr().String(), err)
		})
	}
}
