package scheduler

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gompirun/gompi/launcher/internal/plan"
)

// perTask matches the variables from which srun would take the job's numbers of tasks, their shares
// and their streams. An agent is not such a task: it needs all that the job has on its node.
var perTask = regexp.MustCompile(`^(SLURM_(NTASKS\w*|NPROCS|NNODES|CPUS_PER_(TASK|GPU)|TRES_(PER_TASK|BIND)|GPUS(_PER_[A-Z]+)?|GPU_BIND|` +
	`MEM_PER_[A-Z]+|MEM_BIND|CPU_BIND|DISTRIBUTION|DIST_PLANESIZE|HOSTFILE|EXACT|EXCLUSIVE|BCAST|LABELIO|STD(IN|OUT|ERR)MODE|EXPORT_ENV)|` +
	`SRUN_(CPUS_PER_TASK|EXPORT_ENV|INPUT|OUTPUT|ERROR))(_(HET|PACK)_GROUP_\d+)?=`)

// envExternal has Slurm, from 23.11, give a step all of the job's resources. Older ones ignore it.
const envExternal = "SLURM_EXTERNAL_LAUNCHER"

type slurm struct {
	component map[string]int // by node; nil unless the job is heterogeneous
	withheld  []string       // from srun, and so to be given back to ranks
}

func findSlurm(b Batch) (*Allocation, error) {
	if b.Getenv("SLURM_JOB_NODELIST") == "" || b.Getenv("SLURM_JOB_ID") == "" {
		return nil, nil
	}
	s := &slurm{withheld: slices.DeleteFunc(slices.Clone(b.Env), func(setting string) bool { return !perTask.MatchString(setting) })}
	components, _ := strconv.Atoi(b.Getenv("SLURM_HET_SIZE"))
	if components < 2 {
		hosts, err := slurmHosts(b, "")
		return &Allocation{Hosts: hosts, slurm: s}, err
	}
	s.component = map[string]int{}
	var all []plan.Host
	for component := range components {
		hosts, err := slurmHosts(b, "_HET_GROUP_"+strconv.Itoa(component))
		if err != nil {
			return nil, err
		}
		for _, h := range hosts {
			if _, shared := s.component[h.Name]; !shared {
				s.component[h.Name] = component
			}
		}
		all = append(all, hosts...)
	}
	return &Allocation{Hosts: plan.MergeHosts(all), slurm: s}, nil
}

// slurmHosts reads the variables that end in suffix.
func slurmHosts(b Batch, suffix string) ([]plan.Host, error) {
	out, err := b.Output("scontrol", "show", "hostnames", b.Getenv("SLURM_JOB_NODELIST"+suffix))
	if err != nil {
		var exit *exec.ExitError
		if errors.As(err, &exit) {
			err = fmt.Errorf("%w: %s", err, strings.TrimSpace(string(exit.Stderr)))
		}
		return nil, fmt.Errorf("listing the hosts of the Slurm allocation: %w (unset SLURM_JOB_ID to run without Slurm)", err)
	}
	names := strings.Fields(string(out))
	// Inside a step, the tasks may be that step's, on fewer nodes.
	for _, name := range []string{"SLURM_TASKS_PER_NODE", "SLURM_JOB_CPUS_PER_NODE"} {
		if hosts := withSlots(names, b.Getenv(name+suffix)); hosts != nil {
			return hosts, nil
		}
	}
	name := "SLURM_TASKS_PER_NODE" + suffix
	return nil, fmt.Errorf("%s=%q does not describe the allocation's %d hosts", name, b.Getenv(name), len(names))
}

// withSlots reads counts such as "4(x2),1". It returns nil unless there is one for each name.
func withSlots(names []string, counts string) []plan.Host {
	var hosts []plan.Host
	for run := range strings.SplitSeq(counts, ",") {
		count, times, _ := strings.Cut(strings.TrimSuffix(run, ")"), "(x")
		slots, slotsErr := plan.ParseCount(count)
		n, timesErr := plan.ParseCount(cmp.Or(times, "1"))
		if slotsErr != nil || timesErr != nil || len(hosts)+n > len(names) {
			return nil
		}
		for range n {
			hosts = append(hosts, plan.Host{Name: names[len(hosts)], Slots: slots, Firm: true})
		}
	}
	if len(hosts) != len(names) {
		return nil
	}
	return hosts
}

// srun starts on each node a shell that has all that the job holds there, beside other facets' shells.
// The step outlives any of its nodes, since that is for gompirun to judge.
func (s *slurm) srun(nodes ...string) []string {
	count := strconv.Itoa(len(nodes))
	words := []string{
		"srun", "--nodelist=" + strings.Join(nodes, ","), "--nodes=" + count, "--ntasks=" + count, "--ntasks-per-node=1",
		"--overlap", "--whole", "--export=ALL", "--cpu-bind=none", "--mpi=none", "--kill-on-bad-exit=0", "--wait=0", "--no-kill",
		"--unbuffered", "--quiet", "--job-name=gompirun",
	}
	if component, heterogeneous := s.component[nodes[0]]; heterogeneous {
		words = append(words, "--het-group="+strconv.Itoa(component))
	}
	return append(words, "/bin/sh")
}

// Step is a command that starts a shell on each of several nodes, all reading its one input.
type Step struct {
	Nodes, Command []string
}

// Steps divides nodes among as few commands as can be. It returns nil if the scheduler takes them one by one.
func (a *Allocation) Steps(nodes []string) []Step {
	if a.slurm == nil {
		return nil
	}
	byComponent := map[int][]string{}
	for _, node := range nodes {
		byComponent[a.slurm.component[node]] = append(byComponent[a.slurm.component[node]], node)
	}
	var steps []Step
	for _, nodes := range byComponent {
		steps = append(steps, Step{nodes, a.slurm.srun(nodes...)})
	}
	return steps
}

// ShellEnv returns the environment in which to run the commands of Shell and Steps.
func (a *Allocation) ShellEnv(env []string) []string {
	if a.slurm == nil {
		return env
	}
	return append(slices.DeleteFunc(slices.Clone(env), perTask.MatchString), envExternal+"=1")
}

// HostEnv returns what ranks on a node should be told in place of what their agent was.
// A name with no value is to be removed.
func (a *Allocation) HostEnv(node string, ranks int) []string {
	if a.slurm == nil {
		return nil
	}
	return slices.Concat(a.slurm.withheld, []string{envExternal, "SLURM_NODEID=" + strconv.Itoa(a.index[strings.ToLower(node)])},
		settings(len(a.Hosts), "SLURM_NNODES", "SLURM_JOB_NUM_NODES"), settings(ranks, "SLURM_NTASKS", "SLURM_NPROCS"))
}

// RankEnv is HostEnv for one rank, which is number local on its node.
func (a *Allocation) RankEnv(rank, local int) []string {
	if a.slurm == nil {
		return nil
	}
	return append(settings(rank, "SLURM_PROCID"), settings(local, "SLURM_LOCALID")...)
}

func settings(value int, names ...string) []string {
	env := make([]string, len(names))
	for i, name := range names {
		env[i] = name + "=" + strconv.Itoa(value)
	}
	return env
}
