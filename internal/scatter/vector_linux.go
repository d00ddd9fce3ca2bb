package scatter

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// A vector is the list of buffers as the kernel takes it. Its calls never block, so they go
// around the scheduler, which would wake another thread to take over during each long copy.
type vector []unix.Iovec

func (v *vector) read(fd uintptr, buffers [][]byte) (int, error) {
	return v.call(unix.SYS_RECVMSG, fd, buffers, 0)
}

func (v *vector) write(fd uintptr, buffers [][]byte) (int, error) {
	return v.call(unix.SYS_SENDMSG, fd, buffers, unix.MSG_NOSIGNAL)
}

func (v *vector) call(number, fd uintptr, buffers [][]byte, flags uintptr) (int, error) {
	*v = (*v)[:0]
	for _, b := range buffers {
		entry := unix.Iovec{Base: unsafe.SliceData(b)}
		entry.SetLen(len(b))
		*v = append(*v, entry)
	}
	defer clear(*v)
	message := unix.Msghdr{Iov: unsafe.SliceData(*v)}
	message.SetIovlen(len(*v))
	n, _, errno := unix.RawSyscall(number, fd, uintptr(unsafe.Pointer(&message)), flags)
	if errno != 0 {
		return 0, errno
	}
	return int(n), nil
}
