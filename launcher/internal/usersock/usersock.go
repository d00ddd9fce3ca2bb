// Package usersock provides Unix sockets that only their owner can use.
//
// They lie in a private directory, and both ends check the other's user id.
package usersock

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// Dir is a directory of sockets.
type Dir string

// EnvDir names the variable that moves the user's directory.
const EnvDir = "GOMPI_SOCKETS"

// Own returns the user's directory. It ignores TMPDIR, which differs between a batch job and a login to its host.
func Own(getenv func(string) string) Dir {
	if dir := getenv(EnvDir); dir != "" {
		return Dir(dir)
	}
	return Dir(fmt.Sprintf("/tmp/gompi-%d", os.Geteuid()))
}

func (d Dir) check() error {
	info, err := os.Lstat(string(d))
	if err != nil {
		return err
	}
	if !info.IsDir() || int(info.Sys().(*syscall.Stat_t).Uid) != os.Geteuid() || info.Mode().Perm()&0o022 != 0 {
		return fmt.Errorf("%s is not a directory that only you can change: set %s to one that is", d, EnvDir)
	}
	return nil
}

// Listen makes a socket, which Close removes. Its name must be unique among living processes.
func (d Dir) Listen(name string) (net.Listener, error) {
	if err := os.Mkdir(string(d), 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	if err := d.check(); err != nil {
		return nil, err
	}
	l, err := net.ListenUnix("unix", d.address(name))
	if err != nil {
		return nil, err
	}
	return listener{l}, nil
}

func (d Dir) address(name string) *net.UnixAddr {
	return &net.UnixAddr{Net: "unix", Name: filepath.Join(string(d), name)}
}

type listener struct{ *net.UnixListener }

func (l listener) Accept() (net.Conn, error) {
	for {
		conn, err := l.AcceptUnix()
		if err != nil {
			return nil, err
		}
		if checkUser(conn) == nil {
			return conn, nil
		}
		conn.Close()
	}
}

// Dial connects to a socket. It removes one whose process has died.
func (d Dir) Dial(name string) (net.Conn, error) {
	conn, err := net.DialUnix("unix", nil, d.address(name))
	if errors.Is(err, syscall.ECONNREFUSED) && d.check() == nil {
		_ = os.Remove(d.address(name).Name) // somebody else may have
	}
	if err != nil {
		return nil, err
	}
	if err := checkUser(conn); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

// List returns the names of the sockets that begin with prefix.
func (d Dir) List(prefix string) ([]string, error) {
	if err := d.check(); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(string(d))
	var names []string
	for _, entry := range entries {
		if entry.Type() == fs.ModeSocket && strings.HasPrefix(entry.Name(), prefix) {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

func checkUser(conn *net.UnixConn) error {
	raw, err := conn.SyscallConn()
	if err != nil {
		return err
	}
	user := -1
	if err := raw.Control(func(fd uintptr) { user = peerUser(int(fd)) }); err != nil {
		return err
	}
	if user != os.Geteuid() {
		return errors.New("the socket belongs to another user")
	}
	return nil
}
