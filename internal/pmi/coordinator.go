package pmi

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/gompirun/gompi/internal/awake"
	"github.com/gompirun/gompi/internal/lan"
	"github.com/gompirun/gompi/internal/wire"
)

// The variables by which ranks find each other with no launcher.
const (
	envCoordinator = "GOMPI_COORDINATOR" // rank 0's host:port
	envJobSize     = "GOMPI_SIZE"
	envSecret      = "GOMPI_SECRET"
	envIndex       = "JOB_COMPLETION_INDEX" // set by Kubernetes
)

const (
	// gatherLimit allows for a cluster that must first start nodes and pull images.
	gatherLimit  = 15 * time.Minute
	remindEvery  = 30 * time.Second
	redialPause  = 200 * time.Millisecond
	minSecretLen = 16
)

func joinCoordinator(ctx context.Context) (*Client, error) {
	rank, size, err := rankAndSize(envIndex, envJobSize)
	if err != nil {
		return nil, err
	}
	address := strings.TrimSpace(os.Getenv(envCoordinator))
	_, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, fmt.Errorf("%s=%q: set it to the host:port of rank 0", envCoordinator, address)
	}
	secret := []byte(strings.TrimSpace(os.Getenv(envSecret)))
	if len(secret) < minSecretLen {
		return nil, fmt.Errorf("set %s to the same %d or more characters on every rank: gompirun keygen prints some", envSecret, minSecretLen)
	}
	// No launcher will end this rank when another fails.
	lost := func(code int, cause string) {
		fmt.Fprintf(os.Stderr, "gompi: rank %d is ending: %s\n", rank, cause)
		os.Exit(code)
	}
	if rank != 0 {
		conn, err := dialCoordinator(ctx, address, secret, rank)
		if err != nil {
			return nil, err
		}
		return open(ctx, conn, rank, size, lost)
	}

	listener, err := net.Listen("tcp", ":"+port)
	if err != nil {
		return nil, fmt.Errorf("rank 0 cannot listen on the port of %s: %w", envCoordinator, err)
	}
	mine, theirs := net.Pipe()
	stop := coordinate(listener, secret, size, theirs)
	client, err := open(ctx, mine, rank, size, lost)
	if err != nil {
		stop()
		return nil, err
	}
	client.afterClose = stop
	return client, nil
}

// dialCoordinator keeps trying, since rank 0 and its name may appear late.
func dialCoordinator(ctx context.Context, address string, secret []byte, rank int) (net.Conn, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer awake.AfterFunc(gatherLimit, func() { cancel(fmt.Errorf("%v have passed", gatherLimit)) })()
	dialer := net.Dialer{Timeout: 10 * time.Second}
	for reminded := time.Now(); ; {
		conn, err := dialer.DialContext(ctx, "tcp", address)
		if err == nil {
			hello := lan.Hello{Purpose: lan.Bootstrap, From: wire.Addr{Rank: uint32(rank)}}
			if err = lan.Guard(ctx, conn, func() error { return lan.Prove(conn, secret, hello) }); err == nil {
				return conn, nil
			}
			// A service mesh's sidecar accepts for a rank 0 that is not up yet, and then closes.
			if !errors.Is(err, io.EOF) && !errors.As(err, new(*net.OpError)) {
				return nil, fmt.Errorf("joining rank 0 at %s: %w; check %s and %s", address, err, envCoordinator, envSecret)
			}
		}
		if time.Since(reminded) > remindEvery {
			reminded = time.Now()
			fmt.Fprintf(os.Stderr, "gompi: rank %d is waiting for rank 0: %v\n", rank, err)
		}
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("rank 0 did not appear at %s=%s: %w (%w)", envCoordinator, address, context.Cause(ctx), err)
		case <-time.After(redialPause):
		}
	}
}

// coordinator is the server inside rank 0.
type coordinator struct {
	mu      sync.Mutex
	server  *Server
	conns   []net.Conn // by rank; nil until it comes
	present int
	over    bool
	done    chan struct{} // closed when every rank has left, or the job has failed
}

// coordinate serves the facet. stop waits for the ranks that have come to leave.
func coordinate(listener net.Listener, secret []byte, size int, own net.Conn) (stop func()) {
	c := &coordinator{conns: make([]net.Conn, size), done: make(chan struct{})}
	c.server = NewServer(size, func(rank int, line string) {
		_, _ = io.WriteString(c.conns[rank], line) // the rank's reader sees any failure
	})
	c.conns[0], c.present = own, 1
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { c.serve(0, own) })
	running.Go(c.watchGathering)
	running.Go(func() {
		if err := lan.Serve(ctx, listener, secret, wire.Addr{}, c.admit); err != nil {
			c.fail(1, err.Error())
		}
	})
	return func() {
		<-c.done
		cancel()
		running.Wait()
	}
}

func (c *coordinator) admit(conn net.Conn, hello lan.Hello) {
	rank := int(hello.From.Rank)
	c.mu.Lock()
	welcome := !c.over && rank < len(c.conns) && c.conns[rank] == nil
	if welcome {
		c.conns[rank] = conn
		c.present++
	}
	c.mu.Unlock()
	if !welcome {
		dismiss(conn, 1, fmt.Sprintf("rank 0 has no place for it: give every pod the same %s, and do not restart single pods", envJobSize))
		return
	}
	c.serve(rank, conn)
}

func (c *coordinator) serve(rank int, conn net.Conn) {
	defer conn.Close()
	for lines := NewScanner(conn); lines.Scan(); {
		c.mu.Lock()
		event := c.server.Handle(rank, lines.Text())
		if event.Kind == Finalized {
			if c.present--; c.present == 0 && !c.over {
				c.over = true
				close(c.done)
			}
		}
		c.mu.Unlock()
		switch event.Kind {
		case Finalized:
			return
		case Aborted:
			c.fail(event.Code, fmt.Sprintf("rank %d aborted the job", rank))
			return
		}
	}
	c.fail(1, fmt.Sprintf("rank %d ended without calling Finalize", rank))
}

func (c *coordinator) watchGathering() {
	for waited := remindEvery; ; waited += remindEvery {
		select {
		case <-c.done:
			return
		case <-time.After(remindEvery):
		}
		var missing []int
		c.mu.Lock()
		for rank, conn := range c.conns {
			if conn == nil {
				missing = append(missing, rank)
			}
		}
		c.mu.Unlock()
		switch {
		case len(missing) == 0:
			return
		case waited >= gatherLimit:
			c.fail(1, fmt.Sprintf("ranks %v did not appear in %v: check their pods", missing, gatherLimit))
		default:
			fmt.Fprintf(os.Stderr, "gompi: rank 0 is waiting for ranks %v\n", missing)
		}
	}
}

func (c *coordinator) fail(code int, cause string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.over {
		return
	}
	c.over = true
	// Rank 0 is last, since this process ends when it hears.
	for rank := len(c.conns) - 1; rank >= 0; rank-- {
		if c.conns[rank] != nil {
			dismiss(c.conns[rank], code, cause)
		}
	}
	close(c.done)
}

func dismiss(conn net.Conn, code int, cause string) {
	fmt.Fprintf(conn, "cmd=abort exitcode=%d cause=%s\n", code, url.QueryEscape(cause))
	conn.Close()
}
