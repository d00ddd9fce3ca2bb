package usersock

import (
	"crypto/rand"
	"net"
	"os"
	"runtime"
)

// ListenUnlisted makes a socket for processes that are told its address. On Linux it is in no
// directory, so it needs no writable one, and nothing is left if its process is killed.
func ListenUnlisted() (net.Listener, error) {
	name := "gompi-" + rand.Text()
	if runtime.GOOS != "linux" {
		return Own(os.Getenv).Listen(name)
	}
	l, err := net.ListenUnix("unix", &net.UnixAddr{Net: "unix", Name: "@" + name})
	if err != nil {
		return nil, err
	}
	return listener{l}, nil
}
