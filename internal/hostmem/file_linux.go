package hostmem

import (
	"errors"
	"fmt"

	"golang.org/x/sys/unix"

	"github.com/gompirun/gompi/internal/limits"
)

const fileName = "gompi-shared"

func createFile(size, taken int) (int, error) {
	fd, err := unix.MemfdCreate(fileName, unix.MFD_CLOEXEC)
	if err != nil {
		return 0, limits.Explain(fmt.Errorf("making shared memory: %w", err))
	}
	if err = unix.Ftruncate(fd, int64(size)); err == nil && taken > 0 {
		for err = unix.EINTR; errors.Is(err, unix.EINTR); { // older kernels give up at any signal
			err = unix.Fallocate(fd, 0, 0, int64(taken))
		}
	}
	if err != nil {
		unix.Close(fd)
		return 0, fmt.Errorf("taking %d bytes of shared memory: %w (check the job's memory limit and ulimit -f)", size, err)
	}
	return fd, nil
}

func mapFile(fd int) (*Segment, error) {
	var stat unix.Stat_t
	if err := unix.Fstat(fd, &stat); err != nil {
		return nil, err
	}
	if stat.Size == 0 {
		return &Segment{release: func() {}}, nil
	}
	bytes, err := unix.Mmap(fd, 0, int(stat.Size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		return nil, fmt.Errorf("mapping %d bytes of shared memory: %w (check ulimit -v and vm.max_map_count)", stat.Size, err)
	}
	return &Segment{Bytes: bytes, release: func() { _ = unix.Munmap(bytes) }}, nil // it fails only for memory that is not mapped
}

// Populate takes the pages of part of a sparse segment, and reports whether there were enough.
func Populate(part []byte) bool {
	err := unix.Madvise(part, unix.MADV_POPULATE_WRITE)
	return err == nil || errors.Is(err, unix.EINVAL) // before Linux 5.14 they come at first touch
}
