package cmdline

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gompirun/gompi/launcher/internal/plan"
	"github.com/gompirun/gompi/launcher/internal/supervisor"
)

// Parse turns a command line into a job. Flags override what a job file says.
func Parse(args []string) (supervisor.Settings, error) { return new(commandLine).parse(args) }

func (c *commandLine) parse(args []string) (supervisor.Settings, error) {
	o := &c.settings
	err := c.read(args)
	if err == nil {
		err = cmp.Or(c.finishMapping(), c.finishCommands())
	}
	if err == nil {
		o.Job, err = c.baseJob()
	}
	if err == nil {
		o.Facets, err = o.Job.Select(c.only)
	}
	if err != nil {
		return *o, err
	}
	if c.ignored != nil {
		o.Warnings = append(o.Warnings, "ignoring Open MPI's parameters "+strings.Join(c.ignored, ", "))
	}
	// Hosts before the first program are the job's, unless a later program has its own.
	if !slices.ContainsFunc(c.programs[1:], func(p plan.Program) bool { return p.Hosts != nil }) {
		o.Hosts, c.programs[0].Hosts = c.programs[0].Hosts, nil
	} else {
		o.Hosts = c.programs[0].Hosts
	}

	job := o.Job
	job.OneWorld = job.OneWorld || c.job.OneWorld
	job.Lanes, job.OutageLimit = cmp.Or(c.job.Lanes, job.Lanes), cmp.Or(c.job.OutageLimit, job.OutageLimit)
	job.Relay, job.Files.Source = cmp.Or(c.job.Relay, job.Relay), c.facets
	job.Files.Send, job.Files.Collect = slices.Concat(job.Files.Send, c.job.Files.Send), slices.Concat(job.Files.Collect, c.job.Files.Collect)
	for _, index := range o.Facets {
		if err := c.applyTo(&job.Facets[index]); err != nil {
			return *o, err
		}
	}
	usesPool := func(index int) bool { return job.Facets[index].LacksHosts() }
	if o.Hosts != nil && c.programs[0].Hosts == nil && !slices.ContainsFunc(o.Facets, usesPool) {
		return *o, fmt.Errorf("-H or -hostfile would be unused, since every facet has its own hosts in %s: choose one with -facet to replace them", c.facets)
	}
	return *o, nil
}

func (c *commandLine) baseJob() (*plan.Job, error) {
	count, err := strconv.Atoi(cmp.Or(c.facets, "1"))
	switch {
	case c.makeJob != nil && (c.facets != "" || c.only != nil):
		return nil, errors.New("-facets and -facet cannot be used with -site, invite or join")
	case c.makeJob != nil:
		return c.makeJob()
	case err != nil && !errors.Is(err, strconv.ErrRange):
		return plan.ReadJobFile(c.facets)
	case count < 1 || count > plan.MaxFacets:
		return nil, fmt.Errorf("-facets: %s is not a job file or a number from 1 to %d", c.facets, plan.MaxFacets)
	case c.only != nil:
		return nil, errors.New("-facet chooses from a job file: add -facets job.yaml")
	case len(c.programs[0].Args) == 0:
		return nil, errors.New("no program to run: try gompirun -n 4 ./app, or see gompirun --help")
	}
	job := &plan.Job{Facets: make([]plan.Facet, count)}
	for i := range job.Facets {
		if job.Facets[i].Programs = []plan.Program{{}}; c.facets != "" {
			job.Facets[i].Name = strconv.Itoa(i)
		}
	}
	return job, nil
}

func (c *commandLine) applyTo(f *plan.Facet) error {
	own := f.Programs[0]
	f.Programs = slices.Clone(c.programs)
	if own.Args != nil {
		f.Programs = f.Programs[:1]
		f.Programs[0].Args = own.Args
	} else if len(f.Programs[0].Args) == 0 {
		f.Programs[0].Args = c.settings.Job.Run
	}
	if f.Programs[0].Args == nil {
		return fmt.Errorf("facet %s has no program: add run to %s, or name one on the command line", f.Name, c.facets)
	}
	if len(f.Programs) == 1 {
		f.Programs[0].Ranks = cmp.Or(f.Programs[0].Ranks, own.Ranks)
	}
	for i := range f.Programs {
		f.Programs[i].Dir = cmp.Or(f.Programs[i].Dir, c.programs[0].Dir, own.Dir)
	}
	if c.settings.Hosts != nil && len(c.settings.Facets) == 1 {
		f.Hosts, f.Hostfile, f.Provision, f.Cloud = nil, "", plan.Provision{}, nil
	}

	flags := c.facet
	flags.Mapping.PerHost, flags.Mapping.Even = cmp.Or(flags.Mapping.PerHost, f.Mapping.PerHost), flags.Mapping.Even || f.Mapping.Even
	f.Mapping, f.Env = flags.Mapping, slices.Concat(f.Env, flags.Env)
	f.Net, f.PortRange, f.MaxRate = cmp.Or(flags.Net, f.Net), cmp.Or(flags.PortRange, f.PortRange), cmp.Or(flags.MaxRate, f.MaxRate)
	f.EnvEdits, f.Interface, f.GPUsPerRank = flags.EnvEdits, flags.Interface, flags.GPUsPerRank
	f.Launcher, f.RemoteShell, f.SSHOptions = flags.Launcher, flags.RemoteShell, flags.SSHOptions
	if flags.SSH != nil {
		f.SSH = flags.SSH
	}
	return nil
}
