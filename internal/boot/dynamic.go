package boot

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/netip"
	"os"
	"slices"
	"sync"

	"github.com/gompirun/gompi/internal/lan"
	"github.com/gompirun/gompi/internal/transport"
	"github.com/gompirun/gompi/internal/transport/tcp"
	"github.com/gompirun/gompi/internal/wire"
)

// dynamic is the TCP transport to ranks of other launches: those spawned in this facet, and those of other jobs.
// They share no launcher's store, so it goes by the contacts that it is given, and by public addresses.
// It costs nothing until a contact is asked for.
type dynamic struct {
	tcp.Transport
	network  *network
	contacts sync.Map // by public address

	mu      sync.Mutex
	own     Contact // nil until it listens
	machine []byte
}

func newDynamic(n *network) *dynamic {
	d, r := &dynamic{network: n}, n.rank
	d.Self, d.Secret, d.Life = r.Self.Public(r.Job.ID), make([]byte, secretSize), n.life
	d.Host, d.Poller, d.LookUp = localNames{r.Engine, d.Self, r.Self}, n.poller, d.lookUp
	rand.Read(d.Secret)
	return d
}

// Connect implements transport.Transport.
func (d *dynamic) Connect(ctx context.Context, peer wire.Addr) error {
	return d.Transport.Connect(ctx, peer.Public(d.network.rank.Job.ID))
}

func (d *dynamic) lookUp(peer wire.Addr) ([]netip.AddrPort, []byte, error) {
	known, _ := d.contacts.Load(peer)
	contact, _ := known.(Contact)
	d.mu.Lock()
	defer d.mu.Unlock()
	return contact.reach(d.machine)
}

func (d *dynamic) listen() (Contact, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	n := d.network
	if d.own != nil || n.life.Err() != nil {
		return d.own, context.Cause(n.life)
	}
	host, _ := os.Hostname() // Init has read it too
	config := n.rank.settings.lan
	listener, addrs, err := lan.Listen(config)
	if err != nil { // a host with no network can still reach itself
		config.Local = true
		if listener, addrs, err = lan.Listen(config); err != nil {
			return nil, fmt.Errorf("listening on %s: %w", host, err)
		}
	} else if !config.Net.IsValid() {
		addrs = slices.Insert(addrs, 0, netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), addrs[0].Port()))
	}
	d.machine = machine(host)
	d.own = newContact(d.Secret, d.machine, addrs)
	n.rank.Engine.AddSource(n.poller)
	n.run(func(ctx context.Context) error { return d.Serve(ctx, listener) })
	return d.own, nil
}

// localNames gives the engine the ranks of its own facet under their usual addresses.
type localNames struct {
	transport.Host
	public, self wire.Addr
}

func (h localNames) local(peer wire.Addr) wire.Addr {
	if peer.SameFacet(h.public) {
		peer.Facet, peer.Incarnation = h.self.Facet, h.self.Incarnation
	}
	return peer
}

func (h localNames) Attach(peer wire.Addr, r transport.Reader, w transport.Writer) {
	h.Host.Attach(h.local(peer), r, w)
}

func (h localNames) Broken(peer wire.Addr, cause error) { h.Host.Broken(h.local(peer), cause) }
func (h localNames) Ready(peer wire.Addr)               { h.Host.Ready(h.local(peer)) }
