package boot

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync/atomic"

	"github.com/gompirun/gompi/internal/control"
	"github.com/gompirun/gompi/internal/engine"
	"github.com/gompirun/gompi/internal/limits"
	"github.com/gompirun/gompi/internal/pmi"
	"github.com/gompirun/gompi/internal/threads"
	"github.com/gompirun/gompi/internal/trace"
)

// launched guards the process's one chance to join its launcher's job: a second Init would otherwise run alone as rank 0.
var launched atomic.Bool

// process is a rank that has a process to itself.
type process struct {
	rank          *Rank
	pmi           *pmi.Client // nil when alone
	launcher      *launcher   // nil unless under gompirun
	network       *network
	dropProcessor func() // the one added for progress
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
	r.Trace = trace.New(trace.Options{Self: r.Self, Events: welcome.Trace, Profile: welcome.Profile},
		func(batch control.TraceBatch) { p.launcher.send(control.Message{Trace: &batch}) })

	stop := r.settings.reportStall(fmt.Sprint("rank ", r.Self.Rank), initWaits)
	err = p.meet(ctx, welcome)
	stop()
	if err != nil {
		return fmt.Errorf("rank %d could not meet the others: %w", r.Self.Rank, err)
	}
	if len(r.Job.Facets) > 1 || len(p.network.layout.NodeOf) > 1 {
		p.dropProcessor = threads.AddForProgress()
	}
	p.network.start(func(ctx context.Context, err error) { p.abortAfter(ctx, launcherGrace, err.Error()) })
	if p.launcher != nil {
		p.launcher.serve(r)
	}
	r.Trace.Start()
	return nil
}

// meet returns once every rank of the facet has an engine and is listening.
func (p *process) meet(ctx context.Context, welcome control.Welcome) error {
	r := p.rank
	limits.Raise()
	mine, err := ownCard(r.settings.onlyTCP)
	if err != nil {
		return err
	}
	layout, err := learnLayout(ctx, p.pmi, mine)
	if err != nil {
		return err
	}
	if p.launcher == nil {
		r.Job.Facets = []control.Facet{{Hosts: layout.hosts()}}
	}
	r.Crowded = slices.ContainsFunc(layout.Nodes, func(n node) bool { return n.Crowded })
	pace := engine.OwnCore
	if layout.Nodes[layout.NodeOf[r.Self.Rank]].Crowded {
		pace = engine.SharedCore
	}
	config := r.settings.engineConfig(r, pace)
	config.Suspect = p.suspect
	r.Engine = engine.New(config)

	p.network = &network{rank: r, layout: layout}
	if err := p.network.open(p.pmi, welcome, p.launcher != nil); err != nil || len(layout.NodeOf) == 1 {
		return err
	}
	return p.pmi.Barrier(ctx)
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
	if p.network != nil {
		p.network.close()
	}
	if p.dropProcessor != nil {
		p.dropProcessor()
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
