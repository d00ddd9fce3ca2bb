package engine

import "golang.org/x/sys/unix"

// yieldCore lets another process that is ready run on this core.
func yieldCore() { _, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0) }
