package agent

import (
	"cmp"
	"fmt"
	"maps"
	"net"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gompirun/gompi/internal/control"
	"github.com/gompirun/gompi/internal/lan"
	"github.com/gompirun/gompi/internal/limits"
	"github.com/gompirun/gompi/internal/pmi"
	"github.com/gompirun/gompi/internal/preload"
	"github.com/gompirun/gompi/launcher/internal/plan"
)

// inherited is the environment before a gateway in this process has added to it.
var inherited = os.Environ()

// variables is an environment, by name.
type variables map[string]string

// apply takes NAME=value, and removes a bare NAME.
func (v variables) apply(settings []string) {
	for _, setting := range settings {
		if name, value, set := strings.Cut(setting, "="); set {
			v[name] = value
		} else {
			delete(v, name)
		}
	}
}

func (v variables) setNumber(n int, names ...string) {
	for _, name := range names {
		v[name] = strconv.Itoa(n)
	}
}

func (v variables) list() []string {
	env := make([]string, 0, len(v))
	for name, value := range v {
		env = append(env, name+"="+value)
	}
	return env
}

// environment is the host's, as hostEnv and then the command change it.
func (c Command) environment(hostEnv []string) variables {
	v := variables{}
	v.apply(slices.Concat(inherited, hostEnv, c.Env))
	for _, edit := range c.EnvEdits {
		if edit.Prefix == "" && edit.Suffix == "" {
			delete(v, edit.Name)
			continue
		}
		parts := slices.DeleteFunc([]string{edit.Prefix, v[edit.Name], edit.Suffix}, func(part string) bool { return part == "" })
		v[edit.Name] = strings.Join(parts, edit.Separator)
	}
	if c.Library != "" {
		preload.Load(v, c.Library)
	}
	return v
}

// commandEnvironment is what a program's ranks on this host have in common.
func commandEnvironment(s Spawn, command Command) (variables, error) {
	v := command.environment(s.Env)
	// A host's login may set the secrets.
	v.apply([]string{pmi.EnvJoined, pmi.EnvAgent, EnvCall, plan.EnvKey, plan.EnvRelayToken})
	v["PWD"], v["GOMPI_FACET"] = command.Dir, s.Facet
	v.setNumber(pmiDescriptor, pmi.EnvFD)
	v.setNumber(controlDescriptor, control.EnvFD)
	v.setNumber(s.FacetSize, pmi.EnvSize)
	v.setNumber(s.LocalSize, "GOMPI_LOCAL_SIZE", "MPI_LOCALNRANKS", "OMPI_COMM_WORLD_LOCAL_SIZE")
	preload.Forbid(v)
	if s.Interface != "" {
		network, err := networkOf(s.Interface)
		if err != nil {
			return nil, err
		}
		v[lan.EnvNet] = network.String()
	}
	return v, nil
}

// rankEnvironment adds a rank's own variables to those of its program.
func rankEnvironment(common variables, s Spawn, r Rank) ([]string, error) {
	v := maps.Clone(common)
	v.apply(r.Env)
	v.setNumber(r.Rank-s.First, pmi.EnvRank, "OMPI_COMM_WORLD_RANK")
	v.setNumber(r.LocalRank, "GOMPI_LOCAL_RANK", "MPI_LOCALRANKID", "OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_NODE_RANK")
	v.setNumber(r.Command, pmi.EnvAppnum)
	if _, set := v["GOMAXPROCS"]; !set {
		share := max(1, cores()/s.LocalSize)
		v.setNumber(min(share, cmp.Or(len(r.CPUs), share)), "GOMAXPROCS")
	}
	if s.GPUsPerRank > 0 {
		if err := v.shareGPUs(r.LocalRank*s.GPUsPerRank, s.GPUsPerRank); err != nil {
			return nil, err
		}
	}
	return v.list(), nil
}

var cores = sync.OnceValue(limits.Cores)

// shareGPUs shows a rank count of the GPUs that the job has, from number first.
func (v variables) shareGPUs(first, count int) error {
	const name = "CUDA_VISIBLE_DEVICES"
	var visible []string
	if list, restricted := v[name]; restricted {
		visible = strings.FieldsFunc(list, func(r rune) bool { return r == ',' })
	} else {
		for i := range first + count {
			visible = append(visible, strconv.Itoa(i))
		}
	}
	if len(visible) < first+count {
		return fmt.Errorf("-gpus-per-proc %d needs more GPUs than %s=%s", count, name, v[name])
	}
	v[name] = strings.Join(visible[first:first+count], ",")
	return nil
}

// networkOf finds the network of one of this host's interfaces, given its name, or a name or address that it has.
func networkOf(name string) (netip.Prefix, error) {
	addrs, _ := net.InterfaceAddrs() // without them, the name is not found
	var wanted []string
	device, err := net.InterfaceByName(name)
	if err == nil {
		addrs, _ = device.Addrs()
	} else {
		wanted, _ = net.LookupHost(name)
	}
	for _, addr := range addrs {
		if prefix, err := netip.ParsePrefix(addr.String()); err == nil && (device != nil || slices.Contains(wanted, prefix.Addr().String())) {
			return prefix.Masked(), nil
		}
	}
	return netip.Prefix{}, fmt.Errorf("this host has no interface %s with an address: correct -iface or ifhn, or leave it out", name)
}
