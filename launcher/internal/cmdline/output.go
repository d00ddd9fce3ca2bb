package cmdline

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/gompirun/gompi/launcher/internal/plan"
	"github.com/gompirun/gompi/launcher/internal/supervisor"
)

// outputFlags say who gets the input, and what becomes of the output.
func (c *commandLine) outputFlags() []option {
	o := &c.settings.Output
	tag := func(pattern string) func(string) error { return func(string) error { o.Prefix = pattern; return nil } }
	onlyTo := func(stream int) func([]string) error {
		return func(v []string) (err error) { o.Files[stream], err = text(v[0]); o.FilesOnly = true; return err }
	}
	return []option{
		action("stdin", 1, c.chooseInput),
		action("l tag-output prepend-rank", 0, func([]string) error { return tag("[%r] ")("") }),
		value("prepend-pattern", &o.Prefix, text),
		toggle("timestamp-output", &o.Timestamps),
		toggle("merge-stderr-to-stdout", &o.Merge),
		value("output-from", &o.From, plan.ParseRanges),
		action("output-filename", 1, func(v []string) error { return c.logTo(v[0], ".%r.out", ".%r.err") }),
		action("output-directory", 1, func(v []string) error { return c.logTo(v[0], rankDir+"stdout", rankDir+"stderr") }),
		action("outfile-pattern outfile", 1, onlyTo(0)),
		action("errfile-pattern errfile", 1, onlyTo(1)),
		directives("output", map[string]func(string) error{
			"tag": tag("[%r] "), "tag-fullname": tag("[%r] "), "tag-detailed": tag("[%r %h] "), "rank": tag("[%r] "),
			"timestamp": set(&o.Timestamps), "merge-stderr-to-stdout": set(&o.Merge), "raw": set(&o.Raw), "nocopy": set(&o.FilesOnly), "copy": nil,
			"file":      func(name string) error { return c.logTo(name, ".%r.out", ".%r.err") },
			"directory": func(name string) error { return c.logTo(name, rankDir+"stdout", rankDir+"stderr") },
		}),
		toggle("print-all-exitcodes", &c.settings.ReportExitCodes),
		toggle("q quiet", &c.settings.Quiet),
	}
}

// rankDir is where Open MPI puts a rank's files, under the number of its first job.
const rankDir = "/1/rank.%r/"

// logTo takes a name, which may end in ":nocopy", and what to add to it for each stream.
func (c *commandLine) logTo(name, stdout, stderr string) error {
	o := &c.settings.Output
	if i := strings.LastIndexByte(name, ':'); i >= 0 && strings.EqualFold(name[i:], ":nocopy") {
		name, o.FilesOnly = name[:i], true
	}
	if name == "" {
		return errors.New("name the file or directory")
	}
	name = strings.ReplaceAll(name, "%", "%%")
	o.Files = [2]string{name + stdout, name + stderr}
	return nil
}

func (c *commandLine) chooseInput(values []string) error {
	s, who := &c.settings, strings.ToLower(values[0])
	rank, err := strconv.Atoi(who)
	switch s.NoInput = who == "none"; {
	case who == "all":
		s.InputRank = supervisor.AllRanks
	case err == nil && rank >= 0:
		s.InputRank = rank
	case !s.NoInput:
		return fmt.Errorf("%q is not a rank, all or none", who)
	}
	return nil
}
