package cmdline

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gompirun/gompi/internal/lan"
	"github.com/gompirun/gompi/launcher/internal/plan"
	"github.com/gompirun/gompi/launcher/internal/supervisor"
)

// Errors by which Parse says that no job is to run.
var (
	ErrHelp    = errors.New("help was asked for")
	ErrVersion = errors.New("the version was asked for")
)

// commandLine holds what the flags say. The flag package cannot read mpirun's,
// some of which take two values and apply to one of several programs.
type commandLine struct {
	settings supervisor.Settings
	programs []plan.Program
	program  plan.Program // the one being read
	facet    plan.Facet   // what applies to every facet
	job      plan.Job     // what applies to the job
	facets   string
	only     []string
	sites    [][]plan.Host
	makeJob  func() (*plan.Job, error) // in place of -facets
	more     []option                  // of a subcommand
	hostFlag string                    // the one that gave the program being read its hosts
	ignored  []string                  // Open MPI's parameters
}

// option is one flag under all its names.
type option struct {
	names  string
	values int
	apply  func(values []string) error
}

func value[T any](names string, target *T, parse func(string) (T, error)) option {
	return option{names, 1, func(values []string) (err error) {
		*target, err = parse(values[0])
		return err
	}}
}

func action(names string, values int, apply func(values []string) error) option {
	return option{names, values, apply}
}

func toggle(names string, target *bool) option {
	return option{names, 0, func([]string) error { *target = true; return nil }}
}

func variable(names string, values int, env *[]string) option {
	return option{names, values, func(values []string) error {
		setting := strings.Join(values, "=")
		*env = append(*env, setting)
		return plan.CheckVariable(setting)
	}}
}

// hosts adds up a repeated flag. A list with a file is refused, since in Open MPI one filters the other.
func (c *commandLine) hosts(names string, parse func(string) ([]plan.Host, error)) option {
	return option{names, 1, func(values []string) error {
		if c.program.Hosts != nil && c.hostFlag != names {
			return errors.New("give the hosts by -H or by -hostfile, not both")
		}
		more, err := parse(values[0])
		c.program.Hosts, c.hostFlag = plan.MergeHosts(append(c.program.Hosts, more...)), names
		return err
	}}
}

func text(s string) (string, error) {
	if s == "" {
		return "", errors.New("the value is empty")
	}
	return s, nil
}

// flagTables holds every flag. A file that adds flags appends a table in its init.
var flagTables = []func(*commandLine) []option{(*commandLine).ownFlags}

// finishers complete the settings, in order, once all flags have been read and applied to the job.
var finishers []func(*commandLine) error

func (c *commandLine) table() []option {
	all := c.more
	for _, table := range flagTables {
		all = append(all, table(c)...)
	}
	return all
}

