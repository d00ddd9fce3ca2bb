package usersock

import "golang.org/x/sys/unix"

// peerUser returns the user at a socket's other end, or -1.
func peerUser(fd int) int {
	credentials, err := unix.GetsockoptUcred(fd, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return -1
	}
	return int(credentials.Uid)
}
