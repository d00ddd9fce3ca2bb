//go:build !linux

package scatter

import "golang.org/x/sys/unix"

type vector struct{}

func (vector) read(fd uintptr, buffers [][]byte) (int, error) { return unix.Readv(int(fd), buffers) }

func (vector) write(fd uintptr, buffers [][]byte) (int, error) { return unix.Writev(int(fd), buffers) }
