package supervisor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/gompirun/gompi/launcher/internal/agent"
	"github.com/gompirun/gompi/launcher/internal/plan"
)

// layout is a facet made ready to start. It is built off the site's goroutine.
type layout struct {
	env         []string
	placements  []plan.Placement
	gateway     string // its host; "" in a job of one facet
	provisioned *provisioned

	mu       sync.Mutex
	agents   map[string]*agentConn
	commands map[*agentConn][]agent.Command // by program; zero where the host does not run it
}

// prepare returns a layout even when it fails, to be released.
func (s *site) prepare(ctx context.Context, f *plan.Facet) (*layout, error) {
	l := &layout{env: s.facetEnvironment(f), agents: map[string]*agentConn{}, commands: map[*agentConn][]agent.Command{}}
	if _, err := lanConfig(l.env); err != nil {
		return l, err
	}
	candidates := f.Hosts
	var err error
	if f.Provision.Up != "" {
		s.console.say("provisioning facet %s", f.Name)
		if l.provisioned, candidates, err = s.provision(ctx, f); err != nil {
			return l, err
		}
	}
	if f.Require != (plan.Requirements{}) || f.NeedsCores(candidates) {
		if candidates, err = s.choose(ctx, f, l, candidates); err != nil {
			return l, err
		}
	}
	if l.placements, err = f.Place(candidates, func(name string) int { return l.agents[name].platform.Cores }); err != nil {
		return l, err
	}
	if len(s.Job.Facets) > 1 {
		l.gateway = cmp.Or(f.Gateway, l.placements[0].Host)
	}
	if s.DryRun {
		return l, nil
	}
	return l, s.stageAll(ctx, f, l)
}

// choose asks every candidate what it has, and returns those that satisfy the facet.
func (s *site) choose(ctx context.Context, f *plan.Facet, l *layout, candidates []plan.Host) ([]plan.Host, error) {
	shortfalls := make([]string, len(candidates))
	var asking sync.WaitGroup
	for i, candidate := range candidates {
		asking.Go(func() {
			if h, err := s.reach(ctx, f, l, candidate.Name); err != nil {
				shortfalls[i] = err.Error()
			} else {
				shortfalls[i] = f.Require.Shortfall(h.platform)
			}
		})
	}
	asking.Wait()
	var fit []plan.Host
	var reasons []string
	for i, candidate := range candidates {
		if shortfalls[i] == "" {
			fit = append(fit, candidate)
		} else {
			reasons = append(reasons, "host "+candidate.Name+": "+shortfalls[i])
		}
	}
	switch needed := max(1, f.Require.Nodes); {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case f.Require == plan.Requirements{} && reasons != nil:
		return nil, errors.New(reasons[0])
	case len(fit) < needed:
		summary := fmt.Sprintf("%d of its %d hosts satisfy require, and it needs %d", len(fit), len(candidates), needed)
		return nil, errors.New(strings.Join(append([]string{summary}, reasons...), "\n  "))
	}
	for _, reason := range reasons {
		s.console.say("facet %s leaves out %s", f.Name, reason)
	}
	return fit[:cmp.Or(f.Require.Nodes, len(fit))], nil
}

// reach returns the facet's agent on a host. No two goroutines ask for one host at once.
func (s *site) reach(ctx context.Context, f *plan.Facet, l *layout, name string) (*agentConn, error) {
	l.mu.Lock()
	h := l.agents[name]
	l.mu.Unlock()
	if h != nil {
		return h, nil
	}
	h, err := s.connect(ctx, f, name)
	if err == nil {
		l.mu.Lock()
		l.agents[name] = h
		l.mu.Unlock()
	}
	return h, err
}

func (s *site) stageAll(ctx context.Context, f *plan.Facet, l *layout) error {
	programsOn := map[string][]int{}
	if l.gateway != "" {
		programsOn[l.gateway] = nil
	}
	for _, place := range l.placements {
		if !slices.Contains(programsOn[place.Host], place.Program) {
			programsOn[place.Host] = append(programsOn[place.Host], place.Program)
		}
	}
	envs := make([][]string, len(f.Programs))
	for i, p := range f.Programs {
		envs[i] = slices.Concat(l.env, s.withValues(p.Env))
	}
	group, ctx := errgroup.WithContext(ctx)
	for name, h := range l.agents {
		if _, used := programsOn[name]; !used {
			delete(l.agents, name)
			group.Go(func() error { h.drop(); return nil })
		}
	}
	for name, programs := range programsOn {
		group.Go(func() error {
			h, err := s.reach(ctx, f, l, name)
			commands := make([]agent.Command, len(f.Programs))
			for _, i := range programs {
				if err == nil {
					commands[i], err = s.stage(ctx, h, f.Programs[i], envs[i])
				}
			}
			if err != nil {
				return fmt.Errorf("host %s: %w", labelOf(name), err)
			}
			l.mu.Lock()
			defer l.mu.Unlock()
			l.commands[h] = commands
			return nil
		})
	}
	return group.Wait()
}

// dropAgents ends the agents of a facet that will not start.
func (l *layout) dropAgents() {
	var dropping sync.WaitGroup
	for _, h := range l.agents {
		dropping.Go(h.drop)
	}
	dropping.Wait()
}
