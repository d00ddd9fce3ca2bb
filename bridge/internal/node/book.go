package node

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"os"
	"slices"
	"sync"

	"github.com/gompirun/gompi/bridge/internal/link"
	"github.com/gompirun/gompi/internal/mesh"
)

// An addressBook holds where one other site might be found, and how dialling it has gone.
type addressBook struct {
	mu         sync.Mutex
	introduced []netip.AddrPort
	cards      []card                      // of its runs that are at the relay, oldest first
	lastHost   []netip.AddrPort            // from its last card, which goes when either end loses the relay
	known      [link.Routes]netip.AddrPort // where each route's last lane led
	attempts   []mesh.Attempt
	lookupErr  error // of its listen address
}

func (b *addressBook) introduce(addrs []netip.AddrPort) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.introduced = slices.Clone(addrs)
}

func (b *addressBook) wasIntroduced() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.introduced) > 0
}

// hostAddresses leaves out the public addresses on a site's card: a packet sent
// to one of those before the site is ready can spoil its NAT's mapping.
func (b *addressBook) hostAddresses(current *card, linked bool) []netip.AddrPort {
	b.mu.Lock()
	defer b.mu.Unlock()
	if current != nil {
		b.lastHost = current.Host
	} else if !linked {
		b.lastHost = nil
	}
	return slices.Concat(b.introduced, b.lastHost)
}

// addCard replaces the card of the same run, but keeps when that was first seen.
func (b *addressBook) addCard(c card) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if i := slices.IndexFunc(b.cards, func(old card) bool { return old.Run == c.Run }); i >= 0 {
		c.seen = b.cards[i].seen
		b.cards[i] = c
	} else {
		b.cards = append(b.cards, c)
	}
}

func (b *addressBook) allCards() []card {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.cards)
}

func (b *addressBook) removeCards(gone func(card) bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.cards = slices.DeleteFunc(b.cards, gone)
}

func (b *addressBook) knownAddress(route link.Route) netip.AddrPort {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.known[route]
}

func (b *addressBook) remember(route link.Route, addr netip.AddrPort) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.known[route] = addr
}

func (b *addressBook) forgetRoutes() {
	b.mu.Lock()
	defer b.mu.Unlock()
	clear(b.known[:])
}

func (b *addressBook) noteLookup(err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.lookupErr = err
}

func (b *addressBook) lookupFailure() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.lookupErr
}

// noteAttempt keeps the last outcome of each of the latest addresses.
func (b *addressBook) noteAttempt(route, address string, err error) {
	const most = 64
	if errors.Is(err, context.Canceled) {
		return
	}
	a := mesh.Attempt{Route: route, Address: address}
	if err != nil {
		a.Failure = explain(err)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.attempts = slices.DeleteFunc(b.attempts, func(old mesh.Attempt) bool { return old.Route == route && old.Address == address })
	b.attempts = append(b.attempts[max(len(b.attempts)-most+1, 0):], a)
}

func (b *addressBook) allAttempts() []mesh.Attempt {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.attempts)
}

// explain shortens a network error to its cause.
func explain(err error) string {
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return "cannot look up " + lookup.Name
	}
	if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() {
		return "no answer"
	}
	if call, ok := errors.AsType[*os.SyscallError](err); ok {
		return call.Err.Error()
	}
	return err.Error()
}
