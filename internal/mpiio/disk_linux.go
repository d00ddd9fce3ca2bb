package mpiio

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// lockRange takes or gives up a lock that belongs to the open file, so that it also parts ranks that share a process.
func lockRange(file *os.File, e extent, kind lockKind) error {
	request := unix.Flock_t{Type: int16(kind), Start: int64(e.offset), Len: int64(e.length)}
	return uninterrupted(func() error { return unix.FcntlFlock(file.Fd(), unix.F_OFD_SETLKW, &request) })
}

func traitsOf(file *os.File) traits {
	var system unix.Statfs_t
	_ = unix.Fstatfs(int(file.Fd()), &system) // an unknown file system has none
	return traits{cached: system.Type == unix.NFS_SUPER_MAGIC, reserves: system.Type == unix.EXT4_SUPER_MAGIC}
}

// reserve takes the blocks of e without changing the file's size.
func reserve(file *os.File, e extent) {
	_ = unix.Fallocate(int(file.Fd()), unix.FALLOC_FL_KEEP_SIZE, int64(e.offset), int64(e.length)) // the write meets the same error
}

func allocate(file *os.File, size int) error {
	if size == 0 {
		return nil
	}
	if err := uninterrupted(func() error { return unix.Fallocate(int(file.Fd()), 0, 0, int64(size)) }); err != nil {
		return &os.PathError{Op: "allocate", Path: file.Name(), Err: err}
	}
	return nil
}

func uninterrupted(call func() error) error {
	for {
		if err := call(); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}
