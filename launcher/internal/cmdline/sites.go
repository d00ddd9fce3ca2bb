package cmdline

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gompirun/gompi/launcher/internal/plan"
	"github.com/gompirun/gompi/launcher/internal/transfer"
)

// siteFlags name the sites, and the files that move between them.
func (c *commandLine) siteFlags() []option {
	return []option{
		action("site", 1, c.addSite),
		value("relay", &c.job.Relay, plan.ParseAddress),
		patterns("send", &c.job.Files.Send),
		patterns("collect", &c.job.Files.Collect),
	}
}

func patterns(name string, target *[]string) option {
	return action(name, 1, func(values []string) error {
		pattern, err := transfer.ParsePattern(values[0])
		*target = append(*target, pattern)
		return err
	})
}

// mapByTraffic takes a value of --map-by if it is of that kind.
func (c *commandLine) mapByTraffic(value string) (taken bool, err error) {
	kind, path, _ := strings.Cut(value, ":")
	if !strings.EqualFold(kind, "traffic") {
		return false, nil
	}
	if c.settings.TrafficPath = path; path == "" {
		return true, errors.New("name the report, as in traffic:run.json")
	}
	return true, nil
}

func (c *commandLine) addSite(values []string) error {
	if c.makeJob != nil && c.sites == nil {
		return errors.New("each site of an invitation starts only itself: give its hosts with -H")
	}
	hosts, err := plan.ParseHostList(values[0])
	c.sites, c.makeJob = append(c.sites, hosts), c.jobOfSites
	return err
}

var notInName = regexp.MustCompile(`[^\pL\pN_.-]+`)

// jobOfSites has a facet for each -site, named after its first host.
func (c *commandLine) jobOfSites() (*plan.Job, error) {
	switch {
	case slices.ContainsFunc(c.programs, func(p plan.Program) bool { return p.Hosts != nil }):
		return nil, errors.New("-site names the hosts, so leave out -H and -hostfile")
	case len(c.sites) > plan.MaxFacets:
		return nil, fmt.Errorf("a job has at most %d sites", plan.MaxFacets)
	}
	job, slots := &plan.Job{OneWorld: true, Files: plan.Files{Portable: true}}, 0
	for i, hosts := range c.sites {
		name := hosts[0].Name
		name = fmt.Sprintf("%.50s", notInName.ReplaceAllString(name[strings.LastIndex(name, "@")+1:], "_"))
		for _, err := job.FacetIndex(name); err == nil; _, err = job.FacetIndex(name) {
			name += fmt.Sprint("-", i+1)
		}
		job.Facets = append(job.Facets, plan.Facet{Name: name, Hosts: hosts, Programs: []plan.Program{{}}})
		for _, h := range hosts {
			slots += h.Slots
		}
	}
	// -n counts each facet's ranks, except where it can only mean all the slots.
	if len(c.programs) == 1 && c.programs[0].Ranks == slots {
		c.programs[0].Ranks = 0
	}
	return job, c.needProgram()
}

func (c *commandLine) needProgram() error {
	if len(c.programs[0].Args) == 0 {
		return errors.New("no program to run: name it after the flags")
	}
	return nil
}
