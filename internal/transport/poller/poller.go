// Package poller watches sockets that Go's own poller must not know of. A socket
// known to that one makes the kernel wake a thread for every packet, which costs
// more than the packet. Here a socket is watched only when asked, and only once.
package poller

import (
	"fmt"
	"net"
	"sync/atomic"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/gompirun/gompi/internal/limits"
)

// Interest is what a Watch waits for.
type Interest uint32

// A closed or broken socket satisfies both.
const (
	Readable Interest = 1 << iota
	Writable
)

// Watch is one non-blocking socket. Its methods are for one goroutine at a time.
type Watch struct {
	FD     int
	poller *Poller
	fire   func()
	armed  atomic.Uint32
}

// Adopt takes the socket out of conn, which it closes. fire, which must not block, answers Arm.
func (p *Poller) Adopt(conn net.Conn, fire func()) (*Watch, error) {
	defer conn.Close()
	raw, err := conn.(syscall.Conn).SyscallConn()
	if err != nil {
		return nil, err
	}
	var w *Watch
	var watchErr error
	if err := raw.Control(func(fd uintptr) { w, watchErr = p.Watch(int(fd), fire) }); err != nil {
		return nil, err
	}
	return w, watchErr
}

// Watch is Adopt for a copy of any descriptor, which stays its owner's.
func (p *Poller) Watch(fd int, fire func()) (*Watch, error) {
	copied, err := unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, limits.Explain(fmt.Errorf("keeping a socket: %w", err))
	}
	w := &Watch{FD: copied, poller: p, fire: fire}
	if err := p.add(w); err != nil {
		unix.Close(w.FD)
		return nil, fmt.Errorf("watching a socket: %w", err)
	}
	return w, nil
}

// Arm has the fire function called once, when the socket meets this
// interest or one that is still armed.
func (w *Watch) Arm(i Interest) {
	if before := Interest(w.armed.Or(uint32(i))); before&i != i {
		w.poller.arm(w, before|i)
	}
}

// Armed reports whether i was armed and nothing has been seen since.
func (w *Watch) Armed(i Interest) bool { return Interest(w.armed.Load())&i != 0 }

// Close closes the socket.
func (w *Watch) Close() {
	w.poller.remove(w)
	unix.Close(w.FD)
}
