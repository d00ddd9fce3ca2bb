package hostmem

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gompirun/gompi/internal/lan"
	"github.com/gompirun/gompi/internal/limits"
	"github.com/gompirun/gompi/internal/wire"
)

// Host is the Memory of a rank that is a process.
type Host struct {
	self     wire.Addr
	secret   []byte
	near     func(wire.Addr) bool
	listener net.Listener

	mu      sync.Mutex
	files   map[ID]int // the descriptors of this rank's open segments
	madeAny bool
	pids    map[wire.Addr]PID
}

// Usable reports whether this system lets a process make segments.
func Usable() bool {
	fd, err := createFile(1, 1)
	if err == nil {
		unix.Close(fd)
	}
	return err == nil
}

// Listen opens the socket at which self hands out its segments. Call Serve next.
func Listen(self wire.Addr, secret []byte, near func(wire.Addr) bool) (*Host, error) {
	// Where Yama lets only ancestors read a process, as on Ubuntu, admit the launcher's other children too.
	if launcher := os.Getppid(); launcher > 1 {
		_ = unix.Prctl(unix.PR_SET_PTRACER, uintptr(launcher), 0, 0, 0) // fails without Yama
	}
	h := &Host{self: self, secret: secret, near: near, files: map[ID]int{}, pids: map[wire.Addr]PID{}}
	var err error
	h.listener, err = net.Listen("unix", h.SocketName(self, "memory"))
	return h, err
}

// SocketName returns the abstract name of one of a rank's sockets. Deriving it from the secret spares a look-up.
func (h *Host) SocketName(rank wire.Addr, purpose string) string {
	sum := sha256.Sum256(append(rank.Append([]byte(purpose)), h.secret...))
	return fmt.Sprintf("@gompi-%x", sum[:16])
}

// Near implements Memory.
func (h *Host) Near(peer wire.Addr) bool { return h.near(peer) }

// Create implements Memory.
func (h *Host) Create(size int) (*Segment, error) { return h.CreateSparse(size, size) }

// CreateSparse is Create that takes pages only for the first taken bytes. Populate takes others.
func (h *Host) CreateSparse(size, taken int) (*Segment, error) {
	fd, err := createFile(size, taken)
	if err != nil {
		return nil, err
	}
	segment, err := mapFile(fd)
	if err != nil {
		unix.Close(fd)
		return nil, err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if segment.ID = idOf(fd, fd); !h.madeAny {
		segment.ID, h.madeAny = 1, true // which others know without being told
	}
	h.files[segment.ID] = fd
	unmap := segment.release
	segment.release = func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		delete(h.files, segment.ID)
		unix.Close(fd)
		unmap()
	}
	return segment, nil
}

// Open implements Memory.
func (h *Host) Open(ctx context.Context, owner wire.Addr, id ID) (*Segment, error) {
	fd, err := openThroughProc(h.PID(owner), id), error(nil)
	if fd < 0 {
		fd, err = h.ask(ctx, owner, id)
	}
	if err != nil {
		return nil, err
	}
	if fd < 0 {
		return nil, closedError(owner)
	}
	defer unix.Close(fd)
	segment, err := mapFile(fd)
	if err == nil {
		segment.ID = id
	}
	return segment, err
}

// Process implements Memory.
func (h *Host) Process(ctx context.Context, owner wire.Addr) (Process, error) {
	if h.PID(owner) == 0 {
		if _, err := h.ask(ctx, owner, 0); err != nil {
			return nil, err
		}
	}
	if pid := h.PID(owner); pid != 0 {
		return pid, nil
	}
	return nil, fmt.Errorf("%v is in another PID namespace", owner)
}

// PID returns the process of a rank that has opened a segment of this one, or the reverse. Otherwise it is 0.
func (h *Host) PID(rank wire.Addr) PID {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.pids[rank]
}

func (h *Host) notePID(rank wire.Addr, conn *net.UnixConn) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return
	}
	_ = raw.Control(func(fd uintptr) { // without a PID, copies go another way
		if peer, err := unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED); err == nil {
			h.mu.Lock()
			defer h.mu.Unlock()
			h.pids[rank] = PID(peer.Pid)
		}
	})
}

// ask returns the descriptor of a segment, or -1 if its owner has none.
func (h *Host) ask(ctx context.Context, owner wire.Addr, id ID) (fd int, err error) {
	var dialer net.Dialer
	for cutShort := 0; cutShort < 3; {
		var conn net.Conn
		conn, err = dialer.DialContext(ctx, "unix", h.SocketName(owner, "memory"))
		if errors.Is(err, unix.EAGAIN) { // the listener's queue is full
			time.Sleep(5 * time.Millisecond)
			continue
		}
		if err != nil {
			break
		}
		err = lan.Await(ctx, conn, func() (err error) {
			fd, err = h.request(conn.(*net.UnixConn), owner, id)
			return err
		})
		if conn.Close(); err == nil {
			return fd, nil
		}
		cutShort++ // the owner hangs up on a rank that is stopped for long in the exchange
	}
	return -1, limits.Explain(fmt.Errorf("asking for its shared memory: %w", err))
}

func (h *Host) request(conn *net.UnixConn, owner wire.Addr, id ID) (fd int, err error) {
	if err := lan.Prove(conn, h.secret, lan.Hello{Purpose: lan.RankToRank, From: h.self, To: owner}); err != nil {
		return -1, err
	}
	h.notePID(owner, conn)
	if err := binary.Write(conn, binary.LittleEndian, id); err != nil {
		return -1, err
	}
	control := make([]byte, unix.CmsgSpace(4))
	answered, n, flags, _, err := conn.ReadMsgUnix(make([]byte, 1), control)
	switch {
	case flags&unix.MSG_CTRUNC != 0:
		return -1, unix.EMFILE
	case err == nil && answered == 0:
		return -1, io.EOF
	case err != nil || n == 0:
		return -1, err
	}
	messages, err := unix.ParseSocketControlMessage(control[:n])
	if err != nil {
		return -1, err
	}
	fds, err := unix.ParseUnixRights(&messages[0])
	if err != nil {
		return -1, err
	}
	return fds[0], nil
}

// Serve hands out segments until ctx ends, and then closes the socket.
func (h *Host) Serve(ctx context.Context) error {
	return lan.Serve(ctx, h.listener, h.secret, h.self, func(conn net.Conn, hello lan.Hello) {
		defer conn.Close()
		local := conn.(*net.UnixConn)
		h.notePID(hello.From, local)
		_ = lan.Guard(ctx, conn, func() error { return h.answer(local) }) // the rank that asked reports a failure
	})
}

func (h *Host) answer(conn *net.UnixConn) error {
	var id ID
	if err := binary.Read(conn, binary.LittleEndian, &id); err != nil {
		return err
	}
	h.mu.Lock() // keeps the descriptor open; one byte to an empty socket never blocks
	defer h.mu.Unlock()
	var rights []byte
	if fd, ok := h.files[id]; ok {
		rights = unix.UnixRights(fd)
	}
	_, _, err := conn.WriteMsgUnix([]byte{0}, rights, nil)
	return err
}

// Close closes the socket, if Serve has not.
func (h *Host) Close() { h.listener.Close() }
