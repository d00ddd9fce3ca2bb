package supervisor

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gompirun/gompi/launcher/internal/agent"
	"github.com/gompirun/gompi/launcher/internal/plan"
	"github.com/gompirun/gompi/launcher/internal/timeline"
)

// route is how a host is reached.
type route string

const (
	direct route = "local"
	bySSH  route = "ssh"
	bySrun route = "srun"
)

// agentConn is the connection to one agent.
type agentConn struct {
	label    string // the machine's name, for ranks and for the user
	route    route
	platform plan.Platform

	command    *exec.Cmd
	input      io.Closer
	output     *os.File
	stderr     tail
	conn       *agent.Conn
	streams    *agent.Streams
	asking     atomic.Pointer[func(agent.Message) bool] // takes the answer that ask waits for
	inbox      chan agent.Message                       // closed once the command has ended
	ended      chan struct{}
	loss       error // why it ended; read after that
	hangUp     func()
	saidClosed bool // belongs to the site's goroutine

	silence  atomic.Int64 // nanoseconds since the last message
	timedOut atomic.Bool
	paused   atomic.Bool

	clockMu sync.Mutex
	clock   timeline.Clock
}

var ownName = sync.OnceValue(func() string {
	name, _ := os.Hostname()
	return name
})

func isLocal(name string) bool {
	if addr, err := netip.ParseAddr(name); err == nil {
		mine, _ := net.InterfaceAddrs()
		return slices.ContainsFunc(mine, func(a net.Addr) bool { return strings.HasPrefix(a.String(), addr.String()+"/") })
	}
	short, _, _ := strings.Cut(ownName(), ".")
	return slices.ContainsFunc([]string{"localhost", ownName(), short}, func(own string) bool { return strings.EqualFold(own, name) })
}

func labelOf(name string) string {
	if name = name[strings.LastIndexByte(name, '@')+1:]; isLocal(name) {
		return ownName()
	}
	return name
}

// start runs the command that leads to the agent, and returns its two ends.
func (h *agentConn) start(s *site, words []string) (*bufio.Reader, io.Writer, error) {
	if h.route == bySSH {
		// ssh stays in the terminal's foreground, to ask for passwords, but must outlast Ctrl-C.
		words = append([]string{"/bin/sh", "-c", `trap '' INT QUIT TERM HUP TSTP; exec "$@"`, "sh"}, words...)
	}
	h.command = s.command(words...)
	h.command.Stderr, h.command.SysProcAttr = &h.stderr, agent.OwnGroup(false)
	h.command.WaitDelay = 100 * time.Millisecond // a shared ssh connection may keep standard error open
	if h.route == bySSH {
		h.command.SysProcAttr = agent.Tied()
	}
	input, err := h.command.StdinPipe()
	if err != nil {
		return nil, nil, err
	}
	output, theirs, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	defer theirs.Close()
	h.command.Stdout, h.input, h.output = theirs, input, output
	if err := s.startChild(h.command); err != nil {
		output.Close()
		return nil, nil, err
	}
	h.inbox, h.ended = make(chan agent.Message, 16), make(chan struct{})
	h.hangUp = sync.OnceFunc(func() {
		input.Close() // at which the agent kills what it started
		output.Close()
	})
	return bufio.NewReaderSize(output, 64<<10), input, nil
}

// wait ends the command, gently at first, and explains its end.
func (h *agentConn) wait() error {
	h.hangUp()
	timeout := 7 * time.Second // an agent's own clean-up is shorter
	if h.route == bySSH {
		timeout = time.Second
	}
	defer time.AfterFunc(timeout, func() { _ = h.command.Process.Kill() }).Stop()
	err := h.command.Wait()
	switch said := h.stderr.String(); {
	case h.timedOut.Load():
		return errors.New("it stopped answering")
	case said != "":
		return errors.New(said)
	case err == nil:
		return errors.New("its agent left")
	case h.route == direct:
		return fmt.Errorf("gompirun's agent ended: %w", err)
	}
	return fmt.Errorf("%s ended: %w", h.route, err)
}

// serve takes over once the agent has saidHello.
func (h *agentConn) serve(r io.Reader, w io.Writer, timeout time.Duration) {
	h.conn = agent.NewConn(r, w)
	h.streams = agent.NewStreams(h.conn)
	if h.route != direct {
		go h.watchSilence(timeout)
	}
	go func() {
		const clockSamples = 5 // at the start, while the path is idle
		for pings := 0; ; {
			m, err := h.conn.Receive()
			if err != nil {
				break
			}
			h.silence.Store(0)
			ping, isPing := m.(agent.Ping)
			if !isPing {
				h.deliver(m)
				continue
			}
			h.clockMu.Lock()
			h.clock.Sample(ping.SentAt, ping.HostTime, time.Now().UnixNano())
			h.clockMu.Unlock()
			if pings++; pings < clockSamples {
				h.ping(timeout)
			}
		}
		h.loss = h.wait()
		h.conn.Close()
		close(h.ended)
		h.streams.Close()
		close(h.inbox)
	}()
}

func (h *agentConn) ping(timeout time.Duration) {
	if h.paused.Load() {
		timeout = 0
	}
	h.conn.Send(agent.Ping{SentAt: time.Now().UnixNano(), Patience: timeout})
}

func (h *agentConn) watchSilence(timeout time.Duration) {
	period := min(timeout/4, 2*time.Second)
	for time.Duration(h.silence.Add(int64(period))) <= timeout {
		h.ping(timeout)
		select {
		case <-h.ended:
			return
		case <-time.After(period):
		}
	}
	h.timedOut.Store(true)
	h.hangUp()
}

func (h *agentConn) clockAhead() time.Duration {
	h.clockMu.Lock()
	defer h.clockMu.Unlock()
	return h.clock.Ahead()
}

// drop ends an agent that has started no rank.
func (h *agentConn) drop() {
	h.hangUp()
	for range h.inbox { //nolint:revive // a late answer
	}
}

// tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(b []byte) (int, error) {
	const kept = 4096
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, b...)
	t.text = t.text[max(0, len(t.text)-kept):]
	return len(b), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.NewReplacer("\r", "", "\n", "\n  ").Replace(strings.TrimSpace(string(t.text)))
}
