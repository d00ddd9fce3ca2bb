package cmdline

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gompirun/gompi/launcher/internal/plan"
	"github.com/gompirun/gompi/launcher/internal/transfer"
)

// environmentFlags say what programs run, where, and with which variables.
func (c *commandLine) environmentFlags() []option {
	all, own := &c.facet.Env, &c.program.Env
	passAll := func(env *[]string) func([]string) error {
		return func([]string) error { *env = slices.Insert(*env, 0, "*"); return nil }
	}
	return []option{
		value("app configfile", &c.appFile, text),
		value("wdir wd", &c.program.Dir, text),
		several("path", &c.searchPath, func(list string) ([]string, error) { return filepath.SplitList(list), nil }),
		value("exec-agent", &c.wrapper, plan.SplitCommand),
		several("preload-files", &c.job.Files.Send, func(list string) ([]string, error) { return each(list, ",", transfer.ParsePattern) }),

		variable("x set-env", 1, all),
		variable("genv", 2, all),
		variable("env", 2, own),
		several("genvlist", all, variableNames(",")),
		several("envlist", own, variableNames(",")),
		action("genvall fwd-environment", 0, passAll(all)),
		action("envall", 0, passAll(own)),
		action("unset-env", 1, func(v []string) error { return c.editVariable(plan.EnvEdit{Name: v[0]}) }),
		action("prepend-env", 2, func(v []string) error { return c.extendVariable(v, true) }),
		action("append-env", 2, func(v []string) error { return c.extendVariable(v, false) }),
	}
}

func variable(names string, values int, env *[]string) option {
	return action(names, values, func(values []string) error {
		setting := strings.Join(values, "=")
		*env = append(*env, setting)
		return plan.CheckVariable(setting)
	})
}

func variableNames(separator string) func(string) ([]string, error) {
	return func(list string) ([]string, error) {
		return each(list, separator, func(setting string) (string, error) { return setting, plan.CheckVariable(setting) })
	}
}

func (c *commandLine) editVariable(edit plan.EnvEdit) error {
	c.facet.EnvEdits = append(c.facet.EnvEdits, edit)
	return plan.CheckVariable(edit.Name)
}

var nameWithSeparator = regexp.MustCompile(`^([^[]+)\[(.)\]$`)

func (c *commandLine) extendVariable(values []string, atFront bool) error {
	match := nameWithSeparator.FindStringSubmatch(values[0])
	if match == nil || len(values) < 2 || values[1] == "" {
		return errors.New("give the name with its separator, and then the text, as in 'PATH[:]' /opt/bin")
	}
	if atFront {
		return c.editVariable(plan.EnvEdit{Name: match[1], Separator: match[2], Prefix: values[1]})
	}
	return c.editVariable(plan.EnvEdit{Name: match[1], Separator: match[2], Suffix: values[1]})
}

// finishCommands applies -path and --exec-agent to the programs of the command line.
func (c *commandLine) finishCommands() error {
	for i := range c.programs {
		p := &c.programs[i]
		if len(p.Args) == 0 {
			if c.wrapper != nil {
				return fmt.Errorf("--exec-agent applies to a program on the command line: in %s, put it before each run command", c.facets)
			}
			continue
		}
		p.Args = slices.Clone(p.Args)
		for _, dir := range c.searchPath {
			path, err := filepath.Abs(filepath.Join(dir, p.Args[0]))
			if _, missing := os.Stat(path); err == nil && missing == nil && !strings.Contains(p.Args[0], "/") {
				p.Args[0] = path
			}
		}
		p.Args = slices.Concat(c.wrapper, p.Args)
	}
	return nil
}
