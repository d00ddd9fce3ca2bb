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
// and their streams, and its own verbosity. An agent is not such a task: it needs all that the job has on its node.
var perTask = regexp.MustCompile(`^(SLURM_(NTASKS\w*|NPROCS|NNODES|CPUS_PER_(TASK|GPU)|TRES_(PER_TASK|BIND)|GPUS(_PER_[A-Z]+)?|GPU_BIND|` +
	`MEM_PER_[A-Z]+|MEM_BIND|CPU_BIND|DISTRIBUTION|DIST_PLANESIZE|HOSTFILE|EXACT|EXCLUSIVE|BCAST|LABELIO|DEBUG|HINT|STD(IN|OUT|ERR)MODE|EXPORT_ENV)|` +
	`SRUN_(CPUS_PER_TASK|DEBUG|EXPORT_ENV|INPUT|OUTPUT|ERROR))(_(HET|PACK)_GROUP_\d+)?=`)

// envExternal has Slurm, from 23.11, give a step all of the job's resources. Older ones ignore it.
const envExternal = "SLURM_EXTERNAL_LAUNCHER"

type slurm struct {
	shares   map[string]share // by node
	withheld []string         // from srun, and so to be given back to ranks
}

// share is what srun must be told to give a step all that the job has on a node.
type share struct{ component, gres string }

func findSlurm(b Batch) (*Allocation, error) {
	if b.Getenv("SLURM_JOB_NODELIST") == "" || b.Getenv("SLURM_JOB_ID") == "" {
		return nil, nil
	}
	s := &slurm{shares: map[string]share{}, withheld: slices.DeleteFunc(slices.Clone(b.Env), func(setting string) bool { return !perTask.MatchString(setting) })}
	components, _ := strconv.Atoi(b.Getenv("SLURM_HET_SIZE"))
	if components < 2 {
		hosts, err := slurmHosts(b, "")
		if err == nil {
			err = s.findGPUs(b)
		}
		return &Allocation{Hosts: hosts, slurm: s}, err
	}
	var all []plan.Host
	for component := range components {
		hosts, err := slurmHosts(b, "_HET_GROUP_"+strconv.Itoa(component))
		if err != nil {
			return nil, err
		}
		for _, h := range hosts {
			if _, shared := s.shares[h.Name]; !shared {
				s.shares[h.Name] = share{component: strconv.Itoa(component)}
			}
		}
		all = append(all, hosts...)
	}
	return &Allocation{Hosts: plan.MergeHosts(all), slurm: s}, s.findGPUs(b)
}

var (
	nodeDetails = regexp.MustCompile(`(?m)^\s*Nodes=(\S+) .*GRES=(\S+)`)
	gpuCount    = regexp.MustCompile(`\bgpu(:[\w.-]+)?:\d+\b`)
)

// findGPUs asks how many GPUs each node has, where the job counted them otherwise than by node.
// Left to itself, Slurm before 23.11 gives a step of one task a single task's GPUs.
func (s *slurm) findGPUs(b Batch) error {
	if !slices.ContainsFunc(s.withheld, func(setting string) bool { return strings.Contains(strings.ToLower(setting), "gpu") }) {
		return nil
	}
	details, err := scontrol(b, "--details", "show", "job", b.Getenv("SLURM_JOB_ID"))
	lists := map[string][]string{} // of nodes, by what they have
	for _, match := range nodeDetails.FindAllStringSubmatch(details, -1) {
		gres := strings.Join(gpuCount.FindAllString(match[2], -1), ",")
		lists[gres] = append(lists[gres], match[1])
	}
	for gres, list := range lists {
		names, listErr := scontrol(b, "show", "hostnames", strings.Join(list, ","))
		for node := range strings.FieldsSeq(names) {
			s.shares[node] = share{s.shares[node].component, gres}
		}
		err = cmp.Or(err, listErr)
	}
	return err
}

func scontrol(b Batch, args ...string) (string, error) {
	out, err := b.Output(append([]string{"scontrol"}, args...)...)
	var exit *exec.ExitError
	if errors.As(err, &exit) {
		err = fmt.Errorf("%w: %s", err, strings.TrimSpace(string(exit.Stderr)))
	}
	if err != nil {
		return "", fmt.Errorf("asking about the Slurm allocation: %w (unset SLURM_JOB_ID to run without Slurm)", err)
	}
	return string(out), nil
}

// slurmHosts reads the variables that end in suffix.
func slurmHosts(b Batch, suffix string) ([]plan.Host, error) {
	list, err := scontrol(b, "show", "hostnames", b.Getenv("SLURM_JOB_NODELIST"+suffix))
	if err != nil {
		return nil, err
	}
	names := strings.Fields(list)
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
	if component := s.shares[nodes[0]].component; component != "" {
		words = append(words, "--het-group="+component)
	}
	if gres := s.shares[nodes[0]].gres; gres != "" {
		words = append(words, "--gres="+gres)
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
	byShare := map[share][]string{}
	for _, node := range nodes {
		byShare[a.slurm.shares[node]] = append(byShare[a.slurm.shares[node]], node)
	}
	var steps []Step
	for _, nodes := range byShare {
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
