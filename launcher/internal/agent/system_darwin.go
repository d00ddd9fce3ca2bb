package agent

import (
	"errors"
	"syscall"

	"golang.org/x/sys/unix"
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

func memory() uint64 {
	size, _ := unix.SysctlUint64("hw.memsize")
	return size
}

func bindingUnits(unit string) ([][]int, error) {
	if unit != "" {
		return nil, errors.New("macOS cannot pin processes: leave out --bind-to")
	}
	return nil, nil
}

func withAffinity(_ []int, start func() error) error { return start() }
