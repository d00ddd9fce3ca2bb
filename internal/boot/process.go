package boot

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gompirun/gompi/internal/control"
	"github.com/gompirun/gompi/internal/engine"
	"github.com/gompirun/gompi/internal/pmi"
	"github.com/gompirun/gompi/internal/trace"
	"github.com/gompirun/gompi/internal/transport"
	"github.com/gompirun/gompi/internal/transport/gateway"
	"github.com/gompirun/gompi/internal/transport/inproc"
	"github.com/gompirun/gompi/internal/transport/poller"
	"github.com/gompirun/gompi/internal/transport/shm"
	"github.com/gompirun/gompi/internal/transport/tcp"
	"github.com/gompirun/gompi/internal/wire"
)

// launcherGrace is how long a rank that sees a connection break leaves its launcher to name the cause.
const launcherGrace = 4 * time.Second

// launched guards the process's one chance to join its launcher's job: a second Init would otherwise run alone as rank 0.
var launched atomic.Bool

// process is a rank that has a process to itself.
type process struct {
	rank     *Rank
	pmi      *pmi.Client // nil when alone
	launcher *launcher   // nil unless under gompirun

	shmListener, tcpListener net.Listener
	poller                   *poller.Poller
	stopServing              context.CancelFunc
	serving                  sync.WaitGroup
}

// Join joins the job that this process was started in, or makes a job of one rank.
func Join(ctx context.Context, o Options) (*Rank, error) {
	if launched.Load() {
		return nil, errors.New("this process has joined its job already: call Init once, and share the World")
	}
	settings, err := readSettings(o)
	if err != nil {
		return nil, err
	}
	p := &process{rank: &Rank{settings: settings}}
	p.rank.home = p
	if err := p.join(ctx); err != nil {
		p.release()
		return nil, err
	}
	return p.rank, nil
}

func (p *process) join(ctx context.Context) (err error) {
	r := p.rank
	if p.pmi, err = pmi.Connect(ctx); err != nil {
		return err
	}
	var welcome control.Welcome
	if p.pmi != nil {
		launched.Store(true)
		welcome.Self.Rank = uint32(p.pmi.Rank())
		if p.launcher, err = dialLauncher(r.settings.Survive); err != nil {
			return err
		}
	}
	if p.launcher != nil {
		// No stall report here: gompirun says which facet it waits for.
		if welcome, err = p.launcher.awaitWelcome(ctx); err != nil {
			return err
		}
	}
	r.Job, r.Self = welcome.Job, welcome.Self
	if welcome.Trace {
		r.Trace = trace.NewRecorder(func(batch control.TraceBatch) { p.launcher.send(control.Message{Trace: &batch}) })
	}

	stop := r.settings.reportStall(fmt.Sprint("rank ", r.Self.Rank), initWaits)
	roster, err := p.meet(ctx)
	stop()
	if err != nil {
		return fmt.Errorf("rank %d could not meet the others: %w", r.Self.Rank, err)
	}
	if p.launcher == nil {
		r.Job.Facets = []control.Facet{{Hosts: roster.hosts()}}
	}
	if err := p.startEngine(roster, welcome); err != nil {
		return err
	}
	if p.launcher != nil {
		p.launcher.serve(r)
	}
	return nil
}

func (p *process) startEngine(roster *roster, welcome control.Welcome) (err error) {
	r := p.rank
	crowded, pace := roster.crowdedMachines(), engine.OwnCore
	if r.Crowded = len(crowded) > 0; crowded[string(roster.cards[roster.self].Machine)] {
		pace = engine.SharedCore
	}
	config := r.settings.engineConfig(r, pace)
	config.Grace = launcherGrace
	e := engine.New(config)
	if p.poller, err = poller.New(e.Wake); err != nil {
		return err
	}
	self := inproc.Transport{Self: r.Self, Hosts: map[wire.Addr]transport.Host{r.Self: e}}
	rings := &shm.Transport{Self: r.Self, Secret: roster.secret, Host: e, Poller: p.poller, Names: roster.ringNames(), Neighbours: roster.neighbours()}
	sockets := &tcp.Transport{Self: r.Self, Secret: roster.secret, Host: e, Poller: p.poller, Addrs: roster.addrs}
	bridge := &gateway.Transport{Self: r.Self, Secret: welcome.GatewaySecret, Host: e, Poller: p.poller, Addrs: welcome.Gateway}
	r.Engine = e
	e.Start(engine.Network{PollSockets: p.poller.Poll, Route: func(peer wire.Addr) transport.Transport {
		switch {
		case peer == r.Self:
			return self
		case !peer.SameFacet(r.Self):
			return bridge
		case roster.sharesMemory(int(r.Self.Rank), int(peer.Rank)):
			return rings
		}
		return sockets
	}})

	ctx, cancel := context.WithCancel(context.Background())
	p.stopServing = cancel
	if p.shmListener != nil {
		p.serve(ctx, func() error { return rings.Serve(ctx, p.shmListener) })
	}
	if p.tcpListener != nil {
		p.serve(ctx, func() error { return sockets.Serve(ctx, p.tcpListener) })
	}
	if len(welcome.Gateway) > 0 {
		p.serve(ctx, func() error { return bridge.Serve(ctx) })
	}
	return nil
}

// serve runs an accepting loop. A rank that can no longer be reached would hang the others, so it ends the job.
func (p *process) serve(ctx context.Context, loop func() error) {
	p.serving.Go(func() {
		if err := loop(); err != nil {
			select {
			case <-ctx.Done():
			case <-time.After(launcherGrace):
				p.abort(1, err.Error())
			}
		}
	})
}

func (p *process) fence() error {
	switch {
	case p.launcher != nil:
		p.launcher.fence()
	case p.pmi != nil:
		return p.pmi.Barrier(context.Background())
	}
	return nil
}

func (p *process) close() (err error) {
	if p.pmi != nil {
		err = p.pmi.Close()
	}
	if p.launcher != nil {
		p.launcher.send(control.Message{Finalized: true})
	}
	p.release()
	return err
}

func (p *process) release() {
	if p.stopServing != nil {
		p.stopServing()
		p.serving.Wait()
	}
	for _, listener := range []net.Listener{p.shmListener, p.tcpListener} {
		if listener != nil {
			listener.Close()
		}
	}
	if p.poller != nil {
		p.poller.Close()
	}
	if p.launcher != nil {
		p.launcher.close()
	}
}

func (p *process) abort(code int, reason string) {
	status := control.ExitStatus(code)
	if p.launcher == nil || !p.launcher.send(control.Message{Abort: &control.Abort{Code: code, Reason: reason}}) {
		fmt.Fprintf(os.Stderr, "gompi: %v: %s\n", p.rank, reason)
		if p.pmi != nil {
			p.pmi.Abort(status)
		}
	}
	os.Exit(status)
}
