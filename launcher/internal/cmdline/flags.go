package cmdline

import (
	"errors"
	"fmt"
	"maps"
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
	hosts    hostFlags

	byName     map[string]option
	appFile    string // yet to be read
	inFile     bool
	searchPath []string
	wrapper    []string // goes before each command
	ignored    []string // Open MPI's parameters
}

// option is one flag under all its names.
type option struct {
	names   string
	values  int
	apply   func(values []string) error // nil if it is ignored
	instead string                      // what to use, if it is refused
}

func value[T any](names string, target *T, parse func(string) (T, error)) option {
	return action(names, 1, func(values []string) (err error) {
		*target, err = parse(values[0])
		return err
	})
}

func action(names string, values int, apply func(values []string) error) option {
	return option{names: names, values: values, apply: apply}
}

func toggle(names string, target *bool) option {
	return action(names, 0, func([]string) error { *target = true; return nil })
}

// several adds up a flag that may be repeated.
func several[T any](names string, target *[]T, parse func(string) ([]T, error)) option {
	return action(names, 1, func(values []string) error {
		more, err := parse(values[0])
		*target = append(*target, more...)
		return err
	})
}

func ignored(names string, values int) option { return option{names: names, values: values} }

func refused(names, instead string) option { return option{names: names, instead: instead} }

// directives is a flag of Open MPI's that takes a list such as "tag,file=log:nocopy".
// Each name may be cut short. One whose function is nil is ignored.
func directives(names string, table map[string]func(value string) error) option {
	known := slices.Sorted(maps.Keys(table))
	return action(names, 1, func(values []string) error {
		var items []string
		for item := range strings.SplitSeq(values[0], ",") {
			// Qualifiers follow colons, which a value may hold too.
			for i := strings.LastIndexByte(item, ':'); i >= 0; i = strings.LastIndexByte(item, ':') {
				if !slices.Contains(known, strings.ToLower(item[i+1:])) {
					break
				}
				items, item = append(items, item[i+1:]), item[:i]
			}
			items = append(items, item)
		}
		for _, item := range items {
			name, value, _ := strings.Cut(item, "=")
			i := slices.IndexFunc(known, func(full string) bool { return name != "" && strings.HasPrefix(full, strings.ToLower(name)) })
			if i < 0 {
				return fmt.Errorf("%q is not supported: use %s", name, strings.Join(known, ", "))
			}
			if apply := table[known[i]]; apply != nil {
				if err := apply(value); err != nil {
					return fmt.Errorf("%s: %w", name, err)
				}
			}
		}
		return nil
	})
}

// set is a directive that may have a truth value.
func set(target *bool) func(string) error {
	return func(value string) error { *target = isTrue(value); return nil }
}

func isTrue(value string) bool { return value == "" || !strings.ContainsAny(value[:1], "0fFnN") }

// each parses the items of a list.
func each[T any](list, separator string, parse func(string) (T, error)) ([]T, error) {
	var all []T
	for item := range strings.SplitSeq(list, separator) {
		if item = strings.TrimSpace(item); item != "" {
			parsed, err := parse(item)
			if err != nil {
				return nil, err
			}
			all = append(all, parsed)
		}
	}
	return all, nil
}

func oneOf[T any](choices map[string]T) func(string) (T, error) {
	return func(text string) (T, error) {
		choice, known := choices[strings.ToLower(text)]
		if !known {
			return choice, fmt.Errorf("%q is not one of %s", text, strings.Join(slices.Sorted(maps.Keys(choices)), ", "))
		}
		return choice, nil
	}
}

func text(s string) (string, error) {
	if s == "" {
		return "", errors.New("the value is empty")
	}
	return s, nil
}

func (c *commandLine) table() []option {
	return slices.Concat(c.ownFlags(), c.siteFlags(), c.placementFlags(), c.environmentFlags(), c.outputFlags(), c.launchFlags(), c.otherFlags(), c.more)
}

func (c *commandLine) flags() map[string]option {
	if c.byName == nil {
		c.byName = map[string]option{}
		for _, flag := range c.table() {
			for name := range strings.FieldsSeq(flag.names) {
				c.byName[name] = flag
			}
		}
	}
	return c.byName
}

// ownFlags are those that other launchers lack, and a few that all have.
func (c *commandLine) ownFlags() []option {
	o := &c.settings
	return []option{
		value("ssh", &c.facet.SSH, plan.SplitCommand),
		value("net", &c.facet.Net, func(s string) (string, error) { _, err := lan.ParseConfig(s, ""); return s, err }),
		value("port-range", &c.facet.PortRange, func(s string) (string, error) { _, err := lan.ParseConfig("", s); return s, err }),
		value("host-timeout", &o.HostTimeout, func(s string) (time.Duration, error) {
			d, err := plan.ParseDuration(s)
			return max(d, time.Second), err
		}),

		value("facets", &c.facets, text),
		action("facet", 1, func(v []string) error { c.only = append(c.only, strings.Split(v[0], ",")...); return nil }),
		toggle("one-world", &c.job.OneWorld),
		value("lanes", &c.job.Lanes, plan.ParseLanes),
		value("max-rate", &c.facet.MaxRate, plan.ParseRate),
		value("outage-limit", &c.job.OutageLimit, plan.ParseDuration),

		value("report", &o.ReportPath, text),
		value("trace", &o.TracePath, text),
		value("timeout", &o.Timeout, plan.ParseDuration),
		value("grace", &o.Grace, plan.ParseDuration),
		value("restarts", &o.Restarts, func(s string) (int, error) {
			if s == "0" {
				return 0, nil
			}
			return plan.ParseCount(s)
		}),
		action("h help", 0, func([]string) error { return ErrHelp }),
		action("V version info", 0, func([]string) error { return ErrVersion }),
	}
}
