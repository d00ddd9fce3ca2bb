package node

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"sync"

	"github.com/gompirun/gompi/bridge/internal/jobkey"
	"github.com/gompirun/gompi/bridge/internal/link"
	"github.com/gompirun/gompi/internal/mesh"
	"github.com/gompirun/gompi/internal/wire"
)

// Node implements mesh.Node, which describes its methods.
type Node struct {
	*common
	cancel  context.CancelFunc
	closing sync.Once

	key  jobkey.Key
	tls  *tls.Config
	self identity

	roster     *roster
	dialers    []*dialer // by site; nil for this one
	rendezvous *rendezvous
	sockets    *sockets
	services   *services
}

// Start binds the node's sockets and starts meeting the other sites. It does not block.
func Start(c Config) (*Node, error) {
	if err := c.complete(); err != nil {
		return nil, err
	}
	key, err := jobkey.Parse(c.Key)
	if err != nil {
		return nil, err
	}
	n := &Node{
		common: &common{config: c, said: map[string]bool{}},
		key:    key, tls: key.LaneTLS(),
		self:    identity{Version: wire.Version, Job: c.Job, Digest: c.Digest, Site: c.Self, Run: rand.Text(), Lanes: c.Lanes},
		dialers: make([]*dialer, len(c.Sites)),
	}
	n.ctx, n.cancel = context.WithCancel(context.Background())
	n.services = newServices()
	n.rendezvous = newRendezvous(n)
	n.roster = newRoster(n.common, n.self.Run, n)
	for site := range c.others {
		n.dialers[site] = newDialer(n, site)
	}
	if n.sockets, err = bind(n); err != nil {
		n.cancel()
		return nil, err
	}
	if err := n.sockets.serve(); err != nil {
		n.shutDown()
		return nil, err
	}
	n.roster.start()
	n.rendezvous.start()
	n.running.Go(n.reportWaiting)
	for site := range c.others {
		n.dialers[site].start()
	}
	return n, nil
}

// Addresses implements mesh.Node.
func (n *Node) Addresses() []netip.AddrPort {
	if len(n.config.STUN) > 0 {
		<-n.rendezvous.discovered
	}
	return union(n.sockets.hostAddresses(), n.rendezvous.view().mapped)
}

// Introduce implements mesh.Node.
func (n *Node) Introduce(site int, addrs []netip.AddrPort) {
	if n.config.isOther(site) {
		n.dialers[site].book.introduce(addrs)
		n.retry(site)
	}
}

// Meet implements mesh.Node.
func (n *Node) Meet(ctx context.Context) ([]mesh.Member, error) {
	select {
	case <-n.roster.met:
		return n.roster.outcome()
	case <-ctx.Done():
		return nil, fmt.Errorf("gave up waiting for %s: %w", n.awaited(), context.Cause(ctx))
	}
}

// Events implements mesh.Node.
func (n *Node) Events() <-chan mesh.Event { return n.roster.events.out }

// Notify implements mesh.Node.
func (n *Node) Notify(site int, payload []byte) {
	if len(payload) > mesh.MaxNotice {
		panic(fmt.Sprintf("bridge: a notice of %d bytes is past the limit of %d", len(payload), mesh.MaxNotice))
	}
	if n.config.isOther(site) {
		n.roster.post(site, append([]byte{messageNotice}, payload...))
	}
}

// Listen implements mesh.Node.
func (n *Node) Listen(service string) net.Listener {
	return n.services.listen(service, address{n.config.Sites[n.config.Self].Name})
}

// Dial implements mesh.Node.
func (n *Node) Dial(ctx context.Context, site int, service string) (net.Conn, error) {
	if !n.config.isOther(site) {
		return nil, fmt.Errorf("there is no other %s %d", n.config.Words.Site, site)
	}
	for {
		p, err := n.roster.awaitPeer(ctx, site)
		var c *conn
		if err == nil {
			c, err = n.services.dial(ctx, p.ends(), service)
		}
		switch {
		case err == nil:
			return c, nil
		case p == nil || !p.link.Ended():
			to := address{n.config.Sites[site].Name}
			return nil, &net.OpError{Op: "dial", Net: to.Network(), Addr: to, Err: err}
		}
		<-p.ctx.Done() // the roster then knows whether the site may come again
	}
}

// Open implements mesh.Node.
func (n *Node) Open(site, incarnation int, options mesh.StreamOptions) (mesh.Writer, error) {
	if !n.config.isOther(site) {
		return nil, fmt.Errorf("there is no other %s %d", n.config.Words.Site, site)
	}
	p, err := n.roster.incarnationOf(site, incarnation)
	if err != nil {
		return nil, err
	}
	options.Label = append([]byte{labelStream}, options.Label...)
	w, err := p.link.Open(options)
	if err != nil {
		return nil, err
	}
	return w, nil
}

// Stats implements mesh.Node.
func (n *Node) Stats() []mesh.LinkStats {
	var all []mesh.LinkStats
	for site := range n.config.others {
		if stats := n.roster.stats(site); stats.Path != "" {
			all = append(all, stats)
		}
	}
	return all
}

// Close implements mesh.Node.
func (n *Node) Close(ctx context.Context) (err error) {
	n.closing.Do(func() {
		n.services.close()
		peers := n.roster.leave()
		failures := make([]error, len(peers))
		var closing sync.WaitGroup
		for i, p := range peers {
			closing.Go(func() {
				if err := p.link.Close(ctx, "its "+n.config.Words.Program+" has ended"); err != nil {
					failures[i] = fmt.Errorf("%s did not acknowledge the last data: %w", n.config.title(p.site), err)
				}
			})
		}
		closing.Wait()
		n.shutDown()
		err = errors.Join(failures...)
	})
	return err
}

func (n *Node) shutDown() {
	n.cancel()
	n.sockets.tcp.Close()
	n.running.Wait()
	n.sockets.closeUDP()
}

// The rest implements owner.

func (n *Node) lanesChanged(site int) { n.dialers[site].review() }

func (n *Node) retry(site int) { n.dialers[site].retry() }

func (n *Node) outageBegan() { ring(n.rendezvous.rediscover) }

func (n *Node) linkEnded(site int) {
	n.dialers[site].book.forgetRoutes()
	n.retry(site)
}

// The first byte of a stream's label.
const (
	labelStream = 's' // for Config.Accept
	labelDial   = 'd' // the dialler's half of a connection
	labelAnswer = 'a' // the other half
)

func (n *Node) accept(p *peer, label []byte, stream *link.Reader) {
	switch {
	case len(label) == 0:
		stream.Close()
	case label[0] == labelDial:
		n.services.dialled(p.ends(), label[1:], stream)
	case label[0] == labelAnswer:
		n.services.answered(label[1:], stream)
	default:
		n.config.Accept(*p.member, label[1:], stream)
	}
}

func union(lists ...[]netip.AddrPort) []netip.AddrPort {
	all := slices.Concat(lists...)
	slices.SortFunc(all, netip.AddrPort.Compare)
	return slices.Compact(all)
}
