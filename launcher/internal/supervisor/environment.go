package supervisor

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gompirun/gompi/internal/lan"
	"github.com/gompirun/gompi/launcher/internal/agent"
	"github.com/gompirun/gompi/launcher/internal/plan"
)

// shareHosts gives every facet of the site its hosts, unless it will provision them.
func (s *site) shareHosts() (err error) {
	var sharing []*plan.Facet
	for _, i := range s.Facets {
		switch f := &s.Job.Facets[i]; {
		case f.Hostfile != "":
			if f.Hosts, err = plan.ReadHostfile(s.path(f.Hostfile)); err != nil {
				return err
			}
		case f.LacksHosts():
			sharing = append(sharing, f)
		}
	}
	if sharing == nil {
		return nil
	}
	pool := s.Hosts
	// The MPI Operator and PBS name their hostfiles in these.
	if path := s.firstSet("OMPI_MCA_orte_default_hostfile", "HYDRA_HOST_FILE", "I_MPI_HYDRA_HOST_FILE", "PBS_NODEFILE"); pool == nil && path != "" {
		if pool, err = plan.ReadHostfile(s.path(path)); err != nil {
			return err
		}
		if path == s.getenv("PBS_NODEFILE") { // each line is a slot, even a host's only one
			for i := range pool {
				pool[i].Slots = max(pool[i].Slots, 1)
			}
		}
	}
	if pool == nil {
		pool = s.slurm
	}
	for _, f := range sharing {
		if f.Hosts = pool; pool == nil {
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

func (s *site) firstSet(names ...string) string {
	for _, name := range names {
		if value := s.getenv(name); value != "" {
			return value
		}
	}
	return ""
}

// facetEnvironment lists what is set for a facet's ranks on every host. Later settings win.
func (s *site) facetEnvironment(f *plan.Facet) []string {
	env := slices.DeleteFunc(s.childEnvironment(), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return name == agent.EnvCache || name == "GOMPI_SECRET" || name != "GOMAXPROCS" && !strings.HasPrefix(name, "GOMPI_")
	})
	if f.Net != "" {
		env = append(env, lan.EnvNet+"="+f.Net)
	}
	if f.PortRange != "" {
		env = append(env, lan.EnvPorts+"="+f.PortRange)
	}
	return append(env, s.withValues(f.Env)...)
}

// withValues gives bare names the values that they have here.
func (s *site) withValues(settings []string) []string {
	var env []string
	for _, setting := range settings {
		if strings.Contains(setting, "=") {
			env = append(env, setting)
		} else if slices.ContainsFunc(s.Env, func(own string) bool { return strings.HasPrefix(own, setting+"=") }) {
			env = append(env, setting+"="+s.getenv(setting))
		} else {
			s.console.say("%s is not set here, so it is not passed on", setting)
		}
	}
	return env
}

func lastValue(env []string, name string) string {
	for _, setting := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(setting, name+"="); ok {
			return value
		}
	}
	return ""
}

func lanConfig(env []string) (lan.Config, error) {
	return lan.ParseConfig(lastValue(env, lan.EnvNet), lastValue(env, lan.EnvPorts))
}

// sshCommand returns the words before a host's name, and whether the user chose them.
func (s *site) sshCommand(f *plan.Facet) (words []string, chosen bool, err error) {
	if f.SSH != nil {
		return f.SSH, true, nil
	}
	// The MPI Operator puts ssh's options in the last two.
	own := s.getenv("GOMPI_SSH")
	words, err = plan.SplitCommand(cmp.Or(own, "ssh "+s.firstSet("OMPI_MCA_plm_rsh_args", "HYDRA_LAUNCH_EXTRA_ARGS", "I_MPI_HYDRA_BOOTSTRAP_EXEC_EXTRA_ARGS")))
	if err != nil {
		err = errors.New("the ssh command: " + err.Error())
	}
	return words, own != "", err
}
