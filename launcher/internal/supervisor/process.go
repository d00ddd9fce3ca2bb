package supervisor

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gompirun/gompi/launcher/internal/agent"
	"github.com/gompirun/gompi/launcher/internal/invitation"
	"github.com/gompirun/gompi/launcher/internal/plan"
)

// Process is what a command takes from its process. One program may run several
// sites, so nothing in this package asks the os package for any of it.
type Process struct {
	Gompirun       string // the absolute path of the agent
	Dir            string
	Env            []string
	Stdin          io.Reader // nil is empty
	Stdout, Stderr io.Writer // nil discards

	credentials []string // of clouds: in a job that rents machines, they are here and not in Env
}

func (p *Process) getenv(name string) string { return lastValue(p.Env, name) }

// path finds a file that the user has named.
func (p *Process) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(p.Dir, name)
}

// childEnvironment leaves out the job's secrets.
func (p *Process) childEnvironment() []string {
	return slices.DeleteFunc(append([]string{}, p.Env...), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return name == plan.EnvKey || name == plan.EnvRelayToken || name == invitation.Env
	})
}

// command is exec.Command with the site's directory, environment and PATH.
func (p *Process) command(words ...string) *exec.Cmd {
	command := &exec.Cmd{Path: words[0], Args: words, Dir: p.Dir, Env: p.childEnvironment()}
	if !strings.Contains(words[0], "/") {
		if command.Path, _ = agent.Find(words[0], "/", p.getenv("PATH")); command.Path == "" {
			command.Err = fmt.Errorf("%s is not on PATH", words[0])
		}
	}
	return command
}

// installed finds a file in the first of dirs, which are relative to gompirun's own, that has it.
func (p *Process) installed(name string, dirs ...string) string {
	self := p.Gompirun
	if target, err := filepath.EvalSymlinks(self); err == nil {
		self = target
	}
	for _, dir := range dirs {
		path := filepath.Join(filepath.Dir(self), dir, name)
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}
