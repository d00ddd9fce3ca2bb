package supervisor

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/gompirun/gompi/launcher/internal/agent"
	"github.com/gompirun/gompi/launcher/internal/login"
	"github.com/gompirun/gompi/launcher/internal/plan"
)

func (s *site) newDialer() *login.Dialer {
	return &login.Dialer{Command: s.command, Start: s.startChild, Agent: s.agentFor, Cache: s.getenv(agent.EnvCache), Say: s.console.say}
}

// agentFor finds a gompirun for a platform: this one, or one that a release keeps beside it.
func (s *site) agentFor(goos, goarch string) (file login.File, err error) {
	if file.Path = s.Gompirun; goos != runtime.GOOS || goarch != runtime.GOARCH {
		file.Path = s.installed(filepath.Base("gompirun-"+goos+"-"+goarch), ".", "../libexec")
	}
	if file.Path != "" {
		file.Digest, file.Size, err = s.digestOf(file.Path)
	}
	return file, err
}

// routeTo says how a facet's agent is started on a host.
func (s *site) routeTo(f *plan.Facet, name string) (login.Route, []string, error) {
	ssh, chosen, err := s.sshCommand(f)
	var shell []string
	if node := s.allocation.Node(name); node != "" && !chosen {
		shell = s.allocation.Shell(node)
	}
	switch {
	case err != nil:
		return "", nil, err
	case f.Launcher == "fork":
	case shell != nil && (shell[0] == "srun" || !isLocal(name)): // a batch script may have less of its node than a step gets
		return login.Route(filepath.Base(shell[0])), shell, nil
	case !isLocal(name):
		options := f.SSHOptions
		if port := s.hostEntry(name).Port; port != 0 {
			options = slices.Concat(options, []string{"-p", strconv.Itoa(port)})
		}
		return login.SSH, login.SSHCommand(ssh, options, name), nil
	}
	return login.Direct, []string{s.Gompirun, "agent"}, nil
}

// sshCommand returns the words before a host's name, and whether the user chose ssh over a scheduler.
func (p *Process) sshCommand(f *plan.Facet) (words []string, chosen bool, err error) {
	if f.SSH != nil {
		return f.SSH, true, nil
	}
	if f.RemoteShell != nil {
		return f.RemoteShell, f.Launcher == "ssh", nil
	}
	// The MPI Operator puts ssh's options in these. Slurm puts srun's in Intel MPI'p.
	options := p.firstSet("OMPI_MCA_plm_rsh_args", "HYDRA_LAUNCH_EXTRA_ARGS")
	if intel := p.getenv("I_MPI_HYDRA_BOOTSTRAP_EXEC_EXTRA_ARGS"); cmp.Or(p.getenv("I_MPI_HYDRA_BOOTSTRAP"), "ssh") == "ssh" {
		options = cmp.Or(options, strings.ReplaceAll(intel, "--external-launcher", ""))
	}
	own := p.getenv("GOMPI_SSH")
	if words, err = plan.SplitCommand(cmp.Or(own, "ssh "+options)); err != nil {
		err = fmt.Errorf("the ssh command: %w", err)
	}
	return words, own != "" || f.Launcher == "ssh", err
}

// stepKey names a facet's agent on a host.
type stepKey struct {
	facet *plan.Facet
	host  string
}

// startSteps starts together those of a facet's agents that the scheduler can. Each must then be connected to.
// A node that a step fails for is left to connect, which tries it alone and says why if that fails too.
func (s *site) startSteps(ctx context.Context, f *plan.Facet, env, hosts []string) {
	var nodes []string
	hostOf := map[string]string{}
	for _, host := range hosts {
		node := s.allocation.Node(host)
		if route, _, _ := s.routeTo(f, host); route == "srun" && hostOf[node] == "" {
			nodes, hostOf[node] = append(nodes, node), host
		}
	}
	network, _ := lanConfig(env) // checked by prepare
	for _, planned := range s.allocation.Steps(nodes) {
		if len(planned.Nodes) < 2 {
			continue
		}
		target := login.Target{
			Label: fmt.Sprintf("%d nodes", len(planned.Nodes)), Route: "srun", Command: planned.Command,
			Env: s.allocation.ShellEnv(s.childEnvironment()),
		}
		if step, err := s.dialer.StartStep(ctx, target, planned.Nodes, network); err == nil {
			for _, node := range planned.Nodes {
				s.steps.Store(stepKey{f, hostOf[node]}, step)
			}
		}
	}
}

// connect starts an agent on a host.
func (s *site) connect(ctx context.Context, f *plan.Facet, name string) (*agentConn, error) {
	route, words, err := s.routeTo(f, name)
	if err != nil {
		return nil, err
	}
	h := &agentConn{entry: s.hostEntry(name), label: labelOf(name), route: route}
	if step, started := s.steps.LoadAndDelete(stepKey{f, name}); started {
		h.session = step.(*login.Step).Session(s.allocation.Node(name))
	}
	if h.session == nil {
		target := login.Target{Label: h.label, Route: route, Command: words, Env: s.childEnvironment()}
		if h.scheduled() {
			target.Env = s.allocation.ShellEnv(target.Env)
		}
		if h.session, err = s.dialer.Dial(ctx, target); err != nil {
			return nil, err
		}
	}
	h.serve(s.HostTimeout)
	probe := agent.Probe{GPUs: f.Require.GPUs > 0 || f.Require.GPUModel != "", Topology: f.NeedsTopology(h.entry), Env: f.Env}
	if h.platform, err = ask[plan.Platform](ctx, h, probe); err != nil {
		h.drop()
		return nil, err
	}
	return h, nil
}
