package cmdline

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gompirun/gompi/launcher/internal/plan"
)

// read takes groups of flags and a command, with ":" between them.
func (c *commandLine) read(args []string) (err error) {
	for {
		if args, err = c.readFlags(args); err != nil {
			return err
		}
		if path := c.appFile; path != "" {
			if len(args) > 0 {
				return fmt.Errorf("%s names the programs, so leave out %s", path, args[0])
			}
			return c.readAppFile(path)
		}
		end := slices.Index(args, ":")
		if len(args) > 0 && args[0] == "--" { // all the rest is one command, colons too
			args, end = args[1:], -1
		}
		if end < 0 {
			end = len(args)
		}
		c.program.Args = args[:end]
		if c.program.Hosts, err = c.hosts.take(); err != nil {
			return err
		}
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

func (c *commandLine) readFlags(args []string) (rest []string, err error) {
	for err == nil && len(args) > 0 && strings.HasPrefix(args[0], "-") && args[0] != "--" {
		args, err = c.readFlag(args)
	}
	return args, err
}

// joinedCount is a flag and its value in one word, as getopt allows.
var joinedCount = regexp.MustCompile(`^(-[nNc])(\d+)$`)

func (c *commandLine) readFlag(args []string) (rest []string, err error) {
	typed, attached, isAttached := strings.Cut(joinedCount.ReplaceAllString(args[0], "$1=$2"), "=")
	flag, known := c.flags()[strings.TrimPrefix(typed[1:], "-")]
	switch {
	case !known:
		return nil, fmt.Errorf("unknown flag %s: see gompirun --help", typed)
	case flag.instead != "":
		return nil, fmt.Errorf("%s is not supported: %s", typed, flag.instead)
	}
	count, rest := flag.values, args[1:]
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
	if flag.apply != nil {
		if err := flag.apply(rest[:count]); err != nil {
			return nil, fmt.Errorf("%s: %w", typed, err)
		}
	}
	return rest[count:], nil
}

// readAppFile reads a line for each program, with its flags.
func (c *commandLine) readAppFile(path string) error {
	before := len(c.programs)
	c.appFile = ""
	err := c.eachLine(path, func(words []string) error {
		err := c.read(words)
		if err == nil && len(c.programs[len(c.programs)-1].Args) == 0 {
			err = errors.New("this line names no program")
		}
		return err
	})
	if err == nil && len(c.programs) == before {
		err = fmt.Errorf("%s names no program", path)
	}
	return err
}

var trailingComment = regexp.MustCompile(`(^|\s)#([^'"]*$|\s.*)|^\s*#.*`)

// eachLine splits the lines of a file into words. A final backslash joins two lines.
func (c *commandLine) eachLine(path string, visit func(words []string) error) error {
	if c.inFile {
		return errors.New("one file of flags cannot name another")
	}
	c.inFile = true
	defer func() { c.inFile = false }()
	text, err := plan.ReadText(path)
	if err != nil {
		return err
	}
	var whole strings.Builder
	for i, line := range append(plan.Lines(text), "") {
		line, continues := strings.CutSuffix(strings.TrimSpace(trailingComment.ReplaceAllString(line, "")), `\`)
		if whole.WriteString(line + " "); continues || strings.TrimSpace(whole.String()) == "" {
			continue
		}
		words, err := plan.SplitCommand(whole.String())
		if whole.Reset(); err == nil {
			err = visit(words)
		}
		if err != nil {
			return fmt.Errorf("%s:%d: %w", path, i+1, err)
		}
	}
	return nil
}
