package lab

import (
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"
)

// patience bounds every wait, so that a hang fails with the process's output.
const patience = 4 * time.Minute

// Process is a command that runs on a node.
type Process struct {
	t      testing.TB
	name   string
	cmd    *exec.Cmd
	output transcript
	done   chan struct{}
}

type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.Write(p)
}

// Start starts a command on a node. If the test fails, the command's output is logged.
func (l *Lab) Start(node string, args ...string) *Process {
	l.t.Helper()
	p := &Process{t: l.t, name: node + ": " + strings.Join(args, " "), cmd: l.Command(node, args...), done: make(chan struct{})}
	p.cmd.Stdout, p.cmd.Stderr = &p.output, &p.output
	p.cmd.WaitDelay = 5 * time.Second // for children that keep the output open
	if err := p.cmd.Start(); err != nil {
		l.t.Fatal(err)
	}
	go func() {
		defer close(p.done)
		_ = p.cmd.Wait() // Wait reports the exit code
	}()
	l.t.Cleanup(func() {
		if l.t.Failed() {
			l.t.Logf("%s\n%s", p.name, p.Output())
		}
	})
	return p
}

// Output returns the standard output and error so far.
func (p *Process) Output() string {
	p.output.mu.Lock()
	defer p.output.mu.Unlock()
	return p.output.text.String()
}

// Pid returns the process's id.
func (p *Process) Pid() int { return p.cmd.Process.Pid }

// Signal signals the process, unless it has ended.
func (p *Process) Signal(s os.Signal) { _ = p.cmd.Process.Signal(s) }

// Await waits until the output contains text.
func (p *Process) Await(text string) {
	p.t.Helper()
	for limit := time.After(patience); !strings.Contains(p.Output(), text); {
		select {
		case <-time.After(10 * time.Millisecond):
		case <-p.done:
			if !strings.Contains(p.Output(), text) {
				p.t.Fatalf("%s ended without printing %q", p.name, text)
			}
		case <-limit:
			p.t.Fatalf("%s has not printed %q after %v", p.name, text, patience)
		}
	}
}

// Wait returns the exit code, which is -1 after a signal.
func (p *Process) Wait() int {
	p.t.Helper()
	select {
	case <-p.done:
	case <-time.After(patience):
		p.t.Fatalf("%s is still running after %v", p.name, patience)
	}
	return p.cmd.ProcessState.ExitCode()
}

// Succeed waits, fails the test unless the exit code is 0, and returns the output.
func (p *Process) Succeed() string {
	p.t.Helper()
	if code := p.Wait(); code != 0 {
		p.t.Fatalf("%s exited with %d", p.name, code)
	}
	return p.Output()
}
