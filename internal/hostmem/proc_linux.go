package hostmem

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// Asking an owner for a segment takes milliseconds if its core is busy, and some programs make thousands of
// windows. So an ID says where in /proc the segment is: it is part of the file's inode number, and then its descriptor.

func idOf(fd, ownersFD int) ID {
	var stat unix.Stat_t
	_ = unix.Fstat(fd, &stat) // it fails only for a descriptor that is not open
	return 1<<63 | ID(stat.Ino)<<32 | ID(ownersFD)
}

// openThroughProc returns a descriptor of a segment, or -1 if /proc does not give one.
func openThroughProc(owner PID, id ID) int {
	ownersFD := int(uint32(id))
	path := fmt.Sprintf("/proc/%d/fd/%d", owner, ownersFD)
	if name, err := os.Readlink(path); err != nil || !strings.HasPrefix(name, "/memfd:"+fileName) {
		return -1
	}
	fd, err := unix.Open(path, unix.O_RDWR|unix.O_CLOEXEC|unix.O_NOCTTY|unix.O_NONBLOCK, 0)
	if err != nil {
		return -1
	}
	if idOf(fd, ownersFD) != id {
		unix.Close(fd)
		return -1
	}
	return fd
}
