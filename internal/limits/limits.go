package limits

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

// Cores counts the CPUs that this process may use: those of its affinity mask,
// or its control group's quota, rounded up, if that is less. GOMAXPROCS makes no difference.
func Cores() int { return min(runtime.NumCPU(), CPUQuota()) }

// CPUQuota returns how many CPUs the process's control group may keep busy, rounded up, or [math.MaxInt].
func CPUQuota() int {
	if quota := ownGroups().cpuQuota(); quota < math.MaxInt32 {
		return int(math.Ceil(quota))
	}
	return math.MaxInt
}

// Memory returns the host's memory in bytes, or its control group's limit if that is less.
func Memory() uint64 { return min(physicalMemory(), ownGroups().memoryLimit()) }

// MemoryKills counts the processes of this control group that the kernel has killed for lack of memory.
func MemoryKills() uint64 { return ownGroups().memoryKills() }

// Raise lifts the soft limit on processes and threads to the hard one.
// Go itself does so for descriptors, and hands children the limit that it found.
func Raise() {
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_NPROC, &limit) == nil && limit.Cur < limit.Max {
		limit.Cur = limit.Max
		_ = unix.Setrlimit(unix.RLIMIT_NPROC, &limit) // if the lower limit is reached, Explain names it
	}
}

// Explain adds the limit and the remedy to an error which says that something ran out.
// It returns other errors, and those that it has explained, as they are.
func Explain(err error) error {
	var remedy string
	switch {
	case errors.As(err, new(exhausted)):
		return err
	case errors.Is(err, syscall.EMFILE):
		remedy = fmt.Sprintf("all %s descriptors are in use: raise ulimit -n", soft(unix.RLIMIT_NOFILE, 1))
	case errors.Is(err, syscall.ENFILE):
		remedy = "the host has no descriptors left: raise the sysctl fs.file-max"
	case errors.Is(err, syscall.EADDRNOTAVAIL):
		remedy = "the host may have no ports left: widen the sysctl net.ipv4.ip_local_port_range"
	case errors.Is(err, syscall.EAGAIN):
		remedy = fmt.Sprintf("no more processes or threads can be started: raise ulimit -u, which is %s, or the control group's pids.max",
			soft(unix.RLIMIT_NPROC, 1))
	case errors.Is(err, syscall.ENOMEM):
		remedy = fmt.Sprintf("memory has run out: the limit here is %d MiB, and ulimit -v is %s; ask for more, or run fewer ranks on each host",
			Memory()>>20, soft(unix.RLIMIT_AS, 1024))
	default:
		return err
	}
	return exhausted{err, remedy}
}

type exhausted struct {
	cause  error
	remedy string
}

func (e exhausted) Error() string { return fmt.Sprintf("%v (%s)", e.cause, e.remedy) }
func (e exhausted) Unwrap() error { return e.cause }

// soft writes a limit as ulimit does.
func soft(resource int, unit uint64) string {
	var limit unix.Rlimit
	if unix.Getrlimit(resource, &limit) != nil || limit.Cur >= math.MaxInt64 {
		return "unlimited"
	}
	return fmt.Sprint(limit.Cur / unit)
}
