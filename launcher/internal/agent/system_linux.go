package agent

import (
	"bytes"
	"os"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// OwnGroup keeps a child clear of the terminal's signals. If tied, it dies with its parent.
func OwnGroup(tied bool) *syscall.SysProcAttr {
	if tied {
		return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	}
	return &syscall.SysProcAttr{Setpgid: true}
}

// Tied makes a child die with its parent.
func Tied() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL} }

// adoptOrphans makes whatever ranks leave behind, even in a session of its own, a child of this process.
func adoptOrphans() { _ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }

// killAll kills this process's children, and those that it inherits from them, until none is left.
func (a *agent) killAll() {
	const limit = 5 * time.Second // a process stuck in the kernel will die when it can
	for begun := time.Now(); time.Since(begun) < limit; {
		pid, err := syscall.Wait4(-1, nil, syscall.WNOHANG, nil)
		if err == syscall.ECHILD { //nolint:errorlint // Wait4 returns a bare errno
			return
		}
		if pid == 0 {
			for _, child := range children() {
				_ = syscall.Kill(child, syscall.SIGKILL)
			}
			time.Sleep(2 * time.Millisecond)
		}
	}
}

func children() []int {
	var found []int
	self := strconv.Itoa(os.Getpid())
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		// The state and the parent follow the command's name, which may hold anything.
		if fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:]); len(fields) > 1 && string(fields[1]) == self {
			found = append(found, pid)
		}
	}
	return found
}
