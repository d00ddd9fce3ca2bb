package bridge

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gompirun/gompi/bridge/internal/jobkey"
	"github.com/gompirun/gompi/bridge/internal/link"
	"github.com/gompirun/gompi/bridge/internal/nat"
)

// openDirect reports whether to look at the demand again at once.
func (s *site) openDirect(route link.Route, d demand) bool {
	if d.have > 0 && d.known.IsValid() {
		return s.topUp(route, d)
	}
	ctx, cancel := context.WithTimeout(s.g.ctx, laneTimeout)
	defer cancel()
	listening, candidates := s.listenAddresses(ctx, route), s.candidates()
	outcome := make(chan bool)
	go func() {
		outcome <- race(ctx, union(listening, candidates), func(ctx context.Context, addr netip.AddrPort) error {
			err := s.dial(ctx, route, addr)
			if slices.Contains(listening, addr) {
				s.checkListener(err)
			}
			return err
		})
	}()
	// Silent addresses must not hold up a route that has opened some other way, nor new addresses.
	for {
		select {
		case won := <-outcome:
			return won
		case <-s.lanesChanged[route]:
			if now := s.demand(route); now.have > d.have && now.known.IsValid() || !slices.Equal(candidates, s.candidates()) {
				cancel()
				<-outcome
				return true
			}
		}
	}
}

// race tries all addresses at once, until one works.
func race(ctx context.Context, addrs []netip.AddrPort, try func(context.Context, netip.AddrPort) error) bool {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var won atomic.Bool
	var trying sync.WaitGroup
	for _, addr := range addrs {
		trying.Go(func() {
			if try(ctx, addr) == nil {
				won.Store(true)
				cancel()
			}
		})
	}
	trying.Wait()
	return won.Load()
}

// topUp dials more lanes where the last one went.
func (s *site) topUp(route link.Route, d demand) bool {
	ctx, cancel := context.WithTimeout(s.g.ctx, laneTimeout)
	defer cancel()
	var added atomic.Bool
	var dialling sync.WaitGroup
	for range d.need {
		dialling.Go(func() {
			if s.dial(ctx, route, d.known) == nil {
				added.Store(true)
			}
		})
	}
	dialling.Wait()
	return added.Load()
}

func (s *site) listenAddresses(ctx context.Context, route link.Route) []netip.AddrPort {
	if s.Listen == "" {
		return nil
	}
	if s.g.config.Loopback {
		at := Config{Facets: []Facet{s.Facet}, Loopback: true}
		_, port, _ := splitListen(s.Listen) // complete has checked it
		return []netip.AddrPort{netip.AddrPortFrom(at.bindAddress(), port)}
	}
	addrs, err := nat.Resolve(ctx, s.Listen)
	if err != nil {
		s.note(route.String(), s.Listen, err)
	}
	s.g.mu.Lock()
	defer s.g.mu.Unlock()
	s.lookupErr = err
	return addrs
}

// candidates leaves out the public addresses on a site's card: a packet sent
// to one of those before the site is ready can spoil its NAT's mapping.
func (s *site) candidates() []netip.AddrPort {
	s.g.mu.Lock()
	defer s.g.mu.Unlock()
	addrs := slices.Clone(s.introduced)
	if c := s.card(); c != nil {
		addrs = append(addrs, c.Host...)
	}
	if s.peer != nil {
		addrs = append(addrs, s.lastHost...)
	}
	return addrs
}

// checkListener gives up on a facet whose own address answers for another key or job.
func (s *site) checkListener(err error) {
	if errors.Is(err, jobkey.ErrMismatch) {
		err = errWrongKey
	} else if _, ok := errors.AsType[conflictError](err); !ok {
		return
	}
	s.g.mu.Lock()
	defer s.g.mu.Unlock()
	s.g.refuse(s.index, fmt.Errorf("at %s, %w", s.Listen, err))
}

// dial makes one lane, of any route but relayed TCP.
func (s *site) dial(ctx context.Context, route link.Route, addr netip.AddrPort) error {
	var err error
	if route.QUIC() {
		err = s.dialQUIC(ctx, route, addr)
	} else {
		var conn *net.TCPConn
		if conn, err = nat.DialTCP(ctx, addr.String()); err == nil {
			err = s.openTCP(ctx, conn, route, true)
		}
	}
	s.record(route, addr, err)
	return err
}

func (s *site) openTCP(ctx context.Context, conn *net.TCPConn, route link.Route, client bool) error {
	lane, err := s.g.secure(ctx, conn, route, client)
	if err == nil {
		_, err = s.g.establish(ctx, lane, route, s.index)
	}
	return err
}

func (s *site) dialQUIC(ctx context.Context, route link.Route, addr netip.AddrPort) error {
	socket := s.g.udp
	if route.Relayed() {
		s.g.mu.Lock()
		socket = s.relaySocket
		s.g.mu.Unlock()
	}
	conn, err := socket.QUIC.Dial(ctx, net.UDPAddrFromAddrPort(addr), s.g.tls, quicConfig)
	if err != nil {
		return err
	}
	stream, err := conn.OpenStream()
	lane := &quicLane{Stream: stream, conn: conn}
	if err != nil {
		lane.Abort()
		return err
	}
	_, err = s.g.establish(ctx, lane, route, s.index)
	return err
}
