//go:build linux && !portable

package poller

import (
	"fmt"
	"os"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Poller is an epoll set, which Go's poller watches in turn.
type Poller struct {
	fd      int
	file    *os.File
	rounds  uint
	running sync.WaitGroup

	mu      sync.Mutex
	watches map[int32]*Watch
	events  [64]unix.EpollEvent
}

// New returns a Poller with nothing to watch.
func New() (*Poller, error) {
	fd, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, fmt.Errorf("epoll_create1: %w", err)
	}
	if err := unix.SetNonblock(fd, true); err != nil {
		unix.Close(fd)
		return nil, err
	}
	p := &Poller{fd: fd, file: os.NewFile(uintptr(fd), "epoll"), watches: map[int32]*Watch{}}
	raw, err := p.file.SyscallConn()
	if err != nil {
		p.file.Close()
		return nil, err
	}
	p.running.Go(func() {
		_ = raw.Read(func(uintptr) bool { // ends when the file is closed
			p.collect()
			return false
		})
	})
	return p, nil
}

// Poll implements transport.Source. A spinning caller so notices a socket without waiting for Go's poller to get a core.
func (p *Poller) Poll() {
	const roundsPerCall = 8
	if p.rounds++; p.rounds%roundsPerCall == 0 {
		p.collect()
	}
}

// Arm implements transport.Source. Go's poller is always watching.
func (*Poller) Arm() bool { return true }

func (p *Poller) collect() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for {
		n, _, errno := unix.RawSyscall6(unix.SYS_EPOLL_PWAIT, uintptr(p.fd), uintptr(unsafe.Pointer(&p.events)), uintptr(len(p.events)), 0, 0, 0)
		if errno != 0 || n == 0 {
			return
		}
		for _, event := range p.events[:n] {
			if w := p.watches[event.Fd]; w != nil {
				w.armed.Store(0)
				w.fire()
			}
		}
		if int(n) < len(p.events) {
			return
		}
	}
}

func (p *Poller) add(w *Watch) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := unix.EpollCtl(p.fd, unix.EPOLL_CTL_ADD, w.FD, &unix.EpollEvent{Events: unix.EPOLLONESHOT, Fd: int32(w.FD)}); err != nil {
		return err
	}
	p.watches[int32(w.FD)] = w
	return nil
}

func (p *Poller) arm(w *Watch, i Interest) {
	event := unix.EpollEvent{Events: unix.EPOLLONESHOT, Fd: int32(w.FD)}
	if i&Readable != 0 {
		event.Events |= unix.EPOLLIN
	}
	if i&Writable != 0 {
		event.Events |= unix.EPOLLOUT
	}
	if unix.EpollCtl(p.fd, unix.EPOLL_CTL_MOD, w.FD, &event) != nil {
		w.armed.Store(0) // the owner then tries the socket, and learns what is wrong with it
		w.fire()
	}
}

func (p *Poller) remove(w *Watch) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.watches, int32(w.FD))
	_ = unix.EpollCtl(p.fd, unix.EPOLL_CTL_DEL, w.FD, nil) // closing alone would not do while a forked child shares the socket
}

// Close stops the poller, after its watches have been closed.
func (p *Poller) Close() {
	p.file.Close()
	p.running.Wait()
}
