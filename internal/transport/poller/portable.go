//go:build !linux || portable

package poller

import (
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

// Poller lends Go's poller a copy of each armed socket, until it fires.
type Poller struct {
	running sync.WaitGroup

	mu     sync.Mutex
	copies map[lent]*os.File
}

type lent struct {
	watch    *Watch
	interest Interest
}

// New returns a Poller with nothing to watch.
func New() (*Poller, error) {
	return &Poller{copies: map[lent]*os.File{}}, nil
}

// Poll does nothing: only Go's scheduler notices a fired watch.
func (*Poller) Poll() {}

// Arm implements transport.Source. Go's poller is always watching.
func (*Poller) Arm() bool { return true }

func (p *Poller) add(*Watch) error { return nil }

func (p *Poller) arm(w *Watch, armed Interest) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, i := range []Interest{Readable, Writable} {
		if armed&i == 0 || p.copies[lent{w, i}] != nil {
			continue
		}
		fd, err := unix.FcntlInt(uintptr(w.FD), unix.F_DUPFD_CLOEXEC, 0)
		if err != nil {
			w.armed.Store(0) // the owner then polls the socket
			w.fire()
			return
		}
		file := os.NewFile(uintptr(fd), "socket")
		p.copies[lent{w, i}] = file
		p.running.Go(func() {
			await(file, i)
			file.Close()
			p.mu.Lock()
			delete(p.copies, lent{w, i})
			w.armed.And(^uint32(i))
			p.mu.Unlock()
			w.fire()
		})
	}
}

// await returns when file meets i or is closed.
func await(file *os.File, i Interest) {
	raw, err := file.SyscallConn()
	if err != nil {
		return
	}
	wait, events := raw.Read, int16(unix.POLLIN)
	if i == Writable {
		wait, events = raw.Write, unix.POLLOUT
	}
	_ = wait(func(fd uintptr) bool {
		n, _ := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: events}}, 0)
		return n != 0
	})
}

func (p *Poller) remove(w *Watch) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, i := range []Interest{Readable, Writable} {
		if file := p.copies[lent{w, i}]; file != nil {
			file.Close()
		}
	}
}

// Close stops the poller, after its watches have been closed.
func (p *Poller) Close() { p.running.Wait() }
