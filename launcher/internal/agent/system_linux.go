package agent

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"
	"unsafe"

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

func memory() uint64 {
	var info unix.Sysinfo_t
	_ = unix.Sysinfo(&info)
	return uint64(info.Totalram) * uint64(info.Unit) //nolint:unconvert // 32 bits on some systems
}

// bindingUnits groups the CPUs that this process may use by core, socket or the like.
func bindingUnits(unit string) ([][]int, error) {
	if unit == "" {
		return nil, nil
	}
	var allowed unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil {
		return nil, err
	}
	var units [][]int
	position := map[string]int{}
	for cpu := range int(unsafe.Sizeof(allowed)) * 8 {
		if !allowed.IsSet(cpu) {
			continue
		}
		id, err := unitOf(cpu, unit)
		if err != nil {
			return nil, fmt.Errorf("cannot bind to a %s on this host: %w", unit, err)
		}
		if _, seen := position[id]; !seen {
			position[id] = len(units)
			units = append(units, nil)
		}
		units[position[id]] = append(units[position[id]], cpu)
	}
	return units, nil
}

func unitOf(cpu int, unit string) (string, error) {
	dir := fmt.Sprintf("/sys/devices/system/cpu/cpu%d/", cpu)
	switch unit {
	case "hwthread":
		return dir, nil
	case "numa":
		nodes, err := filepath.Glob(dir + "node[0-9]*")
		if len(nodes) == 0 { // a kernel without NUMA
			return "", err
		}
		return filepath.Base(nodes[0]), nil
	case "core":
		id, err := os.ReadFile(dir + "topology/thread_siblings_list")
		return string(id), err
	}
	id, err := os.ReadFile(dir + "topology/physical_package_id")
	return string(id), err
}

// withAffinity runs start with this locked thread, and so its child, confined to cpus.
func withAffinity(cpus []int, start func() error) error {
	if cpus == nil {
		return start()
	}
	var before, bound unix.CPUSet
	for _, cpu := range cpus {
		bound.Set(cpu)
	}
	if err := unix.SchedGetaffinity(0, &before); err != nil {
		return err
	}
	if err := unix.SchedSetaffinity(0, &bound); err != nil {
		return fmt.Errorf("binding to CPUs %v: %w", cpus, err)
	}
	defer func() { _ = unix.SchedSetaffinity(0, &before) }()
	return start()
}
