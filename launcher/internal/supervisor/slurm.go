package supervisor

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"github.com/gompirun/gompi/launcher/internal/plan"
)

// slurmHosts returns the hosts of the allocation that gompirun is in, if it is in one.
func (s *site) slurmHosts() ([]plan.Host, error) {
	list := s.getenv("SLURM_JOB_NODELIST")
	if list == "" || s.getenv("SLURM_JOB_ID") == "" {
		return nil, nil
	}
	out, err := s.command("scontrol", "show", "hostnames", list).Output()
	if err != nil {
		var exit *exec.ExitError
		if errors.As(err, &exit) {
			err = fmt.Errorf("%w: %s", err, strings.TrimSpace(string(exit.Stderr)))
		}
		return nil, fmt.Errorf("listing the hosts of the Slurm allocation: %w (unset SLURM_JOB_ID to run without Slurm)", err)
	}
	return withSlurmSlots(strings.Fields(string(out)), s.firstSet("SLURM_TASKS_PER_NODE", "SLURM_JOB_CPUS_PER_NODE"))
}

// withSlurmSlots reads counts such as "4(x2),1".
func withSlurmSlots(names []string, counts string) ([]plan.Host, error) {
	misfit := fmt.Errorf("SLURM_TASKS_PER_NODE=%q does not describe the allocation's %d hosts", counts, len(names))
	var hosts []plan.Host
	for run := range strings.SplitSeq(counts, ",") {
		count, times, repeated := strings.Cut(strings.TrimSuffix(run, ")"), "(x")
		if !repeated {
			times = "1"
		}
		slots, slotsErr := plan.ParseCount(count)
		n, timesErr := plan.ParseCount(times)
		if slotsErr != nil || timesErr != nil || len(hosts)+n > len(names) {
			return nil, misfit
		}
		for range n {
			hosts = append(hosts, plan.Host{Name: names[len(hosts)], Slots: slots, Firm: true})
		}
	}
	if len(hosts) != len(names) {
		return nil, misfit
	}
	return hosts, nil
}

// srunShell starts a shell that has all that the job holds on a node, beside other facets' shells.
func srunShell(node string) []string {
	return []string{
		"srun", "--nodelist=" + node, "--nodes=1", "--ntasks=1", "--ntasks-per-node=1", "--overlap", "--whole",
		"--cpu-bind=none", "--mpi=none", "--unbuffered", "--quiet", "--job-name=gompirun", "/bin/sh",
	}
}
