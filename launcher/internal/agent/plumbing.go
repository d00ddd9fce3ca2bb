package agent

import (
	"cmp"
	"errors"
	"io"
	"os"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// endpoint is the agent's end of a rank's pipe, terminal or socket. The rank's
// children may hold the other end open, so its exit does not bring an end of file.
type endpoint struct {
	stream
	finished atomic.Bool
}

// stream is a file or a connection.
type stream interface {
	io.ReadWriteCloser
	syscall.Conn
	SetReadDeadline(time.Time) error
}

// resize reports whether the endpoint is a terminal.
func (e *endpoint) resize(size TerminalSize) (resized bool) {
	if raw, err := e.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) {
			resized = unix.IoctlSetWinsize(int(fd), unix.TIOCSWINSZ, &unix.Winsize{Row: uint16(size.Rows), Col: uint16(size.Columns)}) == nil
		})
	}
	return resized
}

// finish makes Read end once it has returned what is already there.
func (e *endpoint) finish() {
	e.finished.Store(true)
	_ = e.SetReadDeadline(time.Unix(1, 0))
}

func (e *endpoint) Read(b []byte) (n int, err error) {
	if !e.finished.Load() {
		if n, err = e.stream.Read(b); !errors.Is(err, os.ErrDeadlineExceeded) || !e.finished.Load() {
			return n, err
		}
	}
	if raw, err := e.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { n, _ = syscall.Read(int(fd), b) })
	}
	if n <= 0 {
		return 0, io.EOF
	}
	return n, nil
}

// plumbing makes a rank's descriptors and remembers the first failure.
type plumbing struct {
	ours, theirs []*os.File
	err          error
}

func (p *plumbing) keep(ours, theirs *os.File, err error) (*os.File, *os.File) {
	p.ours, p.theirs, p.err = append(p.ours, ours), append(p.theirs, theirs), cmp.Or(p.err, err)
	return ours, theirs
}

func (p *plumbing) input(fed bool) (ours, theirs *os.File) {
	if !fed {
		null, err := os.Open(os.DevNull)
		return p.keep(nil, null, err)
	}
	r, w, err := os.Pipe()
	return p.keep(w, r, err)
}

// output gives a rank a terminal if gompirun has one, so that it buffers by line and shows progress.
func (p *plumbing) output(terminal bool, size TerminalSize) (*endpoint, *os.File) {
	if terminal {
		if ours, theirs, err := openTerminal(); err == nil {
			p.keep(ours, theirs, nil)
			end := &endpoint{stream: ours}
			end.resize(size)
			return end, theirs
		}
	}
	ours, theirs := p.keep(os.Pipe())
	return &endpoint{stream: ours}, theirs
}

func openTerminal() (ours, theirs *os.File, err error) {
	master, theirs, err := pty.Open()
	if err != nil {
		return nil, nil, err
	}
	defer master.Close()
	_, _ = term.MakeRaw(int(theirs.Fd())) // gompirun's own terminal turns \n into \r\n
	// The library's file blocks, and so has no deadlines.
	fd, err := unix.FcntlInt(master.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		theirs.Close()
		return nil, nil, err
	}
	return pollable(fd), theirs, nil
}

func (p *plumbing) socket() (*endpoint, *os.File) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	fds, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		p.keep(nil, nil, err)
		return nil, nil
	}
	syscall.CloseOnExec(fds[0])
	syscall.CloseOnExec(fds[1])
	ours, theirs := p.keep(pollable(fds[0]), os.NewFile(uintptr(fds[1]), "socket"), nil)
	return &endpoint{stream: ours}, theirs
}

func pollable(fd int) *os.File {
	_ = syscall.SetNonblock(fd, true) // fails only for a bad descriptor
	return os.NewFile(uintptr(fd), "rank")
}

func closeAll(files []*os.File) {
	for _, f := range files {
		f.Close() // does nothing to nil
	}
}
