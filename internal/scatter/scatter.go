// Package scatter moves bytes between a socket and many buffers in one system call.
// It waits as package net does, so deadlines and Close hold.
package scatter

import (
	"errors"
	"io"
	"net"
	"os"
	"syscall"
)

// maxBuffers is the most that one system call takes.
const maxBuffers = 1024

// Conn is a connection that one goroutine may read while another writes.
type Conn struct {
	net.Conn
	raw     syscall.RawConn
	in, out vector
}

// New wraps a TCP or Unix socket.
func New(conn net.Conn) *Conn {
	raw, _ := conn.(syscall.Conn).SyscallConn() // it fails only for a nil connection
	return &Conn{Conn: conn, raw: raw}
}

func (c *Conn) Read(p []byte) (int, error) { return c.ReadBuffers([][]byte{p}) }

func (c *Conn) Write(p []byte) (int, error) { return c.WriteBuffers([][]byte{p}) }

// ReadBuffers waits for some bytes, and fills buffers with them in order. It needs room for at least one.
func (c *Conn) ReadBuffers(buffers [][]byte) (int, error) {
	n, err := transfer(c.raw.Read, "read", func(fd uintptr) (int, error) { return c.in.read(fd, buffers[:min(len(buffers), maxBuffers)]) })
	if n == 0 && err == nil {
		return 0, io.EOF
	}
	return n, err
}

// WriteBuffers writes all of buffers, and may change the list's entries.
func (c *Conn) WriteBuffers(buffers [][]byte) (total int, err error) {
	for n := 0; err == nil; total += n {
		if buffers = Skip(buffers, n); len(buffers) == 0 {
			break
		}
		first := buffers[:min(len(buffers), maxBuffers)]
		n, err = transfer(c.raw.Write, "write", func(fd uintptr) (int, error) { return c.out.write(fd, first) })
	}
	return total, err
}

func transfer(wait func(try func(fd uintptr) bool) error, name string, call func(fd uintptr) (int, error)) (n int, err error) {
	var failure error
	err = wait(func(fd uintptr) bool {
		for n, failure = call(fd); errors.Is(failure, syscall.EINTR); {
			n, failure = call(fd)
		}
		return !errors.Is(failure, syscall.EAGAIN)
	})
	if err == nil {
		err = os.NewSyscallError(name, failure)
	}
	return max(n, 0), err
}

// Skip removes the first n bytes from buffers, and any empty buffers that follow them. It may change one entry of the list.
func Skip(buffers [][]byte, n int) [][]byte {
	for len(buffers) > 0 && n >= len(buffers[0]) {
		n, buffers = n-len(buffers[0]), buffers[1:]
	}
	if len(buffers) > 0 {
		buffers[0] = buffers[0][n:]
	}
	return buffers
}
