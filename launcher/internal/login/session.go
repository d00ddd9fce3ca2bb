package login

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gompirun/gompi/internal/awake"
	"github.com/gompirun/gompi/internal/limits"
	"github.com/gompirun/gompi/launcher/internal/agent"
)

// Session is the stream to an agent.
type Session struct {
	*bufio.Reader
	io.Writer

	hangUp func()
	wait   func() error
	silent atomic.Bool
}

// HangUp ends the stream, at which the agent kills what it started. It is safe from any goroutine.
func (s *Session) HangUp() { s.hangUp() }

// GiveUp hangs up on a host that does not answer.
func (s *Session) GiveUp() {
	s.silent.Store(true)
	s.hangUp()
}

// Wait hangs up, waits for the command that led to the agent, and says why the session ended. Call it once.
func (s *Session) Wait() error {
	s.hangUp()
	if err := s.wait(); !s.silent.Load() {
		return err
	}
	return errors.New("it stopped answering")
}

var (
	errHungUp = errors.New("the connection ended")
	errLeft   = errors.New("its agent left")
)

// nextWord returns the next line that begins with mark, and so skips what login scripts print.
func nextWord(s *Session, mark string) (string, error) {
	for {
		line, err := s.ReadSlice('\n')
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return "", errHungUp
		}
		if text := strings.TrimSpace(string(line)); strings.HasPrefix(text, mark) {
			return text, nil
		}
	}
}

// child is the local command that leads to one or more agents.
type child struct {
	route   Route
	command *exec.Cmd
	input   io.WriteCloser
	output  *os.File
	stderr  tail
}

func (d *Dialer) startChild(t Target) (c *child, err error) {
	defer func() { err = limits.Explain(err) }()
	words, attributes := t.Command, agent.OwnGroup(false)
	if t.Route == SSH {
		// ssh stays in the terminal's foreground, to ask for passwords, but must outlast Ctrl-C and signals meant for ranks.
		words = append([]string{"/bin/sh", "-c", `trap '' INT QUIT TERM HUP TSTP USR1 USR2 ALRM XCPU; exec "$@"`, "sh"}, words...)
		attributes = agent.Tied()
	}
	c = &child{route: t.Route, command: d.Command(words...)}
	c.command.Env, c.command.Stderr, c.command.SysProcAttr = t.Env, &c.stderr, attributes
	c.command.WaitDelay = 100 * time.Millisecond // a shared ssh connection may keep standard error open
	var theirs *os.File
	if c.output, theirs, err = os.Pipe(); err != nil {
		return nil, err
	}
	defer theirs.Close()
	c.command.Stdout = theirs
	if c.input, err = c.command.StdinPipe(); err == nil {
		err = d.Start(c.command)
	}
	if err != nil {
		c.output.Close()
		return nil, err
	}
	return c, nil
}

func (c *child) session() *Session {
	return &Session{
		Reader: bufio.NewReaderSize(c.output, 64<<10), Writer: c.input, wait: c.wait,
		hangUp: func() { c.input.Close(); c.output.Close() },
	}
}

// wait gives the command a moment to end by itself, and explains its end.
func (c *child) wait() error {
	limit := 7 * time.Second // an agent's own clean-up is shorter
	if c.route == SSH {
		limit = time.Second
	}
	defer awake.AfterFunc(limit, func() { _ = c.command.Process.Kill() })()
	err := c.command.Wait()
	switch said := c.stderr.String(); {
	case said != "":
		return errors.New(said)
	case err == nil:
		return errLeft
	case c.route == Direct:
		return fmt.Errorf("gompirun's agent ended: %w", err)
	}
	return fmt.Errorf("%s ended: %w", c.route, err)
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
