package node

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
func (d *dialer) openDirect(route link.Route, want demand) bool {
	if want.have > 0 && want.known.IsValid() {
		return d.topUp(route, want)
	}
	ctx, cancel := context.WithTimeout(d.node.ctx, laneTimeout)
	defer cancel()
	listening, candidates := d.listenAddresses(ctx, route), d.candidates()
	outcome := make(chan bool)
	go func() {
		outcome <- race(ctx, union(listening, candidates), func(ctx context.Context, addr netip.AddrPort) error {
			err := d.dial(ctx, route, addr)
			if slices.Contains(listening, addr) {
				d.checkListener(err)
			}
			return err
		})
	}()
	// Silent addresses must not hold up a route that has opened some other way, nor new addresses.
	for {
		select {
		case won := <-outcome:
			return won
		case <-d.lanesChanged[route]:
			if now := d.demand(route); now.have > want.have && now.known.IsValid() || !slices.Equal(candidates, d.candidates()) {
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
func (d *dialer) topUp(route link.Route, want demand) bool {
	ctx, cancel := context.WithTimeout(d.node.ctx, laneTimeout)
	defer cancel()
	var added atomic.Bool
	var dialling sync.WaitGroup
	for range want.need {
		dialling.Go(func() {
			if d.dial(ctx, route, want.known) == nil {
				added.Store(true)
			}
		})
	}
	dialling.Wait()
	return added.Load()
}

func (d *dialer) listenAddresses(ctx context.Context, route link.Route) []netip.AddrPort {
	c := &d.node.config
	listen := c.Sites[d.site].Listen
	if listen == "" {
		return nil
	}
	if c.Loopback {
		_, port, _ := splitListen(listen) // Config.complete has checked it
		return []netip.AddrPort{netip.AddrPortFrom(c.bindAddress(d.site), port)}
	}
	addrs, err := nat.Resolve(ctx, listen)
	if err != nil {
		d.book.noteAttempt(route.String(), listen, err)
	}
	d.book.noteLookup(err)
	return addrs
}

func (d *dialer) candidates() []netip.AddrPort {
	return d.book.hostAddresses(d.card(), d.node.roster.standing(d.site).peer != nil)
}

// checkListener gives up on a site whose own address answers for another key or job.
func (d *dialer) checkListener(err error) {
	c := &d.node.config
	if errors.Is(err, jobkey.ErrMismatch) {
		err = c.wrongKey()
	} else if _, ok := errors.AsType[conflictError](err); !ok {
		return
	}
	d.node.roster.refuse(d.site, fmt.Errorf("at %s, %w", c.Sites[d.site].Listen, err))
}

// dial makes one lane, of any route but relayed TCP.
func (d *dialer) dial(ctx context.Context, route link.Route, addr netip.AddrPort) error {
	var err error
	if route.QUIC() {
		err = d.dialQUIC(ctx, route, addr)
	} else {
		var conn *net.TCPConn
		if conn, err = nat.DialTCP(ctx, addr.String()); err == nil {
			err = d.openTCP(ctx, conn, route, true)
		}
	}
	d.record(route, addr, err)
	return err
}

func (d *dialer) openTCP(ctx context.Context, conn *net.TCPConn, route link.Route, client bool) error {
	lane, err := d.node.secure(ctx, conn, route, client)
	if err == nil {
		_, err = d.node.establish(ctx, lane, route, d.site)
	}
	return err
}

func (d *dialer) dialQUIC(ctx context.Context, route link.Route, addr netip.AddrPort) error {
	socket := d.node.sockets.udp
	if route.Relayed() {
		var err error
		if socket, err = d.node.sockets.forRelay(d.site); err != nil {
			return err
		}
	}
	conn, err := socket.QUIC.Dial(ctx, net.UDPAddrFromAddrPort(addr), d.node.tls, quicConfig)
	if err != nil {
		return err
	}
	stream, err := conn.OpenStream()
	lane := &quicLane{Stream: stream, conn: conn}
	if err != nil {
		lane.Abort()
		return err
	}
	_, err = d.node.establish(ctx, lane, route, d.site)
	return err
}
