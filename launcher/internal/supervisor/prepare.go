package supervisor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/gompirun/gompi/launcher/internal/agent"
	"github.com/gompirun/gompi/launcher/internal/display"
	"github.com/gompirun/gompi/launcher/internal/login"
	"github.com/gompirun/gompi/launcher/internal/plan"
)

// layout is a facet made ready to start. It is built off the site's goroutine.
type layout struct {
	env         []string
	hosts       []plan.Host // that it may use
	placements  []plan.Placement
	gateway     string // its host; "" in a job of one facet
	provisioned releaser
	rental      *rental // the same, if they are a cloud's
	awaitsFiles bool    // its programs are not staged yet; this belongs to the site's goroutine

	mu       sync.Mutex
	agents   map[string]*agentConn
	commands map[*agentConn][]agent.Command // by program; zero where the host does not run it
	farDirs  map[string]string              // by host, one of each working directory that is not gompirun's
	builds   builds
}

// prepare returns a layout even when it fails, to be released.
func (s *site) prepare(ctx context.Context, f *plan.Facet) (*layout, error) {
	l := &layout{env: s.facetEnvironment(f), agents: map[string]*agentConn{}, commands: map[*agentConn][]agent.Command{}, farDirs: map[string]string{}}
	if _, err := lanConfig(l.env); err != nil {
		return l, err
	}
	var err error
	if f.Cloud != nil {
		if f, err = s.rent(ctx, f, l); err != nil {
			return l, err
		}
	}
	candidates := f.Hosts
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
	if l.placements, err = f.Place(candidates, func(name string) plan.Platform { return l.agents[name].platform }); err != nil {
		return l, err
	}
	l.hosts = slices.Clone(candidates)
	for _, p := range f.Programs {
		for _, h := range p.Hosts {
			if !slices.ContainsFunc(l.hosts, func(known plan.Host) bool { return known.Name == h.Name }) {
				l.hosts = append(l.hosts, h)
			}
		}
	}
	if s.traffic != nil && len(s.Job.Facets) == 1 {
		if l.placements, err = s.traffic.placeByTraffic(l.placements); err != nil {
			return l, err
		}
	}
	if len(s.Job.Facets) > 1 {
		l.gateway = cmp.Or(f.Gateway, l.placements[0].Host)
	}
	if s.DryRun {
		return l, nil
	}
	if err := s.reachAll(ctx, f, l); err != nil || s.files.takes {
		return l, err
	}
	return l, s.stageAll(ctx, f, l)
}

// choose asks every candidate what it has, and returns those that satisfy the facet.
func (s *site) choose(ctx context.Context, f *plan.Facet, l *layout, candidates []plan.Host) ([]plan.Host, error) {
	shortfalls := make([]string, len(candidates))
	var names []string
	for _, candidate := range candidates {
		names = append(names, candidate.Name)
	}
	s.startSteps(ctx, f, l.env, names)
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

// programsOn lists the programs that each host runs.
func (l *layout) programsOn() map[string][]int {
	programs := map[string][]int{}
	for _, place := range l.placements {
		if !slices.Contains(programs[place.Host], place.Program) {
			programs[place.Host] = append(programs[place.Host], place.Program)
		}
	}
	return programs
}

// reachAll leaves the facet with an agent on each host that it uses, and on no other.
func (s *site) reachAll(ctx context.Context, f *plan.Facet, l *layout) error {
	used := l.programsOn()
	if l.gateway != "" {
		used[l.gateway] = nil
	}
	group, ctx := errgroup.WithContext(ctx)
	for name, h := range l.agents {
		if _, ok := used[name]; !ok {
			delete(l.agents, name)
			group.Go(func() error { h.drop(); return nil })
		}
	}
	s.startSteps(ctx, f, l.env, slices.DeleteFunc(slices.Sorted(maps.Keys(used)), func(name string) bool { return l.agents[name] != nil }))
	for name := range used {
		group.Go(func() error {
			_, err := s.reach(ctx, f, l, name)
			return onHost(labelOf(name), err)
		})
	}
	return group.Wait()
}

func onHost(label string, err error) error {
	if err != nil {
		return fmt.Errorf("host %s: %w", label, err)
	}
	return nil
}

// onHosts does some work for each of the hosts, which have been reached, until it fails for one.
func (l *layout) onHosts(ctx context.Context, names []string, atOnce int, work func(context.Context, string, *agentConn) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for _, name := range names {
		group.Go(func() error { return onHost(l.agents[name].label, work(ctx, name, l.agents[name])) })
	}
	return group.Wait()
}

// stageAll gives each host its files and programs.
func (s *site) stageAll(ctx context.Context, f *plan.Facet, l *layout) (err error) {
	programsOn := l.programsOn()
	hosts := slices.Sorted(maps.Keys(programsOn))
	var dirs map[string]string
	if s.Job.Files.Move() {
		if dirs, err = s.placeFiles(ctx, f, l, hosts); err != nil {
			return err
		}
	}
	envs := make([][]string, len(f.Programs))
	for i, p := range f.Programs {
		envs[i] = slices.Concat(l.env, s.withValues(p.Env))
	}
	err = l.onHosts(ctx, hosts, len(hosts), func(ctx context.Context, name string, h *agentConn) (err error) {
		commands, found := make([]agent.Command, len(f.Programs)), make([]build, len(f.Programs))
		for _, i := range programsOn[name] {
			p := f.Programs[i]
			if p.Dir == f.Programs[0].Dir {
				p.Dir = cmp.Or(dirs[name], p.Dir)
			}
			commands[i], err = s.stage(ctx, h, p, envs[i])
			commands[i].EnvEdits = f.EnvEdits
			if err == nil && (len(hosts) > 1 || len(s.Job.Facets) > 1 || h.route != login.Direct) {
				found[i], err = s.examine(ctx, f, h, p, &commands[i])
			}
			if err != nil {
				return err
			}
		}
		l.mu.Lock()
		defer l.mu.Unlock()
		l.commands[h] = commands
		l.builds.note(found...)
		return nil
	})
	if err == nil {
		s.sayWhoLacksDir(f, l, hosts)
	}
	return err
}

// sayWhoLacksDir tells of ranks that will not find their relative paths where the user may expect.
func (s *site) sayWhoLacksDir(f *plan.Facet, l *layout, hosts []string) {
	var lacking []string
	instead := ""
	for _, name := range hosts {
		for i, command := range l.commands[l.agents[name]] {
			if command.Dir != "" && f.Programs[i].Dir == "" && command.Dir != s.wantedDir(f.Programs[i]) {
				lacking, instead = append(lacking, l.agents[name].label), cmp.Or(instead, command.Dir)
				break
			}
		}
	}
	switch {
	case lacking == nil:
	case !s.Job.Files.Move():
		s.console.say("%sthere is no directory %s on %s, so ranks there work in %s: choose one with -wdir, or bring files with -send",
			prefix(f), s.Dir, display.List(lacking), instead)
	case !s.Quiet:
		s.console.say("%sranks on %s work in %s, a folder made for the job in place of %s", prefix(f), display.List(lacking), instead, s.files.dir)
	}
}

// dropAgents ends the agents of a facet that will not start.
func (l *layout) dropAgents() {
	var dropping sync.WaitGroup
	for _, h := range l.agents {
		dropping.Go(h.drop)
	}
	dropping.Wait()
}
