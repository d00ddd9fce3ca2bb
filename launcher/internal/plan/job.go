package plan

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"time"
)

// Limits on what a user may ask for.
const (
	MaxFacets = 256
	MaxRanks  = 1 << 20
	// maxRanksPerHost keeps a slip of the finger from taking a machine down.
	maxRanksPerHost = 4096
)

// Job is a job file, or its equivalent on the command line.
type Job struct {
	Name     string
	Facets   []Facet
	Ports    map[string][]int
	OneWorld bool
	Run      []string // for facets with no command of their own

	Files Files

	Key         string // from an invitation; it overrides GOMPI_KEY and key files
	Relay       string
	RelayToken  string
	STUN        []string
	Lanes       string
	OutageLimit time.Duration
}

// Facet is one cluster's part of a job.
type Facet struct {
	Name       string
	Optional   bool
	Programs   []Program
	OwnCommand bool      // the job file gives it one
	Env        []string  // NAME=value, or NAME to pass on gompirun's own, or PREFIX* to pass on all that begin so
	EnvEdits   []EnvEdit // made after those

	Hosts       []Host
	Hostfile    string
	Mapping     Mapping
	Require     Requirements
	Provision   Provision
	Cloud       *Cloud   // nil unless its hosts are rented
	SSH         []string // the command that reaches a host
	RemoteShell []string // the same, but only for hosts that no scheduler starts
	SSHOptions  []string // added to either
	Launcher    string   // "ssh" passes over the scheduler, and "fork" runs every host's ranks here

	Interface   string // the name of the network interface on which ranks talk
	GPUsPerRank int    // how many of its host's GPUs each rank is shown; 0 for all

	Gateway        string // its host; by default, the first rank's
	Listen         string
	KeyFile        string
	MaxRate        int64 // bits per second
	Net, PortRange string
}

// Program is a run of consecutive ranks with one command.
type Program struct {
	Args  []string
	Ranks int // 0: as many as the hosts have slots
	Dir   string
	Env   []string
	Hosts []Host // in place of the facet's
}

// EnvEdit changes a variable as a rank's host has it. With no Prefix or Suffix, it removes it.
type EnvEdit struct{ Name, Prefix, Suffix, Separator string }

// Provision holds the shell commands that make and release a facet's hosts.
type Provision struct{ Up, Down string }

// FacetIndex finds a facet by its name.
func (j *Job) FacetIndex(name string) (int, error) {
	var names []string
	for i, f := range j.Facets {
		if f.Name == name {
			return i, nil
		}
		names = append(names, f.Name)
	}
	return 0, fmt.Errorf("the job has no facet %q, only %q", name, names)
}

// Digest sums what all sites must agree on. A facet's hosts, its own command and
// the way to the relay are each site's business.
func (j *Job) Digest() [32]byte {
	text := fmt.Appendf(nil, "%q %q", j.Name, j.Run)
	for _, f := range j.Facets {
		text = fmt.Appendf(text, " facet %q %t", f.Name, f.Optional)
	}
	for _, name := range slices.Sorted(maps.Keys(j.Ports)) {
		text = fmt.Appendf(text, " port %q %d", name, j.Ports[name])
	}
	return sha256.Sum256(text)
}

// Select returns the positions of the named facets, in order, or of all if none is named.
func (j *Job) Select(names []string) ([]int, error) {
	for _, name := range names {
		if _, err := j.FacetIndex(name); err != nil {
			return nil, err
		}
	}
	var chosen []int
	for i, f := range j.Facets {
		if names == nil || slices.Contains(names, f.Name) {
			chosen = append(chosen, i)
		}
	}
	return chosen, nil
}

// LacksHosts says that the facet takes its hosts from the command line or the site.
func (f *Facet) LacksHosts() bool { return f.Hosts == nil && f.Hostfile == "" && !f.MakesHosts() }

// MakesHosts says that the facet's hosts exist only once it has provisioned or rented them.
func (f *Facet) MakesHosts() bool { return f.Provision.Up != "" || f.Cloud != nil }

// GiveProgram gives a facet the job's command, unless it has its own.
func (j *Job) GiveProgram(index int) error {
	f := &j.Facets[index]
	if len(f.Programs[0].Args) > 0 {
		return nil
	}
	if j.Run == nil {
		return fmt.Errorf("facet %s has no program: add run to the job file, or name one on the command line", f.Name)
	}
	f.Programs = slices.Clone(f.Programs)
	f.Programs[0].Args = j.Run
	return nil
}
