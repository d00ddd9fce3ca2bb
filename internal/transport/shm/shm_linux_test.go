package shm

import (
	"crypto/rand"
	"net"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gompirun/gompi/internal/transport"
	"github.com/gompirun/gompi/internal/transport/poller"
	"github.com/gompirun/gompi/internal/wire"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// host collects the ends of rings.
type host struct {
	t       *testing.T
	readers chan *reader
	writers chan *writer
}

func (h host) Attach(_ wire.Addr, r transport.Reader, w transport.Writer) {
	if r != nil {
		h.t.Cleanup(r.Close)
		h.readers <- r.(*reader)
	} else {
		h.t.Cleanup(w.Close)
		h.writers <- w.(*writer)
	}
}

func (h host) Broken(_ wire.Addr, cause error) { h.t.Error(cause) }
func (host) Wake()                             {}

// listenToSelf returns a transport of one rank, which makes rings to itself.
func listenToSelf(t *testing.T, rings int, wake func()) (*Transport, host, net.Listener) {
	h, name := host{t, make(chan *reader, rings), make(chan *writer, rings)}, rand.Text()
	watcher := must(poller.New(wake))
	t.Cleanup(watcher.Close)
	return &Transport{Host: h, Poller: watcher, Names: []string{name}}, h, must(Listen(name))
}

func serve(t *testing.T, rings *Transport, listener net.Listener) {
	served := make(chan error)
	go func() { served <- rings.Serve(t.Context(), listener) }()
	t.Cleanup(func() {
		if err := <-served; err != nil {
			t.Error(err)
		}
	})
}

// Before Linux 5.4 a listener queues 128 connections, and a host may have more ranks.
func TestConnectOutwaitsAFullBacklog(t *testing.T) {
	const diallers = 8
	rings, h, listener := listenToSelf(t, diallers, func() {})
	err := must(listener.(*net.UnixListener).SyscallConn()).Control(func(fd uintptr) {
		if err := unix.Listen(int(fd), 1); err != nil {
			t.Error(err)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	var dialling sync.WaitGroup
	for range diallers {
		dialling.Go(func() {
			if err := rings.Connect(t.Context(), wire.Addr{}); err != nil {
				t.Error(err)
			}
		})
	}
	time.Sleep(50 * time.Millisecond)
	serve(t, rings, listener)
	dialling.Wait()
	for range len(h.writers) {
		<-h.readers
	}
}

func TestWaitingForAShareLeavesTheBellToThePoller(t *testing.T) {
	woken, resume := make(chan struct{}, 8), make(chan struct{})
	rings, h, listener := listenToSelf(t, 2, func() { woken <- struct{}{}; <-resume })
	serve(t, rings, listener)
	connect := func() (*reader, *writer) {
		if err := rings.Connect(t.Context(), wire.Addr{}); err != nil {
			t.Fatal(err)
		}
		return <-h.readers, <-h.writers
	}
	ring := func(r *reader, w *writer) {
		r.ArmRead()
		must(w.Write(nil, []byte{1}))
	}
	r, w := connect()
	ring(connect())
	<-woken // the poller is now held up, as on a busy host

	ring(r, w)
	state := &r.share.state
	state.Store(shareTaken)
	time.AfterFunc(200*time.Millisecond, func() { state.Store(shareWritten) })
	r.awaitShare()
	close(resume)
	select {
	case <-woken:
	case <-time.After(time.Minute):
		t.Error("the reader was never woken")
	}
}
