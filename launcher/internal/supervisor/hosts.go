package supervisor

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gompirun/gompi/launcher/internal/agent"
	"github.com/gompirun/gompi/launcher/internal/plan"
	"github.com/gompirun/gompi/launcher/internal/scheduler"
)

func (s *site) findAllocation() (err error) {
	s.allocation, err = scheduler.Find(scheduler.Batch{
		Env: s.childEnvironment(), Getenv: s.getenv,
		Output: func(words ...string) ([]byte, error) { return s.command(words...).Output() },
		Has: func(program string) bool {
			path, _ := agent.Find(program, "/", s.getenv("PATH"))
			return path != ""
		},
	})
	return err
}

// shareHosts gives every facet of the site its hosts, unless it will provision them.
func (s *site) shareHosts() (err error) {
	var sharing []*plan.Facet
	for _, i := range s.Facets {
		f := &s.Job.Facets[i]
		if f.Hostfile != "" {
			if f.Hosts, err = plan.ReadHostfile(s.path(f.Hostfile)); err != nil {
				return err
			}
		}
		if f.LacksHosts() {
			sharing = append(sharing, f)
		} else if f.Hosts, err = s.admitHosts(f, f.Hosts); err != nil {
			return err
		}
		named := []plan.Host{{Name: f.Gateway}}
		for _, p := range f.Programs {
			named = append(named, p.Hosts...)
		}
		for _, p := range f.Mapping.Fixed {
			named = append(named, plan.Host{Name: p.Host})
		}
		s.noteHosts(f, named)
	}
	if sharing == nil {
		return nil
	}
	pool, err := s.pool()
	if err != nil {
		return err
	}
	if pool, err = s.admitHosts(sharing[0], pool); err != nil {
		return err
	}
	for _, f := range sharing {
		if f.Hosts = pool; pool == nil && f.Mapping.NoLocal {
			return errNoOtherHost
		} else if pool == nil {
			f.Hosts = []plan.Host{{Name: "localhost", PerCore: f.Name == ""}}
		}
	}
	// Those with requirements choose from the whole pool.
	sharing = slices.DeleteFunc(sharing, func(f *plan.Facet) bool { return f.Require != plan.Requirements{} })
	if pool == nil || len(sharing) < 2 {
		return nil
	}
	return dividePool(pool, sharing)
}

// pool returns the hosts for facets that name none, or nil for this host.
func (s *site) pool() (pool []plan.Host, err error) {
	// The MPI Operator names its hostfile in these.
	path := s.firstSet("OMPI_MCA_orte_default_hostfile", "PRTE_MCA_prte_default_hostfile", "HYDRA_HOST_FILE", "I_MPI_HYDRA_HOST_FILE")
	switch {
	case s.Hosts != nil:
		pool = s.Hosts
	case path != "":
		pool, err = plan.ReadHostfile(s.path(path))
	case s.allocation.Hosts != nil:
		pool = s.allocation.Hosts
	default:
		pool = s.DefaultHosts
	}
	return plan.MergeHosts(slices.Concat(pool, s.MoreHosts)), err
}

var errNoOtherHost = errors.New("ranks are to stay off this host, but the job has no other")

// admitHosts returns those of a facet's hosts that may take ranks.
func (s *site) admitHosts(f *plan.Facet, hosts []plan.Host) ([]plan.Host, error) {
	s.noteHosts(f, hosts)
	if !f.Mapping.NoLocal || hosts == nil {
		return hosts, nil
	}
	if hosts = slices.DeleteFunc(slices.Clone(hosts), func(h plan.Host) bool { return isLocal(h.Name) }); len(hosts) == 0 {
		return nil, errNoOtherHost
	}
	return hosts, nil
}

// noteHosts keeps what hostEntry returns, and finds which of the names are this host's.
func (s *site) noteHosts(f *plan.Facet, hosts []plan.Host) {
	var names []string
	for _, h := range plan.MergeHosts(hosts) {
		if h.Port != 0 || h.Binding != "" || h.Interface != "" {
			s.hostEntries.Store(h.Name, h)
		}
		if h.Name != "" && h.Port == 0 && !strings.HasPrefix(h.Name, "+") {
			names = append(names, h.Name)
		}
	}
	// A command of the user's own may take names that are no name server's business.
	_, chosen, _ := s.sshCommand(f)
	findAliases(names, !chosen && !s.DryRun && f.Launcher == "" && f.RemoteShell == nil && s.allocation.Hosts == nil)
}

// hostEntry returns what a hostfile says of a host, beyond its slots.
func (s *site) hostEntry(name string) plan.Host {
	if entry, ok := s.hostEntries.Load(name); ok {
		return entry.(plan.Host)
	}
	return plan.Host{Name: name}
}

// dividePool gives each facet the slots that those before it left.
func dividePool(pool []plan.Host, facets []*plan.Facet) error {
	counts, total := make([]int, len(facets)), 0
	for i, f := range facets {
		for _, p := range f.Programs {
			counts[i] += p.Ranks
		}
		if total += counts[i]; counts[i] == 0 {
			return fmt.Errorf("several facets share the hosts, so say how many ranks facet %s has, with -n or np", f.Name)
		}
	}
	names, err := facets[0].Mapping.Spread(pool, total, nil)
	if err != nil {
		return err
	}
	for i, f := range facets {
		var slots []plan.Host
		for _, name := range names[:counts[i]] {
			slots = append(slots, plan.Host{Name: name, Slots: 1})
		}
		f.Hosts, f.Mapping.PerHost, names = plan.MergeHosts(slots), 0, names[counts[i]:]
	}
	return nil
}
