//go:build cgo && linux

package ofi

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gompirun/gompi/internal/transport"
	"github.com/gompirun/gompi/internal/transport/ofi/libfabric"
	"github.com/gompirun/gompi/internal/wire"
)

// probeEvery is how often a rank that goes to sleep follows its last packets with probes.
const probeEvery = 10 * time.Second

func init() { transport.OpenFabric = open }

// fabric is one rank's endpoint and paths.
type fabric struct {
	transport.FabricConfig
	tuning
	endpoint *libfabric.Endpoint
	lookUps  lookUps

	// The engine's lock guards these.
	paths    map[uint32]*path
	received receivePool
	sent     sendPool
	reads    reads
	alarm    alarm
	probed   time.Time
	failure  error // of the endpoint as a whole
}

// lookUps carries peers' addresses from the goroutines that wait for them to Poll.
type lookUps struct {
	running sync.WaitGroup
	waiting atomic.Bool

	mu    sync.Mutex
	names map[uint32][]byte
}

func open(c transport.FabricConfig) (transport.Fabric, error) {
	endpoint, err := libfabric.Open(!c.Local, func(found []libfabric.Interface) (libfabric.Interface, error) { return choose(c, found) })
	if err != nil {
		return nil, err
	}
	f := &fabric{FabricConfig: c, tuning: tune(endpoint.Interface), endpoint: endpoint, paths: map[uint32]*path{}, probed: time.Now()}
	if err = f.received.fill(f); err == nil {
		err = f.sent.grow(f)
	}
	if err == nil {
		err = f.alarm.start(f)
	}
	if err != nil {
		endpoint.Close()
		return nil, err
	}
	return f, nil
}

func (f *fabric) Traits() transport.Traits { return f.traits }

func (f *fabric) Address() transport.FabricAddress {
	return transport.FabricAddress{Provider: f.endpoint.Provider, Name: f.endpoint.Name}
}

// Connect only finds the peer's address: a provider that needs connections makes them at the first packet.
func (f *fabric) Connect(_ context.Context, peer wire.Addr) error {
	theirs, err := f.LookUp(peer)
	if err != nil {
		return err
	}
	if theirs.Provider != f.endpoint.Provider {
		return fmt.Errorf("it uses libfabric's provider %s, and this rank %s: give all hosts the same libfabric and FI_PROVIDER", theirs.Provider, f.endpoint.Provider)
	}
	l := &f.lookUps
	l.mu.Lock()
	if l.names == nil {
		l.names = map[uint32][]byte{}
	}
	l.names[peer.Rank] = theirs.Name
	l.waiting.Store(true)
	l.mu.Unlock()
	f.Host.Wake()
	return nil
}

func (f *fabric) takeLookUps() {
	l := &f.lookUps
	l.mu.Lock()
	names := l.names
	l.names = nil
	l.waiting.Store(false)
	l.mu.Unlock()
	for rank, name := range names {
		p := f.paths[rank]
		if p == nil {
			p = f.newPath(rank)
		}
		p.locate(name)
	}
}

func (f *fabric) addr(rank uint32) wire.Addr {
	peer := f.Self
	peer.Rank = rank
	return peer
}

func (f *fabric) newPath(rank uint32) *path {
	peer := f.addr(rank)
	p := &path{fabric: f, peer: peer}
	p.in.proof, p.out.header = proof(f.Secret, peer, f.Self), header{from: f.Self.Rank, proof: proof(f.Secret, f.Self, peer)}
	f.paths[rank] = p
	if f.Host.Attach(peer, p, p); f.failure != nil {
		p.fail(f.failure)
	}
	return p
}

// sender returns the path that a packet belongs to, or nil if it does not prove the secret.
func (f *fabric) sender(h header) *path {
	p := f.paths[h.from]
	if p == nil && h.proof == proof(f.Secret, f.addr(h.from), f.Self) {
		p = f.newPath(h.from)
		f.lookUps.running.Go(func() { // for the answers
			if err := f.Connect(context.Background(), p.peer); err != nil {
				f.Host.Broken(p.peer, err)
			}
		})
	}
	if p == nil || h.proof != p.in.proof {
		return nil
	}
	return p
}

// Poll implements transport.Source.
func (f *fabric) Poll() {
	if f.lookUps.waiting.Load() {
		f.takeLookUps()
	}
	f.reads.start(f)
	f.progress()
	f.reads.report()
}

func (f *fabric) progress() {
	f.received.post(f)
	ended, err := f.endpoint.Poll()
	if f.alarm.used = f.alarm.used || ended > 0; err != nil {
		f.fail(fmt.Errorf("reading completions: %w", err))
	}
}

// fail breaks every path, now and to come.
func (f *fabric) fail(cause error) {
	if f.failure == nil {
		f.failure = cause
		for _, p := range f.paths {
			p.fail(cause)
		}
	}
}

// Arm implements transport.Source.
func (f *fabric) Arm() bool {
	f.received.post(f)
	f.reads.start(f)
	if now := time.Now(); now.Sub(f.probed) > probeEvery {
		for _, p := range f.paths {
			p.probe()
		}
		f.probed = now
	}
	return !f.lookUps.waiting.Load() && len(f.reads.ended) == 0 && f.alarm.set(f)
}

func (f *fabric) Close() {
	f.lookUps.running.Wait()
	for _, p := range f.paths {
		p.Close()
	}
	f.alarm.stop()
	f.endpoint.Close()
}
