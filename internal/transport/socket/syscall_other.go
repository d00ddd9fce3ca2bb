//go:build !linux

package socket

import "golang.org/x/sys/unix"

// Receive reads from a non-blocking socket into b, which is not empty.
func Receive(fd int, b []byte) (int, error) {
	n, err := unix.Read(fd, b)
	return max(n, 0), err
}

// Send writes head and then body to a non-blocking socket.
func Send(fd int, head, body []byte) (int, error) {
	n, err := unix.Writev(fd, [][]byte{head, body})
	return max(n, 0), err
}
