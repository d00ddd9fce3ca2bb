package shm

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gompirun/gompi/internal/lan"
	"github.com/gompirun/gompi/internal/transport/socket"
	"github.com/gompirun/gompi/internal/wire"
)

// Supported says whether this system has the transport.
const Supported = true

func socketName(name string) string { return "@gompi-" + name }

// Listen opens the socket at which a rank is offered rings.
func Listen(name string) (net.Listener, error) {
	// Where Yama lets only ancestors read a process, as on Ubuntu, admit the launcher's other children too.
	if launcher := os.Getppid(); launcher > 1 {
		_ = unix.Prctl(unix.PR_SET_PTRACER, uintptr(launcher), 0, 0, 0) // fails without Yama
	}
	return net.Listen("unix", socketName(name))
}

// dial tries again while the listener's queue is full, which TCP does by itself.
func dial(ctx context.Context, name string) (net.Conn, error) {
	var dialer net.Dialer
	for {
		conn, err := dialer.DialContext(ctx, "unix", socketName(name))
		if !errors.Is(err, unix.EAGAIN) {
			return conn, err
		}
		time.Sleep(5 * time.Millisecond)
	}
}

// Connect implements transport.Transport. Where the system refuses the memory, the socket carries the stream itself.
func (t *Transport) Connect(ctx context.Context, peer wire.Addr) error {
	conn, err := dial(ctx, t.Names[peer.Rank])
	if err != nil {
		return err
	}
	var rights []byte
	r, fd, ringErr := createRing(t.ringSize())
	if ringErr == nil {
		defer unix.Close(fd)
		rights = unix.UnixRights(fd)
	}
	err = lan.Guard(ctx, conn, func() error {
		if err := lan.Prove(conn, t.Secret, lan.Hello{Purpose: lan.RankToRank, From: t.Self, To: peer}); err != nil {
			return err
		}
		_, _, err := conn.(*net.UnixConn).WriteMsgUnix([]byte{0}, rights, nil)
		return err
	})
	if err != nil {
		r.unmap()
		return err
	}
	watch, err := t.Poller.Adopt(conn)
	switch {
	case err != nil:
		r.unmap()
		return err
	case ringErr != nil:
		t.Host.Attach(peer, nil, socket.New(watch))
	default:
		t.Host.Attach(peer, nil, &writer{end: newEnd(r, watch)})
	}
	return nil
}

// Serve accepts rings until ctx ends.
func (t *Transport) Serve(ctx context.Context, listener net.Listener) error {
	return lan.Serve(ctx, listener, t.Secret, t.Self, func(conn net.Conn, hello lan.Hello) {
		if err := t.accept(ctx, conn.(*net.UnixConn), hello.From); err != nil {
			t.Host.Broken(hello.From, err)
		}
	})
}

func (t *Transport) accept(ctx context.Context, conn *net.UnixConn, peer wire.Addr) error {
	var r ring
	if err := lan.Guard(ctx, conn, func() (err error) { r, err = receiveRing(conn); return err }); err != nil {
		r.unmap()
		return err
	}
	watch, err := t.Poller.Adopt(conn)
	switch {
	case err != nil:
		r.unmap()
		return err
	case r.memory == nil:
		t.Host.Attach(peer, socket.New(watch), nil)
	default:
		t.Host.Attach(peer, &reader{end: newEnd(r, watch)}, nil)
	}
	return nil
}

// receiveRing returns the zero ring if the sender has none.
func receiveRing(conn *net.UnixConn) (ring, error) {
	control := make([]byte, unix.CmsgSpace(4))
	_, n, flags, _, err := conn.ReadMsgUnix(make([]byte, 1), control)
	if flags&unix.MSG_CTRUNC != 0 {
		return ring{}, errors.New("no descriptor left for shared memory: raise ulimit -n")
	}
	if err != nil || n == 0 {
		return ring{}, err
	}
	messages, err := unix.ParseSocketControlMessage(control[:n])
	if err != nil {
		return ring{}, err
	}
	fds, err := unix.ParseUnixRights(&messages[0])
	if err != nil {
		return ring{}, err
	}
	defer unix.Close(fds[0])
	r, err := mapRing(fds[0])
	if err != nil {
		return ring{}, fmt.Errorf("mapping shared memory: %w (GOMPI_TRANSPORT=tcp avoids it)", err)
	}
	return r, nil
}
