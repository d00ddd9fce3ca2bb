package supervisor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gompirun/gompi/internal/control"
	"github.com/gompirun/gompi/internal/pmi"
	"github.com/gompirun/gompi/launcher/internal/agent"
	"github.com/gompirun/gompi/launcher/internal/plan"
)

// A rank may spawn more. They are further ranks of its facet, numbered after those that it has, on its
// hosts. They have a world of their own, and may finalize before the job does.

// A spawn that finds no room tries again for a while, since the ranks of the one before may be on their way out.
const (
	spawnTries = 100
	spawnPause = 50 * time.Millisecond
)

// spawns is a facet's. They are made ready one at a time, so that no two take one slot or start an agent on one host.
type spawns struct {
	waiting []*spawn
	busy    bool
	agents  map[string]*agentConn // on hosts that the facet did not begin on
	places  sync.Map              // by rank, a spawnedPlace; for the goroutines that pass on output
}

type spawnedPlace struct {
	host    string
	program int
}

// spawn is one request, and then its ranks.
type spawn struct {
	parent  int
	request control.Request
	tries   int

	placements []plan.Placement
	agents     map[string]*agentConn
	commands   map[*agentConn][]agent.Command // by program

	self     control.Facet
	pmi      *pmi.Server
	started  bool // all have called Init; until then a failure is only the parent's error
	failed   bool
	released bool
}

func (f *facet) agentOn(host string) *agentConn {
	return cmp.Or(f.layout.agents[host], f.spawns.agents[host])
}

// slots describes the facet's hosts as they are now.
func (f *facet) slots() plan.Slots {
	slots := plan.Slots{Mapping: f.spec.Mapping, Hosts: slices.Clone(f.layout.hosts), Cores: map[string]int{}, Used: map[string]int{}}
	living := map[*agentConn]int{}
	for _, r := range f.ranks {
		if r.gone == "" {
			living[r.agent]++
		}
	}
	slots.Hosts = slices.DeleteFunc(slots.Hosts, func(host plan.Host) bool {
		h := f.agentOn(host.Name)
		if h != nil {
			slots.Cores[host.Name], slots.Used[host.Name] = h.platform.Cores, living[h]
		}
		return h != nil && h.lost
	})
	return slots
}

// nextSpawn places the first that waits, and makes its hosts ready off the site's goroutine.
func (f *facet) nextSpawn() {
	if f.spawns.busy || len(f.spawns.waiting) == 0 || f.ending != nil {
		return
	}
	s, next := f.site, f.spawns.waiting[0]
	f.spawns.busy = true
	goOn := func() { f.spawns.busy = false; f.nextSpawn() }
	err := f.placeSpawn(next)
	if next.tries++; err != nil && next.tries < spawnTries && slices.ContainsFunc(f.ranks, func(r rank) bool { return r.spawn != nil && r.gone == "" }) {
		s.after(spawnPause, goOn)
		return
	}
	f.spawns.waiting = f.spawns.waiting[1:]
	env := f.ranks[next.parent].env
	go func() {
		if err == nil {
			err = s.stageSpawn(f.preparation, f.spec, next, env)
		}
		if !s.call(func() { f.startSpawn(next, err); goOn() }) {
			for _, h := range next.agents {
				h.session.HangUp()
			}
		}
	}()
}

func (f *facet) placeSpawn(sp *spawn) error {
	slots := f.slots()
	sp.placements, sp.agents = nil, map[string]*agentConn{}
	for i, p := range sp.request.Spawn.Programs {
		wanted := func(h plan.Host) bool {
			return p.Host == "" || h.Name == p.Host || labelOf(h.Name) == labelOf(p.Host)
		}
		switch {
		case len(p.Args) == 0 || p.Ranks > control.MaxRanks-len(f.ranks)-len(sp.placements):
			return fmt.Errorf("a facet may have had at most %d ranks, and each needs a command", control.MaxRanks)
		case !slices.ContainsFunc(slots.Hosts, wanted):
			return fmt.Errorf("%s is not among the hosts of the caller's facet: name it when the job is started", p.Host)
		}
		for range p.Ranks {
			host, err := slots.Take(wanted)
			if err != nil {
				return err
			}
			sp.placements = append(sp.placements, plan.Placement{Host: host, Program: i})
			if h := f.agentOn(host); h != nil {
				sp.agents[host] = h
			}
		}
	}
	if sp.placements == nil {
		return errors.New("it asks for no rank")
	}
	return nil
}

// stageSpawn starts the agents that are missing, and finds each program on its hosts.
func (s *site) stageSpawn(ctx context.Context, f *plan.Facet, sp *spawn, env []string) (err error) {
	programs := sp.request.Spawn.Programs
	sp.commands = map[*agentConn][]agent.Command{}
	for _, place := range sp.placements {
		h := sp.agents[place.Host]
		if h == nil {
			if h, err = s.connect(ctx, f, place.Host); err != nil {
				return onHost(labelOf(place.Host), err)
			}
			sp.agents[place.Host] = h
		}
		if sp.commands[h] == nil {
			sp.commands[h] = make([]agent.Command, len(programs))
		}
		if command := &sp.commands[h][place.Program]; command.Path == "" {
			if *command, err = s.stageSpawned(ctx, f, h, programs[place.Program], env); err != nil {
				return onHost(h.label, err)
			}
		}
	}
	return nil
}

