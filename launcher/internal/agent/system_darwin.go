package agent

import (
	"syscall"

	"github.com/gompirun/gompi/launcher/internal/plan"
)

// OwnGroup keeps a child clear of the terminal's signals. macOS cannot tie it to its parent.
func OwnGroup(bool) *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// Tied does nothing on macOS.
func Tied() *syscall.SysProcAttr { return nil }

func adoptOrphans() {}

// killAll kills what is left in the ranks' process groups.
func (a *agent) killAll() {
	for _, p := range a.ranks {
		_ = syscall.Kill(-p.pid, syscall.SIGKILL)
	}
}

// topology is empty, since macOS cannot bind processes.
func topology() plan.Topology { return nil }

func withAffinity(_ []int, start func() error) error { return start() }
