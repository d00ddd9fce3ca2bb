package scheduler

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/gompirun/gompi/launcher/internal/plan"
)

// Batch is the batch job's process, as far as finding its allocation needs it.
type Batch struct {
	Env    []string
	Getenv func(name string) string
	Output func(words ...string) ([]byte, error) // runs a command
	Has    func(program string) bool
}

// Allocation is the hosts of a batch job. The zero value has none.
type Allocation struct {
	Hosts []plan.Host

	shell []string // starts a shell on the host whose name follows; nil where that takes ssh or srun
	slurm *slurm
	index map[string]int // of Hosts, by name in lower case
}

// Find returns the allocation that the process is in.
func Find(b Batch) (*Allocation, error) {
	for _, find := range []func(Batch) (*Allocation, error){findSlurm, findLSF, findGridEngine, findNodeFile} {
		a, err := find(b)
		if err != nil {
			return nil, err
		}
		if a != nil {
			a.index = map[string]int{}
			for i, h := range a.Hosts {
				a.index[strings.ToLower(h.Name)] = i
				// Scripts for these often ask for a single slot, and then start several ranks.
				a.Hosts[i].Firm = h.Firm && a.slurm != nil
			}
			return a, nil
		}
	}
	return &Allocation{}, nil
}

// Node returns the scheduler's own name for a host, which the user may have given with its domain, or "".
func (a *Allocation) Node(host string) string {
	host = strings.ToLower(host)
	short, _, _ := strings.Cut(host, ".")
	for _, name := range []string{host, short} {
		if i, held := a.index[name]; held {
			return a.Hosts[i].Name
		}
	}
	return ""
}

// Shell returns the command that starts a shell on a node, or nil if the scheduler has none.
func (a *Allocation) Shell(node string) []string {
	switch {
	case a.slurm != nil:
		return a.slurm.srun(node)
	case a.shell != nil:
		return append(append([]string{}, a.shell...), node, "/bin/sh")
	}
	return nil
}

func findLSF(b Batch) (*Allocation, error) {
	words := strings.Fields(b.Getenv("LSB_MCPU_HOSTS"))
	if b.Getenv("LSB_JOBID") == "" {
		return nil, nil
	}
	var entries []plan.Host
	for ; len(words) >= 2; words = words[2:] {
		hosts, err := plan.ParseHostList(words[0] + ":" + words[1])
		if err != nil {
			return nil, fmt.Errorf("LSF's LSB_MCPU_HOSTS: %w", err)
		}
		entries = append(entries, hosts...)
	}
	a := &Allocation{Hosts: plan.MergeHosts(entries)}
	var err error
	switch file, list := b.Getenv("LSB_DJOB_HOSTFILE"), b.Getenv("LSB_HOSTS"); {
	case len(words) > 0:
		err = fmt.Errorf("LSF's LSB_MCPU_HOSTS has no count for %s", words[0])
	case entries != nil:
	case file != "":
		a.Hosts, err = readSlotLines(file)
	case list != "":
		a.Hosts, err = plan.ParseHostList(strings.Join(strings.Fields(list), ":1,") + ":1")
	default:
		return nil, nil
	}
	if b.Has("blaunch") {
		a.shell = []string{"blaunch"}
	}
	return a, err
}

func findGridEngine(b Batch) (*Allocation, error) {
	path := b.Getenv("PE_HOSTFILE")
	if path == "" {
		return nil, nil
	}
	text, err := plan.ReadText(path)
	if err != nil {
		return nil, fmt.Errorf("reading Grid Engine's PE_HOSTFILE: %w", err)
	}
	lines := plan.Lines(text)
	for i, line := range lines {
		words := strings.Fields(line) // host, slots, queue and cores
		lines[i] = strings.Join(words[:min(len(words), 2)], ":")
	}
	a := &Allocation{}
	for _, qrsh := range []string{"qrsh", filepath.Join("/", b.Getenv("SGE_ROOT"), "bin", b.Getenv("ARC"), "qrsh")} {
		if a.shell == nil && b.Has(qrsh) {
			a.shell = []string{qrsh, "-inherit", "-V"}
		}
	}
	a.Hosts, err = plan.ParseHostfile(path, strings.Join(lines, "\n"))
	return a, err
}

// findNodeFile serves PBS, Torque and LoadLeveler.
func findNodeFile(b Batch) (*Allocation, error) {
	for _, name := range []string{"PBS_NODEFILE", "LOADL_HOSTFILE"} {
		if path := b.Getenv(name); path != "" {
			hosts, err := readSlotLines(path)
			return &Allocation{Hosts: hosts}, err
		}
	}
	return nil, nil
}

// readSlotLines reads a file in which each line is a slot, even a host's only one.
func readSlotLines(path string) ([]plan.Host, error) {
	hosts, err := plan.ReadHostfile(path)
	for i := range hosts {
		hosts[i].Slots = max(hosts[i].Slots, 1)
	}
	return hosts, err
}