// stageSpawned ships only the job's own programs: a rank must not be able to ask for other files of gompirun's host.
func (s *site) stageSpawned(ctx context.Context, f *plan.Facet, h *agentConn, p control.Program, env []string) (agent.Command, error) {
	env = slices.Concat(env, p.Env)
	found, err := ask[agent.Located](ctx, h, agent.Locate{Program: p.Args[0], Dir: cmp.Or(p.Dir, p.ParentDir), AnyDir: p.Dir == "", Env: env})
	own := slices.IndexFunc(f.Programs, func(own plan.Program) bool { return filepath.Base(own.Args[0]) == filepath.Base(p.Args[0]) })
	switch {
	case err != nil:
		return agent.Command{}, err
	case found.Problem != "":
		return agent.Command{}, errors.New(found.Problem)
	case found.Path == "" && own < 0:
		return agent.Command{}, fmt.Errorf("program %q not found on PATH or in %s", p.Args[0], found.Dir)
	case found.Path == "":
		found.Path = f.Programs[own].Args[0]
	}
	command, err := s.stage(ctx, h, plan.Program{Args: []string{found.Path}, Dir: found.Dir}, env)
	command.Args = p.Args
	return command, err
}

// adoptAgent makes an agent that was started for a spawn one of the facet's.
func (f *facet) adoptAgent(host string, h *agentConn) {
	if !f.phase.live() {
		go h.drop()
		return
	}
	f.spawns.agents[host], f.agents = h, append(f.agents, h)
	go f.listenTo(h)
	h.conn.Send(agent.Describe{Job: f.describeJob()})
	for _, m := range f.news {
		h.conn.Send(agent.Announce{Message: m})
	}
}

func (f *facet) startSpawn(sp *spawn, err error) {
	s := f.site
	for host, h := range sp.agents {
		if f.agentOn(host) == nil {
			f.adoptAgent(host, h)
		} else if h.lost {
			err = cmp.Or(err, fmt.Errorf("lost the connection to host %s", h.label))
		}
	}
	if err != nil {
		f.answerSpawn(sp, control.Reply{Problem: err.Error()})
	}
	if err != nil || f.ending != nil || f.released || !f.phase.live() {
		return
	}
	sp.self = f.self
	sp.self.First, sp.self.Hosts = len(f.ranks), nil
	sp.pmi = f.newPMI(sp.self.First, len(sp.placements))
	used, ranksOf := f.slots().Used, map[*agentConn][]agent.Rank{}
	for _, place := range sp.placements {
		i, h := len(f.ranks), sp.agents[place.Host]
		f.ranks = append(f.ranks, rank{agent: h, local: used[place.Host], spawn: sp, env: sp.commands[h][place.Program].Env})
		f.spawns.places.Store(i, spawnedPlace{h.label, place.Program})
		sp.self.Hosts = append(sp.self.Hosts, h.label)
		ranksOf[h] = append(ranksOf[h], agent.Rank{Rank: i, LocalRank: used[place.Host], Command: place.Program})
		used[place.Host]++
	}
	f.living, f.working = f.living+len(sp.placements), f.working+len(sp.placements)
	for host, h := range sp.agents {
		order := f.commonOrder(h)
		order.First, order.FacetSize, order.LocalSize = sp.self.First, len(sp.placements), used[host]
		order.Commands, order.Ranks, order.GPUsPerRank = sp.commands[h], ranksOf[h], 0
		if h.scheduled() {
			order.Env = s.allocation.HostEnv(s.allocation.Node(h.entry.Name), len(f.ranks))
		}
		h.conn.Send(order)
	}
}

func (f *facet) answerSpawn(sp *spawn, reply control.Reply) {
	reply.ID = sp.request.ID
	f.tellRank(sp.parent, control.Message{Reply: &reply})
}

func (f *facet) ranksOf(sp *spawn) []rank { return f.ranks[sp.self.First:][:len(sp.self.Hosts)] }

// admitSpawn welcomes the ranks of a spawn once they have all called Init.
func (f *facet) admitSpawn(sp *spawn) {
	if sp.failed || slices.ContainsFunc(f.ranksOf(sp), func(r rank) bool { return !r.saidHello }) {
		return
	}
	sp.started = true
	welcome := *f.welcome
	welcome.Trace, welcome.Profile = false, false
	welcome.Spawned, welcome.ParentPort, welcome.FreeSlots = &sp.self, sp.request.Spawn.Port, f.slots().Free()
	for i := range sp.self.Hosts {
		own := welcome
		own.Self = sp.self.Addr(i)
		f.tellRank(sp.self.First+i, control.Message{Welcome: &own})
	}
	f.answerSpawn(sp, control.Reply{Spawned: &sp.self})
}

// failSpawn ends the others when a rank has ended before all had called Init.
func (f *facet) failSpawn(sp *spawn, ended int) {
	if sp.failed {
		return
	}
	sp.failed = true
	for i, r := range f.ranksOf(sp) {
		r.agent.conn.Send(agent.Kill{Rank: sp.self.First + i})
	}
	f.answerSpawn(sp, control.Reply{Problem: fmt.Sprintf("%s %s before all had called Init", f.describe(ended), f.ranks[ended].gone)})
}

// releaseSpawn is the fence of Finalize for the ranks of one spawn.
func (f *facet) releaseSpawn(sp *spawn) {
	if sp == nil || !sp.started || sp.released || slices.ContainsFunc(f.ranksOf(sp), func(r rank) bool { return !r.finalizing && r.gone == "" }) {
		return
	}
	sp.released = true
	for i := range sp.self.Hosts {
		f.tellRank(sp.self.First+i, control.Message{Released: true})
	}
	f.announce(control.Message{Left: &sp.self})
	f.tellAll(notice{Left: &sp.self})
}
