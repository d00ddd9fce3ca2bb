package login

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gompirun/gompi/internal/awake"
	"github.com/gompirun/gompi/launcher/internal/agent"
)

const (
	// loginLimit leaves time to type a password. Schedulers have none, since they may wait for a node to boot.
	loginLimit  = 2 * time.Minute
	slowConnect = 10 * time.Second
)

// Route is how a host is reached: one of these two, or the name of a scheduler's command.
type Route string

// The routes that need no scheduler.
const (
	Direct Route = "local"
	SSH    Route = "ssh"
)

// Target is a host and the way to it.
type Target struct {
	Label string
	Route Route
	// Command starts the agent, on the direct route, and otherwise a shell.
	Command []string
	Env     []string
}

// Dialer starts agents. It is safe from many goroutines.
type Dialer struct {
	Command func(words ...string) *exec.Cmd
	Start   func(*exec.Cmd) error
	// Agent finds the gompirun for a platform. Its Path is "" if there is none.
	Agent func(goos, goarch string) (File, error)
	Cache string // where hosts keep copies; "" lets each choose
	Say   func(format string, args ...any)

	logins window
	delays atomic.Int64 // how many logins have been slow
}

// File is a file to be copied to hosts, which keep it under its digest.
type File struct {
	Path, Digest string
	Size         int64
}

// Dial starts an agent, and waits for its greeting.
func (d *Dialer) Dial(ctx context.Context, t Target) (*Session, error) {
	if t.Route != Direct {
		return d.dialRemote(ctx, t)
	}
	return d.dial(ctx, t, func() {})
}

// dial calls loggedIn once the host's shell has answered, if it does.
func (d *Dialer) dial(ctx context.Context, t Target, loggedIn func()) (*Session, error) {
	child, err := d.startChild(t)
	if err != nil {
		return nil, err
	}
	s := child.session()
	defer context.AfterFunc(ctx, s.HangUp)()
	defer d.reportDelay(t, child)()

	var line string
	if t.Route == Direct {
		line, err = nextWord(s, "gompi-")
	} else {
		stopLimit := func() bool { return false }
		if t.Route == SSH {
			stopLimit = awake.AfterFunc(loginLimit, s.GiveUp)
		}
		// No login script can print this mark. The first echo ends whatever line they left open.
		mark := "gompi-" + rand.Text() + " "
		fmt.Fprintf(s, "echo; echo \"%s$(uname -s) $(uname -m)\"\n", mark)
		line, err = nextWord(s, mark)
		if stopLimit(); err == nil {
			loggedIn()
			line, err = d.offerAgent(s, strings.TrimPrefix(line, mark))
		}
	}
	if err == nil {
		err = checkGreeting(line)
	}
	if err == nil {
		return s, nil
	}
	if ending := s.Wait(); errors.Is(err, errHungUp) {
		err = fmt.Errorf("cannot start there by %s: %w", t.Route, ending)
	}
	return nil, err
}

func (d *Dialer) reportDelay(t Target, c *child) (stop func() bool) {
	return awake.AfterFunc(slowConnect, func() {
		const named = 8
		if n := d.delays.Add(1); n <= named {
			d.Say("%s", strings.TrimSpace(fmt.Sprintf("still connecting to %s by %s\n  %s", t.Label, t.Route, c.stderr.String())))
		} else if n == named+1 {
			d.Say("still connecting to more hosts")
		}
	})
}

func checkGreeting(line string) error {
	if line != agent.Greeting {
		return fmt.Errorf("its gompirun (%s) is of another release than this one (%s): install the same on both", line, agent.Greeting)
	}
	return nil
}

// Quote makes text one word of a shell's command.
func Quote(word string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_@%+=:,./-"
	if word != "" && strings.Trim(word, plain) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
