package bridge

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"io"
	"net"
	"net/netip"
	"sync"
	"time"

	"github.com/gompirun/gompi/bridge/internal/link"
	"github.com/gompirun/gompi/internal/control"
	"github.com/gompirun/gompi/internal/lan"
	"github.com/gompirun/gompi/internal/wire"
)

const (
	// labelSize is what opens each stream on a link: the sender's rank, then the receiver's.
	labelSize = 8
	// Every stream has a small buffer. A busy one borrows a large one, if one is left.
	smallBuffer  = 4 << 10
	largeBuffer  = 256 << 10
	largeBuffers = 32
	// lastWords is the silence that ends a stream whose rank is still there when the gateway closes.
	lastWords = 100 * time.Millisecond
)

// ranks is the gateway's side towards its own facet.
type ranks struct {
	g        *Gateway
	listener net.Listener
	addrs    []netip.AddrPort
	secret   []byte
	local    []localRank
	large    chan []byte // nil stands for one not yet made

	draining      context.Context
	startDraining context.CancelFunc
	mu            sync.Mutex // orders the start of a pump against drain
	pumping       sync.WaitGroup
}

type localRank struct {
	parked chan net.Conn
	ctx    context.Context // ends when the rank is gone
	cancel context.CancelFunc
}

func listenForRanks(g *Gateway) (*ranks, error) {
	listener, addrs, err := lan.Listen(g.config.LAN)
	if err != nil {
		return nil, err
	}
	r := &ranks{g: g, listener: listener, addrs: addrs, secret: make([]byte, 32), large: make(chan []byte, largeBuffers)}
	rand.Read(r.secret)
	r.draining, r.startDraining = context.WithCancel(g.ctx)
	for range largeBuffers {
		r.large <- nil
	}
	for range g.config.Hosts {
		ctx, cancel := context.WithCancel(g.ctx)
		r.local = append(r.local, localRank{parked: make(chan net.Conn), ctx: ctx, cancel: cancel})
	}
	return r, nil
}

func (r *ranks) serve(own control.Facet) {
	self := own.Addr(0)
	self.Rank = lan.GatewayRank
	r.g.running.Go(func() {
		err := lan.Serve(r.g.ctx, r.listener, r.secret, self, func(conn net.Conn, hello lan.Hello) {
			switch {
			case !hello.From.SameFacet(self) || int(hello.From.Rank) >= len(r.local):
				conn.Close()
			case hello.Purpose == lan.Inbound:
				r.park(conn, r.local[hello.From.Rank])
			case hello.Purpose == lan.Outbound:
				r.send(conn, hello.From, hello.Remote)
			default:
				conn.Close()
			}
		})
		if err != nil {
			r.g.config.Logf("the gateway can take no more connections from its ranks: %v", err)
		}
	})
}

func (r *ranks) park(conn net.Conn, rank localRank) {
	select {
	case rank.parked <- conn:
	case <-rank.ctx.Done():
		conn.Close()
	}
}

// send carries all that a rank writes on conn to a rank of another facet.
func (r *ranks) send(conn net.Conn, from, to wire.Addr) {
	defer conn.Close()
	r.mu.Lock()
	if r.draining.Err() != nil {
		r.mu.Unlock()
		return
	}
	r.pumping.Add(1)
	r.mu.Unlock()
	defer r.pumping.Done()

	p := r.awaitPeer(to)
	if p == nil {
		return
	}
	stream, err := p.link.Open()
	if err != nil {
		return
	}
	defer stream.Close()
	defer context.AfterFunc(p.ctx, func() { conn.Close() })()
	defer context.AfterFunc(r.draining, func() { _ = conn.SetReadDeadline(time.Now().Add(lastWords)) })()
	label := binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(nil, from.Rank), to.Rank)
	if _, err := stream.Write(label); err == nil {
		r.pump(stream, conn)
	}
}

// awaitPeer returns nil if the facet is lost. It may have to wait, since a rank
// can hear of an optional facet from another rank before this gateway has met it.
func (r *ranks) awaitPeer(to wire.Addr) *peer {
	g, s := r.g, r.g.site(int(to.Facet))
	if s == nil {
		return nil
	}
	limit := time.After(g.config.OutageLimit)
	for {
		g.mu.Lock()
		p, changed := s.peer, g.changed
		linked := p != nil && p.facet != nil && p.facet.Incarnation == int(to.Incarnation)
		past := !s.Optional || int(to.Incarnation) <= s.latest
		g.mu.Unlock()
		if linked {
			return p
		}
		if past {
			return nil
		}
		select {
		case <-changed:
		case <-limit:
			return nil
		case <-r.draining.Done():
			return nil
		}
	}
}

func (r *ranks) pump(stream *link.Writer, conn net.Conn) {
	small := make([]byte, smallBuffer)
	buffer := small
	giveBack := func() {
		if len(buffer) == largeBuffer {
			r.large <- buffer
			buffer = small
		}
	}
	defer giveBack()
	for {
		if r.draining.Err() != nil {
			_ = conn.SetReadDeadline(time.Now().Add(lastWords)) // if conn is closed, Read says so
		}
		n, readErr := conn.Read(buffer)
		if _, err := stream.Write(buffer[:n]); err != nil || readErr != nil {
			return
		}
		if n < len(buffer) {
			giveBack()
		} else if len(buffer) == smallBuffer {
			select {
			case buffer = <-r.large:
				if buffer == nil {
					buffer = make([]byte, largeBuffer)
				}
			default:
			}
		}
	}
}

// deliver writes a stream from p to a connection that its rank has parked.
func (r *ranks) deliver(p *peer, stream *link.Reader) {
	if accept := r.g.config.accept; accept != nil {
		accept(p.site.index, stream)
		return
	}
	r.countDelivery(p, 1)
	defer r.countDelivery(p, -1)
	var label [labelSize]byte
	if _, err := io.ReadFull(stream, label[:]); err != nil {
		return
	}
	from, to := binary.LittleEndian.Uint32(label[:]), binary.LittleEndian.Uint32(label[4:])
	if int(to) >= len(r.local) {
		return
	}
	rank := r.local[to]
	select {
	case <-p.known:
	case <-p.ctx.Done():
		select {
		case <-p.known:
		default:
			return
		}
	}
	select {
	case <-rank.ctx.Done():
	case conn := <-rank.parked:
		defer conn.Close()
		defer context.AfterFunc(rank.ctx, func() { conn.Close() })()
		if _, err := conn.Write(p.facet.Addr(int(from)).Append(nil)); err == nil {
			_, _ = stream.WriteTo(conn) // either end's failure is reported by its launcher
		}
	}
}

func (r *ranks) countDelivery(p *peer, change int) {
	r.g.mu.Lock()
	defer r.g.mu.Unlock()
	p.delivering += change
}

// drain waits until all that ranks have written is in the links, or ctx ends.
func (r *ranks) drain(ctx context.Context) {
	r.mu.Lock()
	r.startDraining()
	r.mu.Unlock()
	drained := make(chan struct{})
	r.g.running.Go(func() {
		r.pumping.Wait()
		close(drained)
	})
	select {
	case <-drained:
	case <-ctx.Done():
	}
}

// abandon stops delivering to local ranks.
func (r *ranks) abandon() {
	for _, rank := range r.local {
		rank.cancel()
	}
}