func (c *commandLine) ownFlags() []option {
	o := &c.settings
	return []option{
		value("n np c", &c.program.Ranks, plan.ParseCount),
		c.hosts("H host hosts", plan.ParseHostList),
		c.hosts("f hostfile machinefile", plan.ReadHostfile),
		value("wdir wd", &c.program.Dir, text),
		variable("env", 2, &c.program.Env),
		variable("x", 1, &c.facet.Env),
		variable("genv", 2, &c.facet.Env),
		value("N ppn npernode perhost", &c.facet.Mapping.PerHost, plan.ParseCount),
		{"map-by", 1, func(v []string) error {
			if taken, err := c.mapByTraffic(v[0]); taken {
				return err
			}
			return c.facet.Mapping.Parse(v[0])
		}},
		value("bind-to", &o.BindTo, parseBinding),
		toggle("oversubscribe", &c.facet.Mapping.Oversubscribe),
		value("ssh", &c.facet.SSH, plan.SplitCommand),
		value("net", &c.facet.Net, func(s string) (string, error) { _, err := lan.ParseConfig(s, ""); return s, err }),
		value("port-range", &c.facet.PortRange, func(s string) (string, error) { _, err := lan.ParseConfig("", s); return s, err }),
		value("host-timeout", &o.HostTimeout, func(s string) (time.Duration, error) {
			d, err := plan.ParseDuration(s)
			return max(d, time.Second), err
		}),
		value("stdin", &o.NoInput, func(s string) (bool, error) {
			if s != "0" && s != "none" {
				return false, fmt.Errorf("%q is not 0 or none", s)
			}
			return s == "none", nil
		}),

		value("facets", &c.facets, text),
		{"facet", 1, func(v []string) error { c.only = append(c.only, strings.Split(v[0], ",")...); return nil }},
		toggle("one-world", &c.job.OneWorld),
		value("lanes", &c.job.Lanes, plan.ParseLanes),
		value("max-rate", &c.facet.MaxRate, plan.ParseRate),
		value("outage-limit", &c.job.OutageLimit, plan.ParseDuration),

		toggle("l tag-output prepend-rank", &o.TagOutput),
		value("trace", &o.TracePath, text),
		value("timeout", &o.Timeout, plan.ParseDuration),
		value("grace", &o.Grace, plan.ParseDuration),
		toggle("dry-run", &o.DryRun),
		toggle("q quiet", &o.Quiet),
		{"h help", 0, func([]string) error { return ErrHelp }},
		{"V version", 0, func([]string) error { return ErrVersion }},

		// Scripts written for Open MPI are full of these.
		toggle("allow-run-as-root", new(bool)),
		{"mca gmca", 2, func(v []string) error { c.ignored = append(c.ignored, v[0]); return nil }},
	}
}

func parseBinding(s string) (string, error) {
	switch s = strings.ToLower(s); s {
	case "none", "hwthread", "core", "socket", "numa":
		return s, nil
	case "package":
		return "socket", nil
	}
	return "", fmt.Errorf("%q is not none, hwthread, core, socket or numa", s)
}

// read takes groups of flags and a command, with ":" between them.
func (c *commandLine) read(args []string) (err error) {
	table := c.table()
	for {
		for len(args) > 0 && strings.HasPrefix(args[0], "-") && args[0] != "--" {
			if args, err = readFlag(table, args); err != nil {
				return err
			}
		}
		end := slices.Index(args, ":")
		if len(args) > 0 && args[0] == "--" { // all the rest is one command, colons too
			args, end = args[1:], -1
		}
		if end < 0 {
			end = len(args)
		}
		c.program.Args = args[:end]
		c.programs, c.program = append(c.programs, c.program), plan.Program{}
		if end == 0 && (len(args) > 0 || len(c.programs) > 1) {
			return errors.New(`a program must stand on each side of ":" (to pass ":" to a program, put -- before the program)`)
		}
		if end == len(args) {
			return nil
		}
		args = args[end+1:]
	}
}

func readFlag(table []option, args []string) (rest []string, err error) {
	typed, attached, isAttached := strings.Cut(args[0], "=")
	name := strings.TrimPrefix(typed[1:], "-")
	i := slices.IndexFunc(table, func(o option) bool { return slices.Contains(strings.Fields(o.names), name) })
	if i < 0 {
		return nil, fmt.Errorf("unknown flag %s: see gompirun --help", typed)
	}
	count, rest := table[i].values, args[1:]
	if isAttached {
		if count == 0 {
			return nil, fmt.Errorf("%s takes no value", typed)
		}
		rest = append([]string{attached}, rest...)
	}
	if count == 2 && len(rest) > 0 && strings.Contains(rest[0], "=") { // -genv NAME=VALUE
		count = 1
	}
	if len(rest) < count {
		return nil, fmt.Errorf("%s lacks its value: see gompirun --help", typed)
	}
	if err := table[i].apply(rest[:count]); err != nil {
		return nil, fmt.Errorf("%s: %w", typed, err)
	}
	return rest[count:], nil
}
