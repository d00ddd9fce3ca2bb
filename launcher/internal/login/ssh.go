package login

import (
	"context"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// fewLogins is below sshd's default MaxStartups, which a jump host applies to all logins together.
	fewLogins   = 8
	manyLogins  = 128
	loginTrials = 5
)

func isOpenSSH(command []string) bool { return filepath.Base(command[0]) == "ssh" }

// SSHCommand returns the command that starts a shell on a host.
func SSHCommand(ssh, options []string, host string) []string {
	if !isOpenSSH(ssh) {
		return slices.Concat(ssh, options, []string{host, "sh"})
	}
	// Only "sh" passes through the login shell, whichever that is. A terminal would corrupt the stream.
	return slices.Concat(ssh[:1], options, ssh[1:], []string{"-T", host, "sh"})
}

// dialRemote holds its place in the window until the agent runs, so that of
// many hosts with one home, only the first few are sent a copy.
func (d *Dialer) dialRemote(ctx context.Context, t Target) (*Session, error) {
	for trial := 1; ; trial++ {
		if err := d.logins.enter(ctx); err != nil {
			return nil, err
		}
		loggedIn := false
		s, err := d.dial(ctx, t, func() { loggedIn = true })
		if loggedIn || t.Route != SSH {
			d.logins.leave(err == nil, false)
			return s, err
		}
		turnedAway := strings.Contains(err.Error(), "_exchange_identification") && !strings.Contains(err.Error(), "open failed")
		d.logins.leave(false, turnedAway)
		switch {
		case trial == loginTrials:
			return nil, err
		case strings.Contains(err.Error(), "Cannot execute command-line and remote command"):
			// This is not given at once, since ssh before 7.6 refuses it.
			t.Command = slices.Insert(slices.Clone(t.Command), 1, "-o", "RemoteCommand=none")
		case trial == 1 && isOpenSSH(t.Command) && strings.HasSuffix(err.Error(), "ssh ended: exit status 255"):
			// It has been told to be quiet, and so gave no reason.
			t.Command = slices.Insert(slices.DeleteFunc(slices.Clone(t.Command), func(word string) bool { return word == "-q" }), 1, "-o", "LogLevel=ERROR")
		case turnedAway:
			select {
			case <-ctx.Done():
			case <-time.After(rand.N(200 * time.Millisecond << trial)):
			}
		default:
			return nil, err
		}
	}
}

// window bounds the logins that are under way. Each success widens it by one, so it doubles with each
// round. It shuts back for good once a server has turned a login away as one too many.
type window struct {
	once   sync.Once
	places chan struct{}

	mu          sync.Mutex
	size, limit int
}

func (w *window) enter(ctx context.Context) error {
	w.once.Do(func() {
		w.places, w.size, w.limit = make(chan struct{}, manyLogins), fewLogins, manyLogins
		for range fewLogins {
			w.places <- struct{}{}
		}
	})
	select {
	case <-w.places:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (w *window) leave(succeeded, turnedAway bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if turnedAway {
		w.limit = fewLogins
	}
	if w.size > w.limit {
		w.size--
		return
	}
	w.places <- struct{}{}
	if succeeded && w.size < w.limit {
		w.size++
		w.places <- struct{}{}
	}
}
